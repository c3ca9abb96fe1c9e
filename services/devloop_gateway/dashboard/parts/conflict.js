// What the PRD says, beside what is asked for.
import { html } from "../lib/html.js";
import { moment, say, who } from "../lib/words.js";
import { Id, Ids, Some } from "./basics.js";
import { Against } from "./wording.js";

const marked = (text, other) => (other ? html`<${Against} text=${text} other=${other} mark="mark" />` : text);

/** Where each side has one line, the words that differ are marked. */
function Sides({ says, asked }) {
  const shown = (line, other) => html`
    <p>${marked(line.text, other?.text)}</p>
    ${line.definition && html`<pre class="definition" tabindex="0">${marked(line.definition, other?.definition)}</pre>`}
    <p class="line soft">${line.id && html`<${Id} id=${line.id} />`}<span>${who(line.origin)} · ${moment(line.ts)}</span></p>`;
  const side = (title, own, others) => html`
    <div class="side">
      <h3>${say(title)}</h3>
      ${!own.length && html`<p class="soft">${say("side_empty")}</p>`}
      <${Some} items=${own}>
        ${(few) => few.map((line) => shown(line, own.length === 1 && others.length === 1 ? others[0] : null))}
      <//>
    </div>`;
  return html`
    <div class="sides pair">
      ${side(says.some((line) => line.id) ? "prd_says" : "said_earlier", says, asked)}
      ${side("now_asked", asked, says)}
    </div>`;
}

export const Outdated = ({ ids }) =>
  ids.length > 0 && html`<p class="note warn">${say("outdated")} <${Ids} ids=${ids} /></p>`;

export const Conflict = ({ conflict: { says, asked, why, outdated } }) => html`
  <p>${why}</p>
  <${Sides} says=${says} asked=${asked} />
  <${Outdated} ids=${outdated} />`;
