import { all } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { link, route } from "../lib/route.js";
import { say, term } from "../lib/words.js";
import { Empty, Filter, Head, Loaded, pageOf, Pager, Tag } from "../parts/basics.js";
import { PendingTags, usePendingEdits } from "../parts/pending_edits.js";
import { isNamed, Search, useMatching } from "../parts/search.js";

export const KINDS = ["functional", "non_functional", "constraint", "out_of_scope"];

const shelf = (one) => (one.status === "removed" ? "removed" : one.kind);

export const Marks = ({ requirement: one }) => html`
  ${one.inferred && html`<${Tag} is="inferred" />`}
  ${one.priority !== "unset" && html`<${Tag} is=${one.priority} />`}
  <${Tag} is=${shelf(one)} />`;

function List({ items }) {
  const { pid } = useProject();
  const { kind = "" } = route.get().query;
  const found = useMatching(items);
  const pending = usePendingEdits();
  const isCurrent = (requirement) => requirement.status === "active" || isNamed(requirement);
  const of = (name) => found.filter((one) => (name ? shelf(one) === name : isCurrent(one)));
  const shown = of(kind);
  const choices = ["", ...KINDS, "removed"].map((name) => [name, name ? term(name) : say("all"), of(name).length]);
  return html`
    <${Filter} name="kind" choices=${choices} />
    <ul class="rows">
      ${pageOf(shown).map((one) => html`
        <li class="row" key=${one.id}>
          <span class="key">${one.id}</span>
          ${one.own_id && html`<span class="key">${one.own_id}</span>`}
          <a class="whole grow" href=${link(pid, "requirements", one.id)}>${one.text}</a>
          <${PendingTags} items=${pending.get(one.id)} />
          <${Marks} requirement=${one} />
        </li>`)}
    </ul>
    ${!shown.length && html`<${Empty} text=${say(items.length ? "nothing_matches" : "no_requirements")} />`}
    <${Pager} total=${shown.length} />`;
}

export function Requirements() {
  const { api, prd_rev } = useProject();
  const list = useLoad(`${api}/requirements`, { version: prd_rev, read: (path) => all(path) });
  return html`
    <${Head} title=${say("requirements")}><${Search} /><//>
    <${Loaded} from=${list}>${(items) => html`<${List} items=${items} />`}<//>`;
}
