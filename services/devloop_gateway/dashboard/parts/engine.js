// The choice of what drafts a project. The empty value is the server's engine.
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Field } from "./controls.js";

export const engineName = (engine) => say(`engine_${engine || "server"}`);
export const engineNote = (engine) => say(`engine_${engine || "server"}_note`);

export const EngineField = (bound) => html`
  <${Field} label=${say("engine")} hint=${engineNote(bound.value)} ...${bound}
    options=${["", "agent", "rules"].map((engine) => [engine, engineName(engine)])} />`;
