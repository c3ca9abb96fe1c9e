// Stories and units as rows, a page at a time from the server.
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { link, route, withQuery } from "../lib/route.js";
import { say } from "../lib/words.js";
import { Empty, Loaded, offset, PAGE, Pager, Section, Tag } from "./basics.js";
import { briefWait, UnitMarks } from "./unit_state.js";

function Rows({ view, items }) {
  const { pid } = useProject();
  return html`
    <ul class="rows">
      ${items.map((one) => html`
        <li class="row" key=${one.id}>
          <span class="key">${one.id}</span>
          <a class="whole grow" href=${link(pid, view, one.id)}>${one.title}</a>
          <span class="soft">${one.module ?? one.module_ids.join(", ")}</span>
          ${one.waits_for && html`<span class="soft">${briefWait(one)}</span>`}
          ${view === "units" ? html`<${UnitMarks} unit=${one} />` : one.needs_review && html`<${Tag} is="needs_review" />`}
          <${Tag} is=${one.status} />
        </li>`)}
    </ul>`;
}

/** Those that the address's `status` and `module` pick. */
export function Records({ view, total }) {
  const { status, module } = route.get().query;
  const picked = status === "flagged" ? { flagged: true } : { status };
  const waits = view === "units";
  const page = useLoad(withQuery(`${useProject().api}/${view}`, { ...picked, waits, module, limit: PAGE, after: offset() }));
  return html`
    <${Loaded} from=${page}>${({ items, next }) => html`
      ${items.length ? html`<${Rows} view=${view} items=${items} />` : html`<${Empty} text=${say("nothing_matches")} />`}
      <${Pager} total=${total} more=${Boolean(next)} />`}
    <//>`;
}

/** Those that hold a requirement. */
export function Linked({ view, to }) {
  const items = useLoad(`${useProject().api}/${view}?requirement_id=${to}`).data?.items ?? [];
  return items.length > 0 && html`<${Section} title=${say(view)}><${Rows} view=${view} items=${items} /><//>`;
}

export const totalOf = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);
