// What waits in the inbox about a requirement.
import { all } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { link } from "../lib/route.js";
import { say } from "../lib/words.js";
import { Against } from "./wording.js";

// These name requirements too, and ask nothing about their wording.
const UNRELATED = ["action", "unit"];

const askedIn = (item) => item.conflict?.asked ?? [];
const kindOf = (item) => (item.kind === "question" ? "question" : "edit");

/** A map from a requirement's id to the items. An edit that conflicts with another requirement counts for both. */
export function usePendingEdits() {
  const { api, waiting } = useProject();
  const items = useLoad(waiting > 0 && `${api}/inbox`, { read: (path) => all(path) }).data ?? [];
  const byRequirement = new Map();
  for (const item of items.filter(({ kind }) => !UNRELATED.includes(kind))) {
    for (const id of new Set([...item.requirement_ids, ...askedIn(item).map((asked) => asked.id)])) {
      byRequirement.set(id, [...(byRequirement.get(id) ?? []), item]);
    }
  }
  return byRequirement;
}

export function PendingTags({ items = [] }) {
  return [...new Set(items.map(kindOf))].map((kind) => html`<span class="tag warn">${say(`pending_${kind}`)}</span>`);
}

export function PendingEdits({ requirement }) {
  const { pid } = useProject();
  const items = usePendingEdits().get(requirement.id) ?? [];
  function wordings(item) {
    const lines = (item.conflict?.lines ?? []).filter(({ before }) => before.some(({ id }) => id === requirement.id));
    const edits = askedIn(item).filter(({ id }) => id === requirement.id);
    const own = edits.length ? edits : lines.flatMap(({ after }) => after);
    if (!own.length) return html`<p>${item.title}</p>`;
    return own.map(({ text }) => html`<p><${Against} text=${text} other=${requirement.text} mark="mark" /></p>`);
  }
  return items.map((item) => html`
    <div class="side" key=${item.id}>
      <p class="line">
        <${PendingTags} items=${[item]} />
        <a class="inline" href="${link(pid, "inbox")}?item=${item.id}">${say("open_in_inbox")}</a>
      </p>
      ${wordings(item)}
    </div>`);
}
