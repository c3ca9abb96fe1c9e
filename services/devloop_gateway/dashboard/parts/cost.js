// What a decision or an edit would reopen.
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { say } from "../lib/words.js";
import { Id, Loaded, Some, Tag } from "./basics.js";

export function Cost({ cost: { stories, units, flagged, passed } }) {
  if (!stories.length && !units.length) return html`<p class="cost soft">${say("costs_nothing")}</p>`;
  const counts = { stories: stories.length, units: units.length, passed, flagged: flagged.length };
  const parts = Object.entries(counts).filter(([, n]) => n).map(([key, n]) => say(`cost_${key}`, { n }));
  const row = (one) => html`
    <li class="line"><${Id} id=${one.id} /><span class="grow">${one.title}</span>
      ${one.effect && html`<span class="soft">${say(`effect_${one.effect}`)}</span>`}<${Tag} is=${one.status} />
    </li>`;
  return html`
    <details class="cost ${passed ? "dear" : ""}">
      <summary>${say("would_reopen", { what: parts.join(" · ") })}</summary>
      <${Some} items=${[...stories, ...units, ...flagged]}>${(few) => html`<ul>${few.map(row)}</ul>`}<//>
    </details>`;
}

export const CostOf = ({ path }) => html`<${Loaded} from=${useLoad(path)}>${(cost) => html`<${Cost} cost=${cost} />`}<//>`;
