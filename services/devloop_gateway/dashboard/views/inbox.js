// What waits for a person.
import { all, post } from "../lib/api.js";
import { start } from "../lib/calls.js";
import { html, useEffect, useRef } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { go, link, route } from "../lib/route.js";
import { translate } from "../lib/translate.js";
import { moment, say, term } from "../lib/words.js";
import { AdrActions } from "../parts/adr.js";
import { Answer, hasProposal, Unsent } from "../parts/answer.js";
import { Empty, Facts, Head, Id, Loaded, offset, Outside, PAGE, Pager, Some } from "../parts/basics.js";
import { ChangeFile, Issues, Steps } from "../parts/change.js";
import { Act } from "../parts/controls.js";
import { isReview, Review } from "../parts/review.js";
import { Resume } from "../parts/runs.js";

const TONES = { conflict: "warn", question: "warn", unit: "warn", run: "bad" };
const CARDS = 20;

const Kind = ({ item }) => html`<span class="tag ${TONES[item.kind] ?? "busy"}">${term(item.kind, "wait")}</span>`;

// The API's titles are in the project's language, and these two need nothing of it.
const titleOf = ({ kind, id, title }) =>
  kind === "handoff" ? say("handoff_title") : kind === "change" ? say("change_title", { id }) : title;

function Handoff() {
  const { api, pid, site } = useProject();
  const accept = async () => (await start("POST", `${api}/handoff/accept`), go(link(pid)));
  return html`
    <p>${say("handoff_note")}</p>
    <div class="actions">
      <${Outside} href=${site("prd/index.html")}>${say("read_prd")}<//>
      <${Act} op="accept_handoff" label=${say("accept_handoff")} tone="primary" send=${accept} />
    </div>`;
}

function Approval({ item }) {
  return html`
    <${Loaded} from=${useLoad(`${useProject().api}/changes/${item.id}`)}>${(change) => html`
      <p class="line">
        <${Id} id=${change.id} />
        <span>${say(change.unit_ids.length ? "approval_note" : "approval_idle", { n: change.unit_ids.length })}</span>
      </p>
      <${Issues} change=${change} />
      <${ChangeFile} change=${change} path="proposal.md" first=${14} />
      <div class="actions"><${Steps} change=${change} /></div>`}
    <//>`;
}

const Action = ({ item }) => html`
  <p class=${item.status === "failed" ? "fault" : ""}>${translate(item.detail)}</p>
  <${AdrActions} adr=${item.adr_id} action=${item.id} />`;

function Stopped({ item }) {
  const { api } = useProject();
  const dismiss = () => post(`${api}/runs/${item.id}/cancel`);
  return html`
    <p class="fault">${translate(item.detail)}</p>
    <div class="actions">
      ${item.agent === "pm" && html`
        <${Act} op="cancel_run" label=${say("dismiss")} confirm=${say("dismiss_warning")} send=${dismiss} />`}
      <${Resume} agent=${item.agent} token=${item.resume_token} />
    </div>`;
}

function Draft({ item }) {
  const { api, pid, overview } = useProject();
  const run = overview.data?.runs.find(({ call_id }) => call_id === item.call_id);
  const cancel = () => post(`${api}/runs/${item.call_id}/cancel`);
  const command = (text, note) => html`<code>${text}</code><p class="soft">${say(note)}</p>`;
  return html`
    ${run?.asked && html`<p class="soft clip">“${run.asked}”</p>`}
    <p>${say(`draft_note_${item.agent}`)}</p>
    <${Facts} rows=${{
      draft_in_chat: command(`devloop next --project ${pid}`, "draft_in_chat_note"),
      draft_unattended: command(`devloop assist --project ${pid} --run COMMAND`, "draft_unattended_note"),
    }} />
    ${run?.cancellable && html`
      <div class="actions">
        <${Act} op="cancel_run" label=${say("cancel_run")} confirm=${say("cancel_draft_warning")} send=${cancel} />
      </div>`}`;
}

const Unsure = () => html`
  <p>${say("unsure_note")}</p>
  <div class="actions"><a class="button primary" href=${link(useProject().pid, "statements")}>${say("sort_them")}</a></div>`;

const BODIES = { draft: Draft, handoff: Handoff, change: Approval, action: Action, run: Stopped, statements: Unsure };

function Card({ item }) {
  const node = useRef(null);
  useEffect(() => {
    if (route.get().query.item === item.id) node.current.focus();
  }, []);
  const title = item.conflict ? say(isReview(item) ? "review_title" : "conflict_title") : titleOf(item);
  const Body = isReview(item) ? Review : BODIES[item.kind] ?? Answer;
  return html`
    <article class="card" ref=${node} tabindex="-1">
      <div class="line">
        <${Kind} item=${item} /><h2 class="grow">${title}</h2><time class="soft">${moment(item.since)}</time>
      </div>
      <${Body} item=${item} />
    </article>`;
}

/** A question with a proposed answer holds nothing up. */
export const urgentFirst = (items) => items.toSorted((a, b) => hasProposal(a) - hasProposal(b));

export function Inbox() {
  const inbox = useLoad(`${useProject().api}/inbox`, { read: (path) => all(path).then(urgentFirst) });
  const wanted = inbox.data?.findIndex((one) => one.id === route.get().query.item);
  return html`
    <${Head} title=${say("inbox")} />
    <${Loaded} from=${inbox}>${(items) => html`
      <div class="stack">
        <${Unsent} waiting=${items.map((one) => one.id)} />
        <${Some} items=${items} first=${Math.max(CARDS, wanted + 1)}>
          ${(few) => few.map((one) => html`<${Card} key=${one.id} item=${one} />`)}
        <//>
        ${!items.length && html`<${Empty} text=${say("nothing_waits")} />`}
      </div>`}
    <//>`;
}

export const Waits = ({ items, named }) => html`
  <ul class="rows">
    ${items.map((one) => html`
      <li class="row" key=${`${one.pid}/${one.id}`}>
        <span class="kind"><${Kind} item=${one} /></span>
        <a class="whole grow clip" href="${link(one.pid, "inbox")}?item=${one.id}">${titleOf(one)}</a>
        <span class="soft">${named ? one.project_name : moment(one.since)}</span>
      </li>`)}
  </ul>`;

export const CompanyInbox = () => html`
  <${Head} title=${say("inbox")} note=${say("company_inbox_note")} />
  <${Loaded} from=${useLoad(`/inbox?limit=${PAGE}&after=${offset()}`)}>${({ items, next }) => html`
    ${items.length ? html`<${Waits} items=${items} named />` : html`<${Empty} text=${say("nothing_waits")} />`}
    <${Pager} more=${Boolean(next)} />`}
  <//>`;
