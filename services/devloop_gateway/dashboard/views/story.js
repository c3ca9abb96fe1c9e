import { post, request } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { translate } from "../lib/translate.js";
import { say, term } from "../lib/words.js";
import { Bullets, Chips, Detail, Facts, Head, Ids, Loaded, Tag } from "../parts/basics.js";
import { Act, bindLines, Field, filled, Form, Picker } from "../parts/controls.js";
import { CostOf } from "../parts/cost.js";
import { changedFields, Confirm, editable, EditButton, Editor } from "../parts/editing.js";
import { STATUSES } from "./stories.js";

function Assign({ story, draft }) {
  const { api, design_rev } = useProject();
  const map = useLoad(`${api}/module-map`, { version: design_rev });
  return html`
    <div class="card"><${Loaded} from=${map}>${({ modules }) => {
      const names = modules.map((one) => one.name);
      const module_ids = draft.values.modules.filter((name) => names.includes(name));
      const send = () => request("PATCH", `${api}/stories/${story.id}/plan`, { module_ids });
      return html`
        <${Form} op="plan_story" draft=${draft} send=${send} submit=${say("save")} onCancel=${draft.discard}>
          <${Picker} label=${say("modules")} names=${names} chosen=${module_ids}
            onChange=${(modules) => draft.change({ modules })} />
        <//>`;
    }}<//></div>`;
}

function Shown({ story }) {
  const { api, pid, design_rev } = useProject();
  const can = useCan();
  const { id, title, actor, want, benefit } = story;
  const criteria = story.criteria.map((one) => one.text);
  const fields = { title, actor, want, benefit, criteria };
  const draft = useDraft(`story ${pid} ${id}`, editable(fields, story.rev));
  const plan = useDraft(`plan ${pid} ${id}`, { modules: story.module_ids });
  const changed = changedFields({ ...draft.values, criteria: filled(draft.values.criteria) });
  const at = STATUSES.indexOf(story.status);
  const move = (status, tone) => status && html`
    <${Act} op="move_story" label=${say("move_to", { status: term(status) })} tone=${tone}
      send=${() => post(`${api}/stories/${id}/transition`, { status })} />`;
  return html`
    <${Head} title=${title}>
      ${at >= 0 && html`
        ${(story.needs_review || ["derived", "inferred"].includes(story.basis)) && html`<${Confirm} id=${id} />`}
        ${design_rev > 0 && can("plan_story") && html`
          <button class="button" onClick=${() => plan.change({})}>${say("assign_modules")}</button>`}
        <${EditButton} op="edit_story" draft=${draft} />
        ${move(STATUSES[at - 1])} ${move(STATUSES[at + 1], "primary")}`}
    <//>
    <div class="stack">
      <p class="line">
        <span class="key">${id}</span><${Tag} is=${story.status} /><${Tag} is=${story.basis} />
        ${story.needs_review && html`<${Tag} is="needs_review" />`}
      </p>
      ${story.needs_review && html`<p class="note warn">${say("story_review_note")}</p>`}
      ${story.blockers.length > 0 && html`
        <div class="fault"><p><b>${say("blockers")}</b> ${translate(story.blockers.join(" "))}</p></div>`}
      <${Editor} op="edit_story" path="/stories/${id}" draft=${draft} rev=${story.rev} fields=${fields} changed=${changed}>
        ${["title", "actor", "want", "benefit"].map((name) => html`<${Field} label=${say(name)} ...${draft.bind(name)} />`)}
        <${Field} label=${say("criteria")} hint=${say("one_a_line")} rows="4" required ...${bindLines(draft, "criteria")} />
        ${changed.criteria
          ? html`<${CostOf} path="${api}/stories/${id}/cost" />`
          : html`<p class="soft">${say("story_edit_cost")}</p>`}
      <//>
      ${plan.begun && html`<${Assign} story=${story} draft=${plan} />`}
      <${Facts} rows=${{
        actor,
        want,
        benefit,
        criteria: html`<${Bullets} items=${criteria} />`,
        requirements: html`<${Ids} ids=${story.requirement_ids} />`,
        modules: story.module_ids.length && html`<${Chips} names=${story.module_ids} />`,
        definition_of_ready: html`<${Bullets} items=${story.definition_of_ready} />`,
        definition_of_done: html`<${Bullets} items=${story.definition_of_done} />`,
      }} />
    </div>`;
}

export const Story = ({ id }) => html`
  <${Detail} of="stories" id=${id}>${(one) => html`<${Shown} story=${one} />`}<//>`;
