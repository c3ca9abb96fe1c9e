// The design's entities and conventions, and a requirement's SQL or API definition.
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { bullets, Facts } from "./basics.js";

export const Definition = ({ text }) => text && html`<pre class="definition" tabindex="0">${text}</pre>`;

const field = ({ name, type, note }) => html`<code><b>${name}</b>: ${type}</code> <span class="soft">${note}</span>`;
const transition = ({ source, target, trigger }) => html`
  <code>${source} → ${target}</code> <span class="soft">${trigger}</span>`;

/** A row of a list. */
export const Entity = ({ entity }) => html`
  <li class="row">
    <details class="grow">
      <summary><b>${entity.name}</b> <span class="soft">${entity.purpose}</span></summary>
      <${Facts} rows=${{
        module: entity.module,
        entity_fields: bullets(entity.fields.map(field)),
        entity_states: bullets(entity.transitions.map(transition)),
        entity_rules: bullets(entity.rules),
      }} />
    </details>
  </li>`;

const command = (text) => text && html`<code class="definition">${text}</code>`;

export const Conventions = ({ conventions }) => html`
  <${Facts} rows=${{
    setup_command: command(conventions.setup_command),
    run_command: command(conventions.run_command),
    test_command: command(conventions.test_command),
    layout: bullets(conventions.layout),
    api_conventions: bullets(conventions.api),
  }} />`;
