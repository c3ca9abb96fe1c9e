// A review: each change that some feedback asks for, to accept, refuse or reword.
import { finish } from "../lib/calls.js";
import { useDraft } from "../lib/drafts.js";
import { html, useId } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { moment, say, term, who } from "../lib/words.js";
import { Id } from "./basics.js";
import { Outdated } from "./conflict.js";
import { Field, Form } from "./controls.js";
import { Cost } from "./cost.js";
import { announceResult } from "./runs.js";
import { Against } from "./wording.js";

const REWORD = "reword";

/** One change of a requirement, or a contradiction, is shown as two sides with its own options. */
export function isReview({ conflict }) {
  if (!conflict) return false;
  return conflict.lines.length > 1 || !["reword", "retire"].includes(conflict.lines[0].operation);
}

function Wordings({ title, own, others, showsPriority }) {
  const other = own.length === 1 && others.length === 1 ? others[0] : null;
  const marked = (text, against) => (against ? html`<${Against} text=${text} other=${against} mark="mark" />` : text);
  return html`
    <div class="side">
      <h3>${say(title)}</h3>
      ${own.length === 0 && html`<p class="soft">${say("review_nothing")}</p>`}
      ${own.map((wording) => html`
        <p>
          ${wording.id && html`<${Id} id=${wording.id} /> `}${marked(wording.text, other?.text)}
          ${showsPriority && html` <mark>${term(wording.priority)}</mark>`}
        </p>
        ${wording.definition && html`
          <pre class="definition" tabindex="0">${marked(wording.definition, other?.definition)}</pre>`}`)}
    </div>`;
}

function Line({ line, cost, children }) {
  const { number, operation, before, after, why } = line;
  const showsPriority = operation === "reprioritise";
  return html`
    <fieldset class="review-line">
      <legend>${number}. ${say(`operation_${operation}`)}</legend>
      ${why && html`<p class="soft">${why}</p>`}
      <div class=${operation === "add" ? "sides" : "sides pair"}>
        ${operation !== "add" && html`
          <${Wordings} title="review_before" own=${before} others=${after} showsPriority=${showsPriority} />`}
        <${Wordings} title="review_after" own=${after} others=${operation === "answer" ? [] : before}
          showsPriority=${showsPriority} />
      </div>
      ${cost && operation !== "add" && html`<${Cost} cost=${cost} />`}
      ${children}
    </fieldset>`;
}

/** What the box for a person's own wording starts with. A term is shown after its name, and reworded without it. */
function startingText({ operation, before, after }) {
  const { text } = after[0] ?? before[0] ?? { text: "" };
  return operation === "redefine" ? text.slice(text.indexOf(": ") + 2) : text;
}

function LineChoice({ line, answer, onChange }) {
  const group = useId();
  const choices = line.options.map(({ id, label }) => ({ id, label: id.startsWith("reading") ? label : say(`line_${id}`) }));
  choices.push({ id: REWORD, label: say("line_reword") });
  return html`
    <div class="line">
      ${choices.map(({ id, label }) => html`
        <label class="line">
          <input type="radio" name=${group} checked=${answer.option === id}
            onChange=${() => onChange({ ...answer, option: id })} />
          <span>${label}</span>
        </label>`)}
    </div>
    ${answer.option === REWORD && html`
      <${Field} label=${say("line_wording")} rows="2" required value=${answer.text}
        onInput=${(event) => onChange({ ...answer, text: event.target.value })} />`}`;
}

export function Review({ item }) {
  const { api, pid } = useProject();
  const { lines, origin, ts, outdated } = item.conflict;
  const path = `${api}/interventions/${item.id}`;
  const costs = new Map(useLoad(`${path}/cost`).data?.lines.map((cost) => [cost.number, cost]));
  const draft = useDraft(`review ${pid} ${item.id}`, {});
  const answerTo = (line) => draft.values[line.number] ?? { option: "accept", text: startingText(line) };
  const canDecide = useCan()("resolve");

  async function send() {
    const answers = lines.map((line) => {
      const { option, text } = answerTo(line);
      return option === REWORD ? { line: line.number, text } : { line: line.number, option };
    });
    const result = await finish("POST", `${path}/resolve`, { lines: answers });
    draft.discard();
    announceResult(pid, result);
  }

  const shown = lines.map((line) => html`
    <${Line} key=${line.number} line=${line} cost=${costs.get(line.number)}>
      ${canDecide && html`
        <${LineChoice} line=${line} answer=${answerTo(line)}
          onChange=${(answer) => draft.change({ [line.number]: answer })} />`}
    <//>`);
  return html`
    <p class="soft">${who(origin)} · ${moment(ts)}</p>
    <${Outdated} ids=${outdated} />
    ${canDecide
      ? html`<${Form} op="resolve" send=${send} submit=${say("decide")}>${shown}<//>`
      : html`${shown}<p class="soft">${say("needs_role", { role: term("maintainer") })}</p>`}`;
}
