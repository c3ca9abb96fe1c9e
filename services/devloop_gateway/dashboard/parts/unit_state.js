// What a unit waits for, and whether a person should look at it again.
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Ids, Tag } from "./basics.js";

export const isFlagged = (unit) => unit.status === "passed" && unit.flagged_by.length > 0;

/** A unit that was only retried has nothing to do differently. */
export const hasRedo = ({ redo }) => Boolean(redo && (redo.added.length || redo.dropped.length));

export const UnitMarks = ({ unit }) => html`
  ${hasRedo(unit) && html`<span class="tag warn">${say("redo")}</span>`}
  ${isFlagged(unit) && html`<${Tag} is="flagged" />`}
  ${unit.needs_review && html`<${Tag} is="needs_review" />`}`;

/** A few words, for a card or a row. */
export function briefWait({ waits_for: wait }) {
  if (!wait) return "";
  return say(`waits_${wait.reason}`, { n: wait.ids.length, id: wait.ids[0] });
}

export function Wait({ unit: { status, waits_for: wait } }) {
  if (status !== "pending") return null;
  if (!wait) return html`<p class="soft">${say("waits_nothing")}</p>`;
  return html`<p class="note warn">${say(`waits_${wait.reason}_note`)} <${Ids} ids=${wait.ids} /></p>`;
}
