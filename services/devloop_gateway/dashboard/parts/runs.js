// What the PM and the Architect are doing, step by step.
import { post } from "../lib/api.js";
import { start } from "../lib/calls.js";
import { html } from "../lib/html.js";
import { useProject } from "../lib/project.js";
import { link } from "../lib/route.js";
import { say, spent, term } from "../lib/words.js";
import { Bullets, Fault, Some, Tag } from "./basics.js";
import { Act } from "./controls.js";
import { announce } from "./notices.js";

/** What a coding agent spends is not known here. */
export const isMetered = (engine, usage) => engine !== "agent" || usage.input_tokens > 0;

export const awaitsDraft = (result) => result?.outcome === "awaiting_draft";

export const announceResult = (pid, result) =>
  awaitsDraft(result) ? announce(say("awaits_draft"), link(pid, "inbox")) : announce(result.change_summary);

export const AwaitsDraft = () => html`
  <p>${say("awaits_draft")} <a class="inline" href=${link(useProject().pid, "inbox")}>${say("how_to_draft")}</a></p>`;

const Todos = ({ items }) => html`
  <ol class="todos">
    ${items.map((one) => html`
      <li class=${one.status}>${one.description}<span class="unseen"> (${term(one.status, "todo")})</span></li>`)}
  </ol>`;

function Result({ run: { result, agent } }) {
  const { pid } = useProject();
  if (awaitsDraft(result)) return html`<${AwaitsDraft} />`;
  if (result.error) {
    return html`
      <${Fault} problem=${{ detail: result.error.message }} />
      <${Some} items=${result.validation.issues} first=${3}>${(few) => html`<${Bullets} items=${few} />`}<//>`;
  }
  const changed = agent === "pm" && result.outcome === "published";
  return html`
    <p>
      ${result.change_summary}${" "}
      ${changed && html`<a href="${link(pid, "revisions")}?to=${result.prd_rev}">${say("see_what_changed")}</a>`}
      ${result.unsure > 0 && html` · <a href=${link(pid, "statements")}>${say("sort_them")}</a>`}
    </p>
    ${result.left_out?.length > 0 && html`<p>${say("left_out_of_file")}</p><${Bullets} items=${result.left_out} />`}
    ${result.memory_departures?.length > 0 && html`<${Bullets} items=${result.memory_departures} />`}`;
}

export function Resume({ agent, token }) {
  const { api } = useProject();
  const [op, path, body] =
    agent === "pm" ? ["resume_run", "resume", { resume_token: token }] : ["accept_handoff", "handoff/accept", {}];
  const send = () => start("POST", `${api}/${path}`, body);
  return (token || agent !== "pm") && html`<${Act} op=${op} label=${say("resume")} send=${send} />`;
}

export function Run({ run }) {
  const { api } = useProject();
  const { result, todolist } = run;
  const waits = run.status === "paused" && !result?.error;
  return html`
    <article class="card run">
      <div class="line">
        <h3>${term(run.agent, "agent")}</h3>
        <${Tag} is=${waits ? result.outcome : run.status} />
        <span class="grow soft end">${[run.engine && term(run.engine, "drafter"), isMetered(run.engine, run.usage) && spent(run.usage)].filter(Boolean).join(" · ")}</span>
        ${run.cancellable &&
        html`<${Act} op="cancel_run" label=${say("cancel_run")} send=${() => post(`${api}/runs/${run.call_id}/cancel`)} />`}
        ${run.resumable && html`<${Resume} agent=${run.agent} token=${result.resume_token} />`}
      </div>
      ${run.asked && html`<p class="soft clip">“${run.asked}”</p>`}
      ${run.status === "running" && html`
        <progress max="100" value=${run.progress_pct} aria-label=${say("progress")} /><${Todos} items=${todolist} />`}
      ${result && html`<${Result} run=${run} />`}
      ${result && todolist.length > 0 && html`
        <details><summary>${say("n_steps", { n: todolist.length })}</summary><${Todos} items=${todolist} /></details>`}
    </article>`;
}
