// A conflict, a question or a blocked unit, and the form that answers it.
import { finish } from "../lib/calls.js";
import { cell, useCell } from "../lib/cell.js";
import { discard, drafts, keep, useDraft } from "../lib/drafts.js";
import { html, useId } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { go, here } from "../lib/route.js";
import { say, term } from "../lib/words.js";
import { Bullets, Ids } from "./basics.js";
import { composerKey } from "./composer.js";
import { Conflict } from "./conflict.js";
import { Act, Field, Form } from "./controls.js";
import { Cost } from "./cost.js";
import { announceResult } from "./runs.js";

const OWN_WORDS = "own words";
const sending = cell([]);

/** A question of the PM's. Its proposed answer is in the PRD already. */
export const hasProposal = (item) => item.kind === "question" && item.id.startsWith("Q-");

/** It asks whether two requirements can both hold, and its options name them. */
const isDoubt = (item) => hasProposal(item) && !item.takes_text;

const labelOf = (item, option) => (hasProposal(item) && !isDoubt(item) ? say(`proposal_${option.id}`) : option.label);

function AnswerForm({ item }) {
  const { api, pid } = useProject();
  const path = `${api}/interventions/${item.id}`;
  const isConflict = item.kind === "conflict";
  const wordsFirst = item.takes_text && !isConflict && !hasProposal(item);
  const chosen = hasProposal(item) ? "yes" : wordsFirst ? OWN_WORDS : "";
  const draft = useDraft(`answer ${pid} ${item.id}`, { option: chosen, text: "" });
  const costs = useLoad((isConflict || isDoubt(item)) && `${path}/cost`).data?.options;
  const group = useId();
  const { option, text } = draft.values;

  async function send() {
    sending.set([...sending.get(), draft.key]);
    try {
      const result = await finish("POST", `${path}/resolve`, option === OWN_WORDS ? { text } : { option });
      draft.discard();
      announceResult(pid, result);
    } finally {
      sending.set(sending.get().filter((key) => key !== draft.key));
    }
  }

  const choice = (id, label, more) => html`
    <div class="choice">
      <label>
        <input type="radio" name=${group} required checked=${option === id}
          onChange=${() => draft.change({ option: id })} />
        <span>${label}</span>
      </label>
      ${more}
    </div>`;
  const costOf = (id) => costs?.filter((one) => one.id === id).map((one) => html`<${Cost} cost=${one} />`);
  const own = item.takes_text && choice(OWN_WORDS, say("own_words"), option === OWN_WORDS && html`
    <${Field} label=${say(isConflict ? "own_sentence" : "your_answer")} rows="3" required ...${draft.bind("text")}
      hint=${isConflict && say("own_words_cost")} />
    ${costOf("replace")}`);
  const offered = item.options.map((one) => choice(one.id, labelOf(item, one), costOf(one.id)));
  return html`
    <${Form} op="resolve" send=${send} submit=${say(isConflict ? "decide" : "answer")}>
      <fieldset><legend class="unseen">${say("options")}</legend>${wordsFirst ? [own, offered] : [offered, own]}</fieldset>
    <//>`;
}

const Proposal = ({ item }) => html`
  <div class="side">
    <h3>${say("proposal")}</h3>
    <p>${item.detail}</p>
    <p class="line soft"><${Ids} ids=${item.requirement_ids} /><span>${say(isDoubt(item) ? "doubt_note" : "proposal_note")}</span></p>
  </div>`;

export function Answer({ item }) {
  const asked = item.questions.filter((one) => one !== item.title);
  const about = [item.unit_id, ...item.requirement_ids].filter(Boolean);
  return html`
    ${item.conflict ? html`<${Conflict} conflict=${item.conflict} />`
    : hasProposal(item) ? html`<${Proposal} item=${item} />` : html`
      ${item.detail && item.detail !== item.title && html`<blockquote>${item.detail}</blockquote>`}
      ${asked.length > 0 && html`<${Bullets} items=${asked} />`}
      ${about.length > 0 && html`<p><${Ids} ids=${about} /></p>`}`}
    ${useCan()("resolve") ? html`<${AnswerForm} item=${item} />` : html`
      <${Bullets} items=${item.options.map((option) => labelOf(item, option))} />
      <p class="soft">${say("needs_role", { role: term("maintainer") })}</p>`}`;
}

/** Words that were typed for something that someone else has settled meanwhile. */
export function Unsent({ waiting }) {
  const { pid } = useProject();
  const [kept, busy] = [useCell(drafts), useCell(sending)];
  const prefix = `answer ${pid} `;
  const orphans = Object.keys(kept).filter(
    (key) => key.startsWith(prefix) && kept[key].text && !busy.includes(key) && !waiting.includes(key.slice(prefix.length)),
  );
  function reuse(key) {
    keep(composerKey(pid), { text: [kept[composerKey(pid)]?.text, kept[key].text].filter(Boolean).join("\n") });
    discard(key);
    go(here({ new: 1 }));
  }
  return orphans.map((key) => html`
    <article class="card" key=${key}>
      <p role="status">${say("settled_meanwhile")}</p>
      <blockquote>${kept[key].text}</blockquote>
      <div class="actions">
        <${Act} label=${say("discard")} send=${() => discard(key)} />
        <${Act} op="send_requirement" label=${say("use_as_feedback")} send=${() => reuse(key)} />
      </div>
    </article>`);
}
