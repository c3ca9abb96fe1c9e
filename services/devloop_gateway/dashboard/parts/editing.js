// Edits to the PRD. Each is a run of the PM, on the revision that its writer was looking at.
import { finish } from "../lib/calls.js";
import { html } from "../lib/html.js";
import { isSame, mergeFields } from "../lib/merge.js";
import { useCan, useProject } from "../lib/project.js";
import { link } from "../lib/route.js";
import { say } from "../lib/words.js";
import { Act, Form, Overtaken } from "./controls.js";
import { announce } from "./notices.js";
import { announceResult } from "./runs.js";

export function useEdit() {
  const { api, pid, prd_rev } = useProject();
  return async (method, path, fields) => {
    const result = await finish(method, api + path, { base_rev: prd_rev, ...fields });
    if (result.intervention) announce(say("edit_waits"), link(pid, "inbox"));
    else announceResult(pid, result);
  };
}

export const EditButton = ({ op, draft }) =>
  useCan()(op) && html`<button class="button" onClick=${() => draft.change({})}>${say("edit")}</button>`;

export function Confirm({ id }) {
  const edit = useEdit();
  return html`<${Act} op="confirm_item" label=${say("confirm")} send=${() => edit("POST", `/items/${id}/confirm`)} />`;
}

export const focusFirst = (node) => node?.querySelector("input, textarea")?.focus();

/** The form of a draft that has a `base_rev`, for an item that last changed in revision `rev` and has `fields`. */
export function Editor({ op, path, draft, rev, fields, changed, children }) {
  const edit = useEdit();
  const send = () => Object.keys(changed).length && edit("PATCH", path, { ...changed, base_rev: draft.values.base_rev });
  return useCan()(op) && draft.begun && html`
    <div class="card" ref=${focusFirst}>
      <${Form} draft=${draft} send=${send} submit=${say("save")} onCancel=${draft.discard}>
        <${Overtaken} when=${rev > draft.values.base_rev} onKeep=${() => draft.change(rebased(draft.values, fields, rev))} />
        ${children}
      <//>
    </div>`;
}

/** The fields that differ from those that the draft began with, so that a save overwrites nothing else. */
export function changedFields({ began, ...values }) {
  const names = Object.keys(began).filter((name) => !isSame(values[name], began[name]));
  return Object.fromEntries(names.map((name) => [name, values[name]]));
}

export const editable = (fields, base_rev) => ({ ...fields, began: fields, base_rev });

/** A draft as if it had begun from the item's present `fields`. */
export const rebased = (values, fields, base_rev) => ({
  ...editable(fields, base_rev),
  ...mergeFields(values.began, values, fields),
});
