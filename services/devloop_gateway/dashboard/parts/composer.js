// A new requirement, typed or from a file.
import { start, upload } from "../lib/calls.js";
import { cell, useCell } from "../lib/cell.js";
import { useDraft } from "../lib/drafts.js";
import { html, useLayoutEffect } from "../lib/html.js";
import { useCan, useProject } from "../lib/project.js";
import { go, here, link, route } from "../lib/route.js";
import { say } from "../lib/words.js";
import { Field, Form } from "./controls.js";
import { Dialog } from "./dialog.js";

const FEEDBACK_CHARACTERS = 8000;
const attached = cell([]);

export const composerKey = (pid) => `new ${pid}`;
const open = () => route.get().query.new || go(here({ new: 1 }));

function Composer() {
  const { pid, api, prd_rev } = useProject();
  const draft = useDraft(composerKey(pid), { text: "" });
  const files = useCell(attached);
  const close = () => (attached.set([]), go(here({ new: null }), { replace: true }));
  const drop = (file) => attached.set(attached.get().filter((one) => one !== file));
  const choose = ({ target }) => (attached.set([...files, ...target.files]), (target.value = ""));

  async function send() {
    for (const file of files) {
      await upload(`${api}/documents`, file);
      drop(file);
    }
    const { text } = draft.values;
    if (text.length > FEEDBACK_CHARACTERS) {
      await upload(`${api}/documents`, new File([text], "brief.md", { lastModified: checksum(text) }));
    } else if (text.trim() || !files.length) await start("POST", `${api}/requirement`, { text });
    go(link(pid), { replace: true });
  }

  return html`
    <${Dialog} title=${say("new_requirement")} onClose=${close} class="wide">
      <${Form} draft=${draft} send=${send} submit=${say("send")} onCancel=${close}>
        <${Field} label=${say(prd_rev ? "feedback_label" : "brief_label")} rows="8" required=${!files.length}
          placeholder=${say("feedback_example")} ...${draft.bind("text")} />
        <label class="drop">${say("drop_file")}<small>${say("file_kinds")}</small>
          <input type="file" class="unseen" multiple onChange=${choose} />
        </label>
        ${files.map((file) => html`
          <p class="line"><b class="grow">${file.name}</b>
            <button type="button" class="button" onClick=${() => drop(file)}>${say("remove")}</button>
          </p>`)}
      <//>
    <//>`;
}

/** It stands for a file's date, by which a retried upload is told from a new one. */
const checksum = (text) => [...text].reduce((sum, one) => (sum * 31 + one.codePointAt(0)) >>> 0, 0);

/** The button, and with it the key N and a file dropped anywhere on the page. */
export function NewRequirement() {
  const allowed = useCan()("send_requirement");
  useLayoutEffect(() => {
    if (!allowed) return;
    const stop = new AbortController();
    const on = (name, handler) => addEventListener(name, handler, { signal: stop.signal });
    on("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    on("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      attached.set([...attached.get(), ...event.dataTransfer.files]);
      open();
    });
    on("keydown", (event) => {
      const elsewhere = event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, form, dialog");
      if (event.key === "n" && !elsewhere) (event.preventDefault(), open());
    });
    return () => (stop.abort(), attached.set([]));
  }, [allowed]);
  return allowed && html`
    <button class="button primary" aria-keyshortcuts="N" onClick=${open}>+ ${say("new_requirement")}</button>
    ${route.get().query.new && html`<${Composer} />`}`;
}
