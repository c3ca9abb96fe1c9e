import { all } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { moment, term } from "../lib/words.js";
import { Id } from "./basics.js";

const STEPS = ["agent_started", "agent_done", "prd_section_written"];
const NO_REFERENCE = /^(i-\d|call-|web-|(design|prd|pm|architect)?$)/;

// The timeline only grows, so each look asks for what is new.
const read = async (path, known = []) => known.concat(await all(path, known.length));

export const useTimeline = () => useLoad(`${useProject().api}/timeline`, { read });

export const newestFirst = (entries, withSteps) =>
  entries.filter((one) => withSteps || !STEPS.includes(one.kind)).reverse();

export const Entries = ({ entries }) => html`
  <ol class="rows">
    ${entries.map((one) => html`
      <li key=${one.seq} class="row">
        <div class="grow">
          <p class="line">
            <b>${term(one.kind, "event")}</b>${!NO_REFERENCE.test(one.ref) && html`<${Id} id=${one.ref} />`}
          </p>
          <p class="soft clip">${one.summary}</p>
        </div>
        <time class="soft" datetime=${one.ts}>${moment(one.ts)}</time>
      </li>`)}
  </ol>`;
