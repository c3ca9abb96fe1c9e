// What is done to a project as a whole: its engine, exports, its repository, and closing it.
import { all, post, request } from "../lib/api.js";
import { start } from "../lib/calls.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { go, link } from "../lib/route.js";
import { say } from "../lib/words.js";
import { Head, Section } from "../parts/basics.js";
import { Act, Form } from "../parts/controls.js";
import { Dialog } from "../parts/dialog.js";
import { EngineField, engineName, engineNote } from "../parts/engine.js";
import { totalOf } from "../parts/records.js";

const FORMATS = ["html", "markdown", "csv", "zip"];

const Row = ({ title, note, children }) => html`
  <li class="row"><div class="grow"><b>${title}</b><p class="soft">${note}</p></div>${children}</li>`;

function Drafting() {
  const { api, pid, engine, prd_rev } = useProject();
  const can = useCan();
  const draft = useDraft(`engine ${pid}`, { engine: engine ?? "" });
  const save = () => request("PATCH", api, { engine: draft.values.engine || null });
  const redraft = async () => (await start("POST", `${api}/redraft`), go(link(pid)));
  return html`
    <${Section} title=${say("engine")}><ul class="rows">
      <${Row} title=${engineName(engine)} note=${engineNote(engine)}>
        <${Act} op="choose_engine" label=${say("choose_engine")} send=${() => draft.change({})} />
      <//>
      ${prd_rev > 0 && can("redraft") && html`
        <${Row} title=${say("redraft")} note=${say(engine === "rules" ? "redraft_needs_model" : "redraft_note")}>
          ${engine !== "rules" && html`
            <${Act} op="redraft" label=${say("redraft")} confirm=${say("redraft_warning")} send=${redraft} />`}
        <//>`}
    </ul><//>
    ${draft.begun && can("choose_engine") && html`
      <${Dialog} title=${say("choose_engine")} onClose=${draft.discard}>
        <${Form} draft=${draft} send=${save} submit=${say("save")} onCancel=${draft.discard}>
          <${EngineField} ...${draft.bind("engine")} />
        <//>
      <//>`}`;
}

function Exports() {
  const { site } = useProject();
  return html`
    <${Section} title=${say("exports")}><ul class="rows">
      ${FORMATS.map((format) => html`
        <${Row} title=${say(`export_${format}`)} note=${say(`export_${format}_note`)}>
          <a class="button" href=${site(`export?format=${format}`)}>
            ${say("download")}<span class="unseen"> ${say(`export_${format}`)}</span>
          </a>
        <//>`)}
    </ul><//>`;
}

function Repository() {
  const { api, repository } = useProject();
  const offered = useLoad("/repositories", { version: 0 }).data?.items.map((one) => one.name) ?? [];
  const names = repository ? [repository] : offered;
  const path = `${api}/repository`;
  return names.length > 0 && html`
    <${Section} title=${say("repository")}><ul class="rows">
      ${names.map((name) => html`
        <${Row} key=${`${name} ${repository}`} title=${name} note=${say(repository ? "linked" : "link_note")}>
          ${repository
            ? html`<${Act} op="unlink_repository" label=${say("unlink")} send=${() => request("DELETE", path)} />`
            : html`<${Act} op="link_repository" label=${say("link")} send=${() => start("PUT", path, { name })} />`}
        <//>`)}
    </ul><//>`;
}

function Unfinished() {
  const units = useLoad(`${useProject().api}/queue`).data?.units ?? {};
  const n = totalOf(units) - (units.passed ?? 0);
  return n > 0 && html`<p class="note warn">${say("unfinished", { n })}</p>`;
}

function Undecided() {
  const { api, pid } = useProject();
  const asked = useLoad(`${api}/interventions`, { read: (path) => all(path) }).data;
  const n = asked?.filter(({ reason }) => reason !== "assumption").length;
  return n > 0 && html`<p class="note warn"><a href=${link(pid, "inbox")}>${say("undecided", { n })}</a></p>`;
}

function Closing() {
  const project = useProject();
  return html`
    <${Section} title=${say("close_project")}><ul class="rows">
      ${project.prd_rev > 0 && html`
        <${Row} title=${say("sign_off")} note=${say("sign_off_note")}>
          <${Act} op="sign_off" label=${say("sign_off")} send=${() => post(`${project.api}/sign-off`)}
            confirm=${html`<p>${say("sign_off_warning", project)}</p><${Unfinished} /><${Undecided} />`} />
        <//>`}
      <${Row} title=${say("abandon")} note=${say("abandon_note")}>
        <${Act} op="abandon" label=${say("abandon")} tone="danger" send=${() => post(`${project.api}/abandon`)}
          confirm=${say("abandon_warning", project)} />
      <//>
    </ul><//>`;
}

export function Settings() {
  const { prd_rev, closed, status } = useProject();
  return html`
    <${Head} title=${say("settings")} note=${closed ? say(`closed_${status}`) : !prd_rev && say("no_exports")} />
    <${Drafting} />
    ${prd_rev > 0 && html`<${Exports} />`}
    <${Repository} />
    ${useCan()("sign_off") && html`<${Closing} />`}`;
}
