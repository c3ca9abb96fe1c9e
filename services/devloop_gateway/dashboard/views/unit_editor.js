// Edits a unit's place in the design and the parts of its contract that do not come from the PRD.
import { start } from "../lib/calls.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { say } from "../lib/words.js";
import { bindLines, Field, filled, Form, Overtaken } from "../parts/controls.js";
import { changedFields, editable, focusFirst, rebased } from "../parts/editing.js";

const CONTRACT_FIELDS = ["goal", "interfaces", "data", "checks", "notes"];

function fieldsOf({ title, module, depends_on, contract: { goal, interfaces, data, checks, notes } }) {
  return { title, module, depends_on, goal, interfaces, data, checks, notes };
}

export function useUnitDraft(unit) {
  const { pid } = useProject();
  const fresh = { ...editable(fieldsOf(unit), unit.edited_in), contract_hash: unit.contract_hash };
  return useDraft(`edit ${pid} ${unit.id}`, fresh);
}

/** Without the lines and rows that were left empty. */
function tidied(values) {
  const entities = values.data.map((entity) => ({ ...entity, fields: filled(entity.fields) }));
  return {
    ...values,
    depends_on: filled(values.depends_on).map((id) => id.toUpperCase()),
    checks: filled(values.checks),
    interfaces: values.interfaces.filter(({ signature, purpose }) => signature.trim() || purpose.trim()),
    data: entities.filter(({ name, fields }) => name.trim() || fields.length),
  };
}

/** A list of records. `children(row, change)` draws the fields of one. */
function Rows({ draft, name, blank, children }) {
  const rows = draft.values[name];
  const set = (changed) => draft.change({ [name]: changed });
  const drawRow = (row, place) => html`
    <div class="entry">
      <div class="sides grow">${children(row, (fields) => set(rows.with(place, { ...row, ...fields })))}</div>
      <button type="button" class="button" onClick=${() => set(rows.toSpliced(place, 1))}>${say("remove")}</button>
    </div>`;
  return html`
    <fieldset>
      <legend>${say(name)}</legend>
      ${rows.map(drawRow)}
      <button type="button" class="more" onClick=${() => set([...rows, blank])}>+ ${say(`add_${name}`)}</button>
    </fieldset>`;
}

const interfaceFields = ({ signature, purpose }, change) => html`
  <${Field} label=${say("signature")} value=${signature} onInput=${({ target }) => change({ signature: target.value })} />
  <${Field} label=${say("purpose")} value=${purpose} onInput=${({ target }) => change({ purpose: target.value })} />`;

const entityFields = ({ name, fields }, change) => html`
  <${Field} label=${say("name")} value=${name} onInput=${({ target }) => change({ name: target.value })} />
  <${Field} label=${say("entity_fields")} hint=${say("one_a_line")} rows="2" value=${fields.join("\n")}
    onInput=${({ target }) => change({ fields: target.value.split("\n") })} />`;

function Consequence({ unit, changed }) {
  if (!CONTRACT_FIELDS.some((name) => name in changed)) return html`<p class="soft">${say("unit_edit_free")}</p>`;
  if (!["passed", "running"].includes(unit.status)) return html`<p class="soft">${say("unit_edit_approval")}</p>`;
  return html`<p class="note warn">${say(`unit_edit_${unit.status}`)} ${say("unit_edit_approval")}</p>`;
}

export function UnitEditor({ unit, draft }) {
  const { api, design_rev } = useProject();
  const modules = useLoad(draft.begun && `${api}/module-map`, { version: design_rev }).data?.modules;
  if (!useCan()("edit_unit") || !draft.begun) return null;

  const { contract_hash, base_rev } = draft.values;
  const changed = changedFields(tidied(draft.values));
  const names = modules?.map(({ name }) => name) ?? [draft.values.module];
  const overtaken = unit.contract_hash !== contract_hash || unit.edited_in > base_rev;
  function keepMine() {
    draft.change({ ...rebased(draft.values, fieldsOf(unit), unit.edited_in), contract_hash: unit.contract_hash });
  }
  async function send() {
    if (Object.keys(changed).length) await start("PATCH", `${api}/units/${unit.id}`, { ...changed, contract_hash, base_rev });
  }
  return html`
    <div class="card" ref=${focusFirst}>
      <${Form} draft=${draft} send=${send} submit=${say("save")} onCancel=${draft.discard}>
        <${Field} label=${say("title")} required ...${draft.bind("title")} />
        <div class="sides">
          <${Field} label=${say("module")} options=${names.map((name) => [name, name])} ...${draft.bind("module")} />
          <${Field} label=${say("depends_on")} hint=${say("unit_ids_hint")} value=${draft.values.depends_on.join(" ")}
            onInput=${({ target }) => draft.change({ depends_on: target.value.split(/[\s,，、]/) })} />
        </div>
        <${Field} label=${say("goal")} rows="2" required ...${draft.bind("goal")} />
        <${Rows} draft=${draft} name="interfaces" blank=${{ signature: "", purpose: "" }}>${interfaceFields}<//>
        <${Rows} draft=${draft} name="data" blank=${{ name: "", fields: [] }}>${entityFields}<//>
        <${Field} label=${say("checks")} hint=${say("checks_hint")} rows="3" ...${bindLines(draft, "checks")} />
        <${Field} label=${say("notes")} rows="2" ...${draft.bind("notes")} />
        <${Consequence} unit=${unit} changed=${changed} />
        <${Overtaken} when=${overtaken} onKeep=${keepMine} />
      <//>
    </div>`;
}
