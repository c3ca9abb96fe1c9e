// What changed between two revisions of the PRD.
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { go, here, route } from "../lib/route.js";
import { moment, say, term, who } from "../lib/words.js";
import { Empty, Head, Id, Loaded, Outside, PAGE, Section, Some, Tag } from "../parts/basics.js";
import { Field } from "../parts/controls.js";
import { Reworded } from "../parts/wording.js";

/** All of a record that a revision can change, a line each. */
const linesOf = (one) =>
  "text" in one
    ? [one.text, `${term(one.kind)} · ${term(one.priority)}`]
    : [[one.title], [one.actor, one.want, one.benefit], one.criteria.map((each) => each.text)]
        .map((parts) => parts.filter(Boolean).join(" · "));

function Changed({ before, after }) {
  const [old, now] = [linesOf(before), linesOf(after)];
  return now.map((line, at) =>
    line !== old[at] ? html`<${Reworded} before=${old[at]} after=${line} />` : !at && html`<p>${line}</p>`);
}

function Differences({ title, of: { added, changed, removed } }) {
  const rows = [
    ...changed.map(({ before, after }) => ["changed", after, before]),
    ...removed.map((one) => ["removed", one]),
    ...added.map((one) => ["added", one]),
  ];
  const row = ([how, one, before]) => html`
    <li class="row">
      <${Id} id=${one.id} />
      <div class="grow ${how === "removed" ? "struck" : ""}">
        ${before ? html`<${Changed} before=${before} after=${one} />` : linesOf(one)[0]}
      </div>
      <${Tag} is=${how} />
    </li>`;
  const counts = say("diff_counts", { added: added.length, changed: changed.length, removed: removed.length });
  return rows.length > 0 && html`
    <${Section} title=${say(title)} aside=${html`<span class="soft">${counts}</span>`}>
      <${Some} items=${rows} first=${PAGE}>${(few) => html`<ul class="rows">${few.map(row)}</ul>`}<//>
    <//>`;
}

export function Revisions() {
  const { api, prd_rev, site } = useProject();
  const { query } = route.get();
  const to = Number.parseInt(query.to) || prd_rev;
  const from = Math.min(Number.parseInt(query.from ?? to - 1) || 0, to - 1);
  const diff = useLoad(prd_rev && `${api}/diff?from=${from}&to=${to}`, { version: 0 });
  if (!prd_rev) return html`<${Head} title=${say("revisions")} /><${Empty} text=${say("no_requirements")} />`;
  const options = (first, last) =>
    Array.from({ length: last - first + 1 }, (_, at) => last - at)
      .map((n) => [`${n}`, n ? say("rev", { n }) : say("rev_0")]);
  const revision = (one) => html`
    <li class="row">
      <span class="key">${say("rev", { n: one.rev })}</span>
      <div class="grow"><p>${one.summary}</p><p class="soft">${who(one.origin)} · ${moment(one.ts)}</p></div>
      <${Outside} href=${site(`prd/index.html?rev=${one.rev}`)}>${say("as_published")}<//>
    </li>`;
  return html`
    <${Head} title=${say("revisions")}>
      <${Field} label=${say("from")} options=${options(0, Math.min(to, prd_rev) - 1)} value=${`${from}`}
        onChange=${(event) => go(here({ from: event.target.value, to }))} />
      <${Field} label=${say("to")} options=${options(1, prd_rev)} value=${`${to}`}
        onChange=${(event) => go(here({ to: event.target.value }))} />
    <//>
    <${Loaded} from=${diff}>${({ revisions, requirements, stories }) => html`
      <${Some} items=${revisions.toReversed()} first=${5}>${(few) => html`<ol class="rows">${few.map(revision)}</ol>`}<//>
      <${Differences} title="requirements" of=${requirements} />
      <${Differences} title="stories" of=${stories} />`}
    <//>`;
}
