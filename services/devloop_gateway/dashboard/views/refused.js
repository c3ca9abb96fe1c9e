// Stands in for a page of a project's sites that the server could not give.
import { useCell } from "../lib/cell.js";
import { html } from "../lib/html.js";
import { language } from "../lib/preferences.js";
import { link } from "../lib/route.js";
import { say } from "../lib/words.js";
import { Fault } from "../parts/basics.js";
import { Switches } from "./frame.js";

/** The problem that the server wrote into the page, if any. It is taken out, to be shown in the reader's language. */
export function takeProblem() {
  const told = document.getElementById("problem");
  if (!told) return null;
  told.remove();
  const [detail, remedy] = [...told.children].map((part) => part.textContent);
  return { status: Number(told.dataset.status), detail, remedy };
}

export function Refused({ problem }) {
  useCell(language);
  const pid = location.pathname.match(/\/projects\/([\w-]+)\//)?.[1];
  return html`
    <main class="door">
      <img src="/dashboard/icon.svg" alt="" width="32" height="32" />
      <h1>${say(problem.status === 404 ? "not_found" : "not_shown")}</h1>
      <${Fault} problem=${problem} />
      <p><a class="button" href=${pid ? `/${link(pid)}` : "/"}>${say("to_dashboard")}</a></p>
      <${Switches} />
    </main>`;
}
