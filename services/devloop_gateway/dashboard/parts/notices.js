// Messages that outlive the control that caused them.
import { cell, useCell } from "../lib/cell.js";
import { html, useEffect } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Fault } from "./basics.js";

const SHOWN_MS = 6000;
const notice = cell(null);

export const announce = (text, href) => notice.set({ text, href });
export const complain = (problem) => notice.set({ problem });

export function Notices() {
  const shown = useCell(notice);
  const close = () => notice.set(null);
  useEffect(() => {
    const timer = shown?.text && setTimeout(close, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return html`
    <div class="notices" role="status">
      ${shown?.text && html`
        <p class="toast">${shown.text} ${shown.href && html`<a href=${shown.href}>${say("show")}</a>`}</p>`}
      <${Fault} problem=${shown?.problem}><button class="button" onClick=${close}>${say("close")}</button><//>
    </div>`;
}
