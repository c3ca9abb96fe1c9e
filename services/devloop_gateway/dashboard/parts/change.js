// What a change holds, and the steps that it can take next.
import { post, Problem } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { say } from "../lib/words.js";
import { Bullets, Loaded, Some } from "./basics.js";
import { Act } from "./controls.js";

const UNAPPROVED = ["draft", "waiting_approval", "failed"];
const UNDER_WAY = ["ready", "implementing", "verified"];

/** Its headings and bullets stand out. Nothing else of Markdown is read, so none of it can become markup. */
function line(text) {
  const [, indent, sign, rest] = text.match(/^(\s*)(#+ |- (?:\[[ x]\] )?)?(.*)$/s);
  const words = rest.replace(/\\([^\w\s])/g, "$1");
  if (sign?.[0] === "#") return html`<p class="heading">${words}</p>`;
  return html`<p class="${sign ? "bullet" : ""} ${indent ? "inner" : ""}">${sign?.includes("x") && "✓ "}${words}</p>`;
}

export function ChangeFile({ change, path, first = 40 }) {
  const { api } = useProject();
  const address = `${api}/changes/${change.id}/files/${path.split("/").map(encodeURIComponent).join("/")}`;
  const text = useLoad(address, { version: path === "tasks.md" ? undefined : change.content_hash });
  return html`
    <div class="document"><${Loaded} from=${text}>${(whole) => html`
      <${Some} items=${whole.split("\n").filter((one) => one.trim())} first=${first}>${(few) => few.map(line)}<//>`}
    <//></div>`;
}

export const Issues = ({ change }) =>
  change.issues.length > 0 &&
  html`<div class="fault"><${Some} items=${change.issues}>${(few) => html`<${Bullets} items=${few} />`}<//></div>`;

function SyncPreview({ path, verified }) {
  const trial = useLoad(`${path}/sync?dry_run=true`, { version: 0, read: (address) => post(address) });
  const told = ({ capability: name, added, modified, removed }) =>
    say("spec_update", { name, added: added.length, changed: modified.length, removed: removed.length });
  return html`
    <p>${say("sync_warning")}</p>
    ${!verified && html`<p class="note warn">${say("sync_unverified")}</p>`}
    <${Loaded} from=${trial}>${({ updates }) => html`
      <${Some} items=${updates}>${(few) => html`<${Bullets} items=${few.map(told)} />`}<//>`}
    <//>`;
}

export function Steps({ change: { id, status, content_hash } }) {
  const { api } = useProject();
  const can = useCan();
  const path = `${api}/changes/${id}`;
  const step = (name) => post(`${path}/${name}`, { content_hash });
  async function validate() {
    const { valid, issues } = await step("validate");
    if (!valid) throw new Problem({ status: 409, detail: issues[0], remedy: say("invalid_remedy") });
  }
  async function approve() {
    if (status !== "waiting_approval") await validate();
    await step("approve");
  }
  const act = (name, when, more) =>
    when && html`
      <${Act} key=${name} op="${name}_change" label=${say(`${name}_change`)} send=${() => step(name)} ...${more} />`;
  const [unapproved, underWay] = [UNAPPROVED.includes(status), UNDER_WAY.includes(status)];
  const verified = status === "verified";
  const preview = html`<${SyncPreview} path=${path} verified=${verified} />`;
  return [
    act("cancel", unapproved || underWay, { confirm: say("cancel_change_warning") }),
    act("validate", unapproved && status !== "waiting_approval" && !can("approve_change"), { send: validate }),
    act("approve", unapproved, { send: approve, tone: "primary" }),
    act("verify", underWay && !verified),
    act("sync", underWay, { confirm: preview, tone: verified ? "primary" : "" }),
    act("archive", status === "synced", { tone: "primary" }),
  ];
}
