// The small pieces that every view is made of.
import { html, useState } from "../lib/html.js";
import { refresh } from "../lib/live.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { here, link, route, withQuery } from "../lib/route.js";
import { translate } from "../lib/translate.js";
import { fieldName, number, say, term } from "../lib/words.js";

export const PAGE = 50;
const FEW = 12;
const TONES = {
  good: "passed done accepted verified synced shipped-final added merged current published",
  busy: "running in_progress implementing designing ready approved executed changed open",
  warn: "blocked paused waiting_approval offered held proposed conflict clarification awaiting_draft inferred needs_review flagged",
  bad: "failed rejected denied removed abandoned unreadable",
};
const VIEWS = { R: "requirements", S: "stories", U: "units", change: "changes" };

const toneOf = (value) => Object.keys(TONES).find((tone) => TONES[tone].split(" ").includes(value)) ?? "";

export const Tag = ({ is, group }) => html`<span class="tag ${toneOf(is)}">${term(is, group)}</span>`;

export const Head = ({ title, note, children }) => html`
  <header class="head">
    <div><h1>${title}</h1>${note && html`<p class="soft">${note}</p>`}</div>
    <div class="actions">${children}</div>
  </header>`;

export const Section = ({ title, aside, children }) => html`
  <section><div class="caption"><h2>${title}</h2>${aside}</div>${children}</section>`;

export const Empty = ({ text, children }) => html`<div class="blank"><p>${text}</p>${children}</div>`;

function Explanation({ problem: { errors, detail, message, remedy } }) {
  if (!errors) return html`<p><b>${translate(detail ?? message)}</b> ${translate(remedy)}</p>`;
  const told = errors.map((error) => say("field_error", { field: fieldName(error.field), what: translate(error.message) }));
  return html`<p><b>${told.join(" ")}</b> ${say("field_error_remedy")}</p>`;
}

export const Fault = ({ problem, children }) =>
  problem && html`
    <div class="fault" role="alert">
      <${Explanation} problem=${problem} />
      ${children}
    </div>`;

/** Draws `children(data)` once there is any. A break in the connection is announced elsewhere, and hides nothing. */
export function Loaded({ from: { data, problem }, children }) {
  const shown = data === undefined || problem?.status ? problem : null;
  return html`
    <${Fault} problem=${shown}><button class="button" onClick=${refresh}>${say("try_again")}</button><//>
    ${data !== undefined ? children(data) : !problem && html`<p class="loading">${say("loading")}</p>`}`;
}

/** One of a project's records, by its id. */
export function Detail({ of, id, query = {}, children }) {
  const record = useLoad(withQuery(`${useProject().api}/${of}/${id}`, query));
  return html`${!record.data && record.problem && html`<${Head} title=${id} />`}<${Loaded} from=${record}>${children}<//>`;
}

export function Id({ id }) {
  const { pid } = useProject();
  if (/^i-[\d-]+$/.test(id)) return html`<a class="key" href="${link(pid, "inbox")}?item=${id}">${say("inbox")}</a>`;
  const view = VIEWS[id.match(/^(R|S|U|change)-\d+$/)?.[1]];
  return view ? html`<a class="key" href=${link(pid, view, id)}>${id}</a>` : html`<span class="key">${id}</span>`;
}

/** The first few of a list of any length, and a button for more. */
export function Some({ items, first = FEW, children }) {
  const [count, setCount] = useState(first);
  const more = () => setCount(count + PAGE);
  return html`
    ${children(items.slice(0, count))}
    ${items.length > count &&
    html`<button type="button" class="more" onClick=${more}>${say("n_more", { n: items.length - count })}</button>`}`;
}

export const Ids = ({ ids }) => html`
  <span class="chips"><${Some} items=${ids}>${(few) => few.map((id) => html`<${Id} id=${id} />`)}<//></span>`;

export const Chips = ({ names }) => html`
  <span class="chips">
    <${Some} items=${names}>${(few) => few.map((name) => html`<span class="chip">${name}</span>`)}<//>
  </span>`;

export const Bullets = ({ items }) => html`<ul class="bullets">${items.map((one) => html`<li>${one}</li>`)}</ul>`;

/** For a row of `Facts`, which leaves an empty list out. */
export const bullets = (items) => items.length && html`<${Bullets} items=${items} />`;

/** `rows` maps a phrase to its value. Those with none are left out. */
export const Facts = ({ rows }) => html`
  <dl class="facts">
    ${Object.entries(rows).map(([key, value]) => (value ? html`<dt>${say(key)}</dt><dd>${value}</dd>` : null))}
  </dl>`;

export const offset = () => Math.max(0, Number.parseInt(route.get().query.after) || 0);

/** `total` may be unknown; `more` then says whether a page follows. */
export function Pager({ total, more = offset() + PAGE < total }) {
  const at = offset();
  if (!at && !more) return null;
  const to = (after, key) => html`
    <a class="button" href=${here({ after: after || null })} onClick=${() => scrollTo(0, 0)}>${say(key)}</a>`;
  return html`
    <nav class="pager" aria-label=${say("pages")}>
      <span class="soft">${total > at && say("range", { from: at + 1, to: Math.min(at + PAGE, total), total })}</span>
      ${at > 0 && to(Math.max(0, at - PAGE), "previous")} ${more && to(at + PAGE, "next")}
    </nav>`;
}

export const pageOf = (items) => items.slice(offset(), offset() + PAGE);

/** Links that set one part of the query. A choice is [value, label, count]. */
export function Filter({ name, choices }) {
  const chosen = route.get().query[name] ?? "";
  return html`
    <nav class="filter" aria-label=${say("filter")}>
      ${choices.map(([value, label, count]) => html`
        <a href=${here({ [name]: value, after: null })} aria-current=${value === chosen ? "true" : null}>
          ${label}${count !== undefined && html`<span class="count">${number(count)}</span>`}
        </a>`)}
    </nav>`;
}

export const Outside = ({ href, children }) => html`
  <a class="outside" href=${href} target="_blank" rel="noopener">${children}<span aria-hidden="true">↗</span></a>`;
