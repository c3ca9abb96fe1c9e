// What the PRD says, beside what is asked for.
import { html } from "../lib/html.js";
import { moment, say } from "../lib/words.js";
import { Id, Ids, Some } from "./basics.js";
import { Against } from "./wording.js";

const signature = ({ origin, ts }) => `${origin} · ${moment(ts)}`;
const wording = (line, other) => (other ? html`<${Against} text=${line.text} other=${other.text} mark="mark" />` : line.text);

function Sides({ says, asked }) {
  const side = (title, own, other) => html`
    <div class="side">
      <h3>${say(title)}</h3>
      ${!own.length && html`<p class="soft">${say("side_empty")}</p>`}
      <${Some} items=${own}>${(few) => few.map((line) => html`
        <p>${wording(line, own.length === 1 && other.length === 1 && other[0])}</p>
        <p class="line soft">${line.id && html`<${Id} id=${line.id} />`}<span>${signature(line)}</span></p>`)}
      <//>
    </div>`;
  return html`
    <div class="sides">
      ${side(says.some((line) => line.id) ? "prd_says" : "said_earlier", says, asked)}
      ${side("now_asked", asked, says)}
    </div>`;
}

const counterpart = (line, others) => others.find((other) => line.id && other.id === line.id);

/** A row for each requirement, so that its two wordings stand side by side. */
function Pairs({ says, asked }) {
  const pairs = [
    ...says.map((before) => [before, counterpart(before, asked)]),
    ...asked.filter((after) => !counterpart(after, says)).map((after) => [undefined, after]),
  ];
  const side = (title, line, other, absent) => html`
    <div class="side">
      <h3>${say(title)}${line?.id && html` <${Id} id=${line.id} />`}</h3>
      ${line ? html`<p>${wording(line, other)}</p>` : html`<p class="soft">${say(absent)}</p>`}
    </div>`;
  return html`
    <${Some} items=${pairs}>${(few) => few.map(([before, after]) => html`
      <div class="sides pair">
        ${side("prd_says", before, after, "side_new")}${side("now_asked", after, before, "side_retired")}
      </div>`)}
    <//>
    <p class="soft">${signature(asked[0])}</p>`;
}

export function Conflict({ conflict: { says, asked, why, outdated } }) {
  const paired = says.length + asked.length > 2 && says.some((line) => counterpart(line, asked));
  return html`
    <p>${why}</p>
    <${paired ? Pairs : Sides} says=${says} asked=${asked} />
    ${outdated.length > 0 && html`<p class="note warn">${say("outdated")} <${Ids} ids=${outdated} /></p>`}`;
}
