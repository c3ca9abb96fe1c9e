// The unit board: a column for each status, or one status or module as a list.
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { here, link, route } from "../lib/route.js";
import { number, say, term } from "../lib/words.js";
import { Empty, Filter, Head, Loaded, Tag } from "../parts/basics.js";
import { Records, totalOf } from "../parts/records.js";
import { briefWait, UnitMarks } from "../parts/unit_state.js";

const STATUSES = ["pending", "running", "blocked", "failed", "passed"];
const CARDS = 12;

function Column({ status, count }) {
  const { api, pid } = useProject();
  const page = useLoad(count && `${api}/units?status=${status}&limit=${CARDS}&waits=true`);
  const card = (one) => html`
    <li key=${one.id}>
      <a class="card" href=${link(pid, "units", one.id)}>
        <span class="line">
          <span class="key grow">${one.id}</span>
          <${UnitMarks} unit=${one} />
        </span>
        <span>${one.title}</span>
        <small>${[one.module, status === "running" && one.executor].filter(Boolean).join(" · ")}</small>
        ${one.waits_for && html`<small class="waits">${briefWait(one)}</small>`}
      </a>
    </li>`;
  return html`
    <section class="column">
      <h2><${Tag} is=${status} /> <span class="count">${number(count)}</span></h2>
      ${count > 0 && html`<${Loaded} from=${page}>${({ items }) => html`<ul>${items.map(card)}</ul>`}<//>`}
      ${count > CARDS && html`<a class="more" href=${here({ status })}>${say("n_more", { n: count - CARDS })}</a>`}
    </section>`;
}

function Board({ counts }) {
  const { status, module } = route.get().query;
  const flagged = useProject().overview.data?.flagged_units;
  const count = (one) => (module ? undefined : ({ ...counts, flagged }[one] ?? 0));
  const choices = [["", say(module ? "all" : "board")], ...STATUSES.map((one) => [one, term(one), count(one)])];
  if (flagged > 0 || status === "flagged") choices.push(["flagged", say("to_check"), count("flagged")]);
  return html`
    <${Filter} name="status" choices=${choices} />
    ${status || module
      ? html`<${Records} view="units" total=${count(status)} />`
      : html`<div class="board">${STATUSES.map((one) => html`<${Column} status=${one} count=${count(one)} />`)}</div>`}`;
}

export function Units() {
  const queue = useLoad(`${useProject().api}/queue`);
  const { module } = route.get().query;
  const waits = queue.data && totalOf(queue.data.units) > 0 && { claimable: queue.data.claimable, ...queue.data.waiting };
  const note = waits && Object.entries(waits).filter(([, n]) => n)
    .map(([why, n]) => say(`queue_${why}`, { n })).join(" · ");
  return html`
    <${Head} title=${say("units")} note=${note}>
      ${module && html`<a class="button" href=${here({ module: null, after: null })}>${module} ×</a>`}
    <//>
    <${Loaded} from=${queue}>
      ${({ units }) => (waits ? html`<${Board} counts=${units} />` : html`<${Empty} text=${say("no_design")} />`)}
    <//>`;
}
