import { all, post } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { go, here, link, route } from "../lib/route.js";
import { moment, say, who } from "../lib/words.js";
import { Detail, Empty, Facts, Head, Id, Ids, Loaded, pageOf, Pager, Section, Tag } from "../parts/basics.js";
import { ChangeFile, Issues, Steps } from "../parts/change.js";
import { Act, Field } from "../parts/controls.js";

const DROPPED = ["cancelled", "superseded"];

function Reopen() {
  const { api, pid } = useProject();
  async function reopen() {
    const opened = await post(`${api}/changes`);
    go(link(pid, "changes", opened.id));
  }
  return html`<${Act} op="reopen_change" label=${say("reopen_change")} send=${reopen} />`;
}

/** A dropped change's content is in a later one, or in none until it is opened again. */
function Dropped({ change }) {
  const changes = useLoad(`${useProject().api}/changes`, { read: (path) => all(path) }).data;
  if (!changes) return null;
  const heir = changes.find((other) => !DROPPED.includes(other.status) && other.design_rev >= change.design_rev);
  if (heir) return html`<p>${say("taken_in_by")} <${Id} id=${heir.id} /></p>`;
  return html`<div class="note warn"><p>${say("reopen_note")}</p><${Reopen} /></div>`;
}

export function Changes() {
  const { api, pid } = useProject();
  const changes = useLoad(`${api}/changes`, { read: async (path) => (await all(path)).reverse() });
  const row = (one) => html`
    <li class="row" key=${one.id}>
      <div class="grow">
        <a class="whole" href=${link(pid, "changes", one.id)}><b>${one.id}</b></a>
        <p class="soft">${say("design_of", one)} · ${say("cost_units", { n: one.unit_ids.length })}</p>
      </div>
      <time class="soft">${moment(one.ts)}</time>
      <${Tag} is=${one.status} group="change" />
    </li>`;
  return html`
    <${Head} title=${say("changes")} note=${say("changes_note")}>
      ${changes.data?.[0]?.status === "cancelled" && html`<${Reopen} />`}
    <//>
    <${Loaded} from=${changes}>${(items) => items.length
      ? html`<ul class="rows">${pageOf(items).map(row)}</ul><${Pager} total=${items.length} />`
      : html`<${Empty} text=${say("no_design")} />`}
    <//>`;
}

function Shown({ change }) {
  const files = change.files.filter((one) => one.endsWith(".md"));
  const file = [route.get().query.file, "proposal.md"].find((one) => files.includes(one));
  const choice = html`
    <${Field} label=${say("file")} options=${files.map((one) => [one, one])} value=${file}
      onChange=${(event) => go(here({ file: event.target.value }))} />`;
  return html`
    <${Head} title=${change.id} note=${say("design_of", change)}><${Steps} change=${change} /><//>
    <div class="stack">
      <p><${Tag} is=${change.status} group="change" /></p>
      ${DROPPED.includes(change.status) && html`<${Dropped} change=${change} />`}
      <${Issues} change=${change} />
      <${Facts} rows=${{
        approved_by: change.approved_by && who(change.approved_by),
        notes: change.note,
        units: change.unit_ids.length && html`<${Ids} ids=${change.unit_ids} />`,
      }} />
    </div>
    ${file && html`
      <${Section} title=${say("what_it_holds")} aside=${choice}>
        <${ChangeFile} key=${file} change=${change} path=${file} first=${200} />
      <//>`}`;
}

export const Change = ({ id }) => html`
  <${Detail} of="changes" id=${id}>${(one) => html`<${Shown} change=${one} />`}<//>`;
