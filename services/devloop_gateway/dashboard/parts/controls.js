// Fields, forms and buttons that write. Each names its operation, and is drawn only for those who may call it.
import { html, useEffect, useId, useRef, useState } from "../lib/html.js";
import { refresh } from "../lib/live.js";
import { useCan } from "../lib/project.js";
import { say, term } from "../lib/words.js";
import { Fault } from "./basics.js";
import { Dialog } from "./dialog.js";
import { complain } from "./notices.js";

export const filled = (lines) => lines.map((line) => line.trim()).filter(Boolean);

/** Binds a text area to a draft's list, an entry a line. */
export const bindLines = (draft, name) => ({
  value: draft.values[name].join("\n"),
  onInput: (event) => draft.change({ [name]: event.target.value.split("\n") }),
});

/** A text area if it has `rows`, a menu if it has `options`: the API's values, or [value, label]. */
export function Field({ label, hint, options, ...rest }) {
  const id = useId();
  const option = (one) => {
    const [value, text] = Array.isArray(one) ? one : [one, term(one)];
    return html`<option value=${value}>${text}</option>`;
  };
  const tag = options ? "select" : rest.rows ? "textarea" : "input";
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <${tag} id=${id} aria-describedby=${hint && `${id}-hint`} ...${rest}>${options?.map(option)}<//>
      ${hint && html`<small id="${id}-hint">${hint}</small>`}
    </div>`;
}

function useAttempt(work) {
  const [state, setState] = useState({});
  const own = useRef({});
  useEffect(() => () => (own.current.gone = true), []);
  async function attempt() {
    if (own.current.busy) return;
    own.current.busy = true;
    setState({ busy: true });
    let problem;
    try {
      await work();
    } catch (error) {
      problem = error;
    }
    own.current.busy = false;
    setState({ problem });
    if (problem && own.current.gone) complain(problem);
    refresh();
    return problem;
  }
  return { ...state, attempt };
}

/** The `draft` is dropped only once `send` has succeeded, and cannot be typed into meanwhile. */
export function Form({ op, draft, send, submit, tone = "primary", onCancel, cancel = say("cancel"), children }) {
  const { busy, problem, attempt } = useAttempt(async () => (await send(), draft?.discard()));
  if (!useCan()(op)) return null;
  const onSubmit = (event) => (event.preventDefault(), attempt());
  const onKeyDown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit();
  const hold = (event) => busy && event.preventDefault();
  return html`
    <form onSubmit=${onSubmit} onKeyDown=${onKeyDown} onBeforeInput=${hold}>
      ${children}
      <${Fault} problem=${problem} />
      <div class="actions">
        ${onCancel && html`<button type="button" class="button" onClick=${onCancel}>${cancel}</button>`}
        <button class="button ${tone}" aria-disabled=${busy}>${submit}</button>
      </div>
    </form>`;
}

/** With `confirm`, it first shows that and asks. */
export function Act({ op, send, label, tone = "", confirm }) {
  const [asking, setAsking] = useState(false);
  const { busy, attempt } = useAttempt(send);
  if (!useCan()(op)) return null;
  const close = () => setAsking(false);
  const onClick = async () => {
    if (confirm) return setAsking(true);
    const problem = await attempt();
    if (problem) complain(problem);
  };
  return html`
    <button type="button" class="button ${tone}" aria-disabled=${busy} onClick=${onClick}>${label}</button>
    ${asking && html`
      <${Dialog} title=${label} onClose=${close}>
        <${Form} send=${async () => (await send(), close())} submit=${label} tone=${tone || "primary"}
          onCancel=${close} cancel=${say("go_back")}>
          <div>${confirm}</div>
        <//>
      <//>`}`;
}

/** A draft that began before someone else's change is saved only once `onKeep` has merged the two. */
export const Overtaken = ({ when, onKeep }) =>
  when && html`
    <div class="note warn" role="status">
      <p>${say("overtaken")}</p>
      <button type="button" class="button" onClick=${onKeep}>${say("keep_mine")}</button>
    </div>`;

/** Some of many names: the chosen ones, each a button that takes it out, and a menu of the others. */
export function Picker({ label, names, chosen, onChange }) {
  const add = ({ target }) => (onChange([...chosen, target.value]), (target.value = ""));
  const others = names.filter((name) => name && !chosen.includes(name)).map((name) => [name, name]);
  return html`
    <${Field} label=${label} value="" options=${[["", say("add_one")], ...others]} onChange=${add} />
    <p class="chips">
      ${chosen.map((name) => html`
        <button type="button" class="chip" aria-label="${say("remove")} ${name}"
          onClick=${() => onChange(chosen.filter((one) => one !== name))}>${name} ×</button>`)}
    </p>`;
}
