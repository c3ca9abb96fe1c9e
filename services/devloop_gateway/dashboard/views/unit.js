import { post } from "../lib/api.js";
import { start } from "../lib/calls.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { link, withQuery } from "../lib/route.js";
import { say } from "../lib/words.js";
import { bullets, Detail, Facts, Head, Id, Ids, Section, Tag } from "../parts/basics.js";
import { Act } from "../parts/controls.js";
import { Definition, Entity } from "../parts/data_model.js";
import { EditButton } from "../parts/editing.js";
import { hasRedo, isFlagged, UnitMarks, Wait } from "../parts/unit_state.js";
import { UnitEditor, useUnitDraft } from "./unit_editor.js";

const ids = (items) => items.length && html`<${Ids} ids=${items} />`;
const output = (text) => text && html`<pre tabindex="0">${text}</pre>`;

const held = ({ id, text, definition }) => html`<${Id} id=${id} /> ${text}<${Definition} text=${definition} />`;

function Obeyed({ id }) {
  const { api, prd_rev } = useProject();
  const requirement = useLoad(`${api}/requirements/${id}`, { version: prd_rev }).data ?? { id };
  return requirement.status === "removed" ? html`<${Id} id=${id} /> <${Tag} is="removed" />` : held(requirement);
}

function Contract({ unit: { contract, obeys } }) {
  const { api, design_rev } = useProject();
  const names = contract.data.filter(({ fields }) => !fields.length).map(({ name }) => name);
  const model = useLoad(names.length && `${api}/architecture`, { version: design_rev }).data?.entities ?? [];
  const entities = model.filter(({ name }) => names.includes(name));
  const others = contract.data.filter(({ name, fields }) => fields.length || !entities.some((entity) => entity.name === name));
  return html`
    <${Section} title=${say("contract")}>
      <${Facts} rows=${{
        goal: contract.goal,
        requirements: bullets(contract.requirements.map(held)),
        criteria: bullets(contract.acceptance_criteria),
        interfaces: bullets(contract.interfaces.map(({ signature, purpose }) => html`<code>${signature}</code> ${purpose}`)),
        data: bullets(others.map(({ name, fields }) => html`<b>${name}</b> ${fields.join(", ")}`)),
        checks: bullets(contract.checks),
        notes: contract.notes,
        obeys: bullets(obeys.map((id) => html`<${Obeyed} key=${id} id=${id} />`)),
      }} />
    <//>
    ${entities.length > 0 && html`
      <${Section} title=${say("unit_entities")}>
        <ul class="rows">${entities.map((entity) => html`<${Entity} key=${entity.name} entity=${entity} />`)}</ul>
      <//>`}`;
}

function Shown({ unit }) {
  const { api, pid } = useProject();
  const { id, status, redo, evidence } = unit;
  const draft = useUnitDraft(unit);
  const confirmEdit = () => start("POST", `${api}/units/${id}/confirm`, { contract_hash: unit.contract_hash });
  const act = (name, confirm) => html`
    <${Act} key=${name} op="${name}_unit" label=${say(`${name}_unit`)} confirm=${confirm}
      send=${() => post(`${api}/units/${id}/${name}`)} />`;
  return html`
    <${Head} title=${unit.title}>
      ${["pending", "running"].includes(status) && act("cancel", say("cancel_unit_warning"))}
      ${["failed", "blocked", "passed"].includes(status) && act("retry", status === "passed" && say("retry_warning"))}
      <${EditButton} op="edit_unit" draft=${draft} />
      ${unit.needs_review && html`<${Act} op="confirm_unit" label=${say("confirm")} tone="primary" send=${confirmEdit} />`}
      ${status === "blocked" && html`<a class="button primary" href=${link(pid, "inbox")}>${say("answer")}</a>`}
    <//>
    <div class="stack">
      <p class="line">
        <span class="key">${id}</span><${Tag} is=${status} /><${UnitMarks} unit=${unit} />
      </p>
      <${Wait} unit=${unit} />
      ${isFlagged(unit) && html`<p class="note warn">${say("flagged_note")}</p>`}
      ${unit.needs_review && html`<p class="note warn">${say("unit_review_note")}</p>`}
      <${UnitEditor} unit=${unit} draft=${draft} />
      <${Facts} rows=${{
        module: html`<a href=${withQuery(link(pid, "units"), { module: unit.module })}>${unit.module}</a>`,
        depends_on: ids(unit.depends_on),
        flagged_by: ids(unit.flagged_by),
        takes_out: unit.removes,
        executor: unit.executor,
        last_report: output(unit.detail),
      }} />
    </div>
    ${hasRedo(unit) && html`
      <${Section} title=${say("what_to_redo")}>
        <${Facts} rows=${{
          redo_added: bullets(redo.added.map((one) => html`<ins>${one}</ins>`)),
          redo_dropped: bullets(redo.dropped.map((one) => html`<del>${one}</del>`)),
        }} />
      <//>`}
    <${Contract} unit=${unit} />
    ${evidence && html`
      <${Section} title=${say("evidence")}>
        <${Facts} rows=${{
          branch: evidence.branch && html`<code>${evidence.branch}</code>`,
          commit: evidence.commit && html`<code>${evidence.commit}</code>`,
          attempts: evidence.attempts,
          output: output(evidence.output),
        }} />
      <//>`}`;
}

export const Unit = ({ id }) => html`
  <${Detail} of="units" id=${id} query=${{ waits: true }}>${(one) => html`<${Shown} unit=${one} />`}<//>`;
