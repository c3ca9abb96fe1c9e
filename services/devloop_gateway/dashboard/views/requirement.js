import { all } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useProject } from "../lib/project.js";
import { link } from "../lib/route.js";
import { moment, say, who } from "../lib/words.js";
import { Detail, Facts, Head, Ids, Loaded, Section, Some } from "../parts/basics.js";
import { Act, Field } from "../parts/controls.js";
import { CostOf } from "../parts/cost.js";
import { Definition } from "../parts/data_model.js";
import { changedFields, Confirm, editable, EditButton, Editor, useEdit } from "../parts/editing.js";
import { PendingEdits } from "../parts/pending_edits.js";
import { Linked } from "../parts/records.js";
import { Against } from "../parts/wording.js";
import { KINDS, Marks } from "./requirements.js";

const PRIORITIES = ["unset", "must", "should", "could"];

function History({ id, rev }) {
  const { api, pid } = useProject();
  const history = useLoad(`${api}/requirements/${id}/history`, { version: rev, read: (path) => all(path) });
  const row = ([one, before]) => html`
    <li class="row">
      <a class="key" href="${link(pid, "revisions")}?to=${one.rev}">${say("rev", { n: one.rev })}</a>
      <div class="grow">
        <p><${Against} text=${one.text} other=${(before ?? one).text} mark="ins" /></p>
        <p class="soft">${[who(one.origin), moment(one.ts), one.decision].filter(Boolean).join(" · ")}</p>
      </div>
      <${Marks} requirement=${one} />
    </li>`;
  return html`
    <${Loaded} from=${history}>${(versions) => html`
      <${Some} items=${versions.map((one, at) => [one, versions[at - 1]]).reverse()}>
        ${(few) => html`<ol class="rows">${few.map(row)}</ol>`}
      <//>`}
    <//>`;
}

function Shown({ requirement: one }) {
  const { api, pid } = useProject();
  const edit = useEdit();
  const path = `/requirements/${one.id}`;
  const { text, kind, priority } = one;
  const draft = useDraft(`edit ${pid} ${one.id}`, editable({ text, kind, priority }, one.rev));
  const changed = changedFields(draft.values);
  const cost = (action) => html`<${CostOf} path="${api}${path}/cost?action=${action}" />`;
  const onlyLabels = Object.keys(changed).length > 0 && !("text" in changed);
  return html`
    <${Head} title=${one.id}>
      ${one.status === "active" && html`
        ${one.inferred && html`<${Confirm} id=${one.id} />`}
        <${Act} op="remove_requirement" label=${say("retire")} send=${() => edit("DELETE", path, { base_rev: one.rev })}
          confirm=${html`<p>${say("retire_warning", { id: one.id })}</p>${cost("remove")}`} />
        <${EditButton} op="edit_requirement" draft=${draft} />`}
    <//>
    <div class="stack">
      <p class="statement ${one.status === "removed" ? "struck" : ""}">${one.text}</p>
      <${Definition} text=${one.definition} />
      <p class="line">${one.own_id && html`<span class="key">${one.own_id}</span>`}<${Marks} requirement=${one} /></p>
      <${PendingEdits} requirement=${one} />
      ${one.advice.map((advice) => html`<p class="note warn">${say(`advice_${advice.weakness}`, advice)}</p>`)}
      <${Editor} op="edit_requirement" path=${path} draft=${draft} rev=${one.rev} fields=${{ text, kind, priority }}
        changed=${changed}>
        <${Field} label=${say("text")} rows="3" required ...${draft.bind("text")} />
        <div class="sides">
          <${Field} label=${say("kind")} options=${KINDS} ...${draft.bind("kind")} />
          <${Field} label=${say("priority")} options=${PRIORITIES} ...${draft.bind("priority")} />
        </div>
        ${onlyLabels && changed.kind && changed.kind !== "out_of_scope" && html`<p class="soft">${say("kind_cost")}</p>`}
        ${changed.kind === "out_of_scope" ? cost("remove") : (!onlyLabels || changed.kind) && cost("change")}
      <//>
      <${Facts} rows=${{
        source: one.source.quote && `“${one.source.quote}” — ${who(one.source.origin)}`,
        superseded_by: one.superseded_by.length && html`<${Ids} ids=${one.superseded_by} />`,
      }} />
    </div>
    <${Linked} view="stories" to=${one.id} />
    <${Linked} view="units" to=${one.id} />
    <${Section} title=${say("history")}><${History} id=${one.id} rev=${one.rev} /><//>`;
}

export const Requirement = ({ id }) => html`
  <${Detail} of="requirements" id=${id}>${(one) => html`<${Shown} requirement=${one} />`}<//>`;
