import { all } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { link } from "../lib/route.js";
import { translate } from "../lib/translate.js";
import { moment, say, term, who } from "../lib/words.js";
import { Id } from "./basics.js";

const STEPS = ["agent_started", "agent_done", "prd_section_written"];
const FAILURES = ["agent_done", "action_failed", "prd_index_failed"];
// The refs of these are a file's name, a page or a repository. Others that are no id mean nothing to a reader.
const NAMED = ["requirement_received", "prd_section_written", "repository_linked"];
const REVISION = /^(prd|design)@rev(\d+)$/;
const RECORD_ID = /^([A-Z]+|change)-\d+$/;

// The timeline only grows, so each look asks for what is new.
const read = async (path, known = []) => known.concat(await all(path, known.length));

export const useTimeline = () => useLoad(`${useProject().api}/timeline`, { read });

export const newestFirst = (entries, withSteps) =>
  entries.filter((one) => withSteps || !STEPS.includes(one.kind)).reverse();

function Subject({ entry: { kind, ref, by } }) {
  const { pid } = useProject();
  const [, document, rev] = ref.match(REVISION) ?? [];
  if (NAMED.includes(kind)) return ref !== by && html`<span class="key">${ref}</span>`;
  if (document === "prd") {
    return rev > 0 && html`<a href="${link(pid, "revisions")}?to=${rev}">${say("rev", { n: Number(rev) })}</a>`;
  }
  if (document === "design") return html`<span class="soft">${say("rev", { n: Number(rev) })}</span>`;
  if (kind.startsWith("agent_")) return html`<span class="soft">${term(ref, "agent")}</span>`;
  if (kind === "project_engine_chosen") return html`<span class="soft">${say(`engine_${ref}`)}</span>`;
  // An action has the number of its ADR, which is the name that people know.
  return RECORD_ID.test(ref) && html`<${Id} id=${ref.replace(/^A-/, "ADR-")} />`;
}

function detailOf({ kind, by, state, text }) {
  let told = text;
  if (FAILURES.includes(kind)) told = translate(text);
  if (kind === "agent_started") told = term(text, "drafter");
  const status = state && term(state, kind === "action_pull_request" ? "request" : "is");
  return [by && who(by), status, told].filter(Boolean).join(" · ");
}

export const Entries = ({ entries }) => html`
  <ol class="rows">
    ${entries.map((entry) => html`
      <li key=${entry.seq} class="row">
        <div class="grow">
          <p class="line"><b>${term(entry.kind, "event")}</b><${Subject} entry=${entry} /></p>
          <p class="soft clip">${detailOf(entry)}</p>
        </div>
        <time class="soft" datetime=${entry.ts}>${moment(entry.ts)}</time>
      </li>`)}
  </ol>`;
