// What the PRD says, beside what is asked for.
import { html } from "../lib/html.js";
import { moment, say } from "../lib/words.js";
import { Bullets, Id, Ids, Some } from "./basics.js";
import { Against } from "./wording.js";

const marked = (text, other) => (other ? html`<${Against} text=${text} other=${other} mark="mark" />` : text);

/** Where each side has one line, the words that differ are marked. */
function Sides({ says, asked }) {
  const shown = (line, other) => html`
    <p>${marked(line.text, other?.text)}</p>
    ${line.definition && html`<pre class="definition" tabindex="0">${marked(line.definition, other?.definition)}</pre>`}
    <p class="line soft">${line.id && html`<${Id} id=${line.id} />`}<span>${line.origin} · ${moment(line.ts)}</span></p>`;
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

/** The changes that are decided together, each with the lines that it replaces. One, if they cannot be told apart. */
function changesOf(says, asked) {
  const changes = [...new Set(asked.map(({ replaces }) => replaces.join()))].map((ids) => ({
    says: says.filter(({ id }) => ids.split(",").includes(id)),
    asked: asked.filter(({ replaces }) => replaces.join() === ids),
  }));
  const placed = changes.flatMap((change) => change.says);
  const separate = placed.length === says.length && new Set(placed).size === says.length;
  return separate && changes.every((change) => change.says.length) ? changes : [{ says, asked }];
}

export const Conflict = ({ conflict: { says, asked, additions, why, outdated } }) => html`
  <p>${why}</p>
  <${Some} items=${changesOf(says, asked)}>${(few) => few.map((change) => html`<${Sides} ...${change} />`)}<//>
  ${additions.length > 0 && html`
    <div class="side">
      <h3>${say("also_added")}</h3>
      <${Some} items=${additions}>${(few) => html`<${Bullets} items=${few} />`}<//>
    </div>`}
  ${outdated.length > 0 && html`<p class="note warn">${say("outdated")} <${Ids} ids=${outdated} /></p>`}`;
