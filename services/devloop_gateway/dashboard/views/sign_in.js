import { html, useEffect, useRef } from "../lib/html.js";
import { identify, signIn } from "../lib/session.js";
import { translate } from "../lib/translate.js";
import { say } from "../lib/words.js";
import { Fault } from "../parts/basics.js";
import { Act, Field, Form } from "../parts/controls.js";
import { Switches } from "./frame.js";

/** `ended` says that a token stopped working while it was in use. */
export function SignIn({ problem, ended }) {
  const token = useRef("");
  useEffect(() => {
    document.title = `${say("sign_in")} · DevLoop`;
    document.querySelector("input")?.focus();
  }, [problem.status]);
  // The field has no name, so that no browser can put it in a URL.
  const form = html`
    <${Form} send=${() => signIn(token.current)} submit=${say("sign_in")}>
      ${ended && html`<p class="note warn">${translate(problem.detail)} ${say("drafts_kept")}</p>`}
      <${Field} label=${say("token")} hint=${say("token_hint")} type="password" autocomplete="current-password"
        pattern="[ -~]+" required onInput=${(event) => (token.current = event.target.value)} />
    <//>`;
  return html`
    <main class="door">
      <img src="/dashboard/icon.svg" alt="" width="32" height="32" />
      <h1>${problem.status === 401 ? say("sign_in_title") : "DevLoop"}</h1>
      ${problem.status === 401
        ? form
        : html`<${Fault} problem=${problem}><${Act} label=${say("try_again")} send=${identify} /><//>`}
      <${Switches} />
    </main>`;
}
