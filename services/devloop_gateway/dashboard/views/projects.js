import { all, post } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan } from "../lib/project.js";
import { proposeId } from "../lib/project_id.js";
import { go, here, link, route } from "../lib/route.js";
import { say } from "../lib/words.js";
import { Empty, Head, Loaded, pageOf, Pager, Tag } from "../parts/basics.js";
import { Field, Form } from "../parts/controls.js";
import { Dialog } from "../parts/dialog.js";
import { EngineField } from "../parts/engine.js";

function NewProject({ taken }) {
  const blank = { name: "", pid: "", spare: `p-${Date.now().toString(36)}`, language: "", engine: "", handoff: "manual" };
  const draft = useDraft("project", blank);
  const { name, language, engine, handoff, spare } = draft.values;
  const proposed = proposeId(name, taken, spare);
  const pid = draft.values.pid || proposed;
  const close = () => go(here({ new: null }), { replace: true });
  async function send() {
    // The id is fixed at the first attempt, so that a retry cannot make a second project.
    draft.change({ pid });
    await post("/projects", { pid, name, language: language || null, engine: engine || null, handoff });
    go(link(pid), { replace: true });
  }
  return html`
    <${Dialog} title=${say("new_project")} onClose=${close}>
      <${Form} draft=${draft} send=${send} submit=${say("create")} onCancel=${close}>
        <${Field} label=${say("name")} required ...${draft.bind("name")} />
        <${Field} label=${say("project_id")} hint=${say("project_id_hint")} placeholder=${proposed}
          ...${draft.bind("pid")} />
        <${Field} label=${say("document_language")} ...${draft.bind("language")}
          options=${[["", say("language_of_brief")], ["en", "English"], ["zh", "中文"]]} />
        <${EngineField} ...${draft.bind("engine")} />
        <${Field} label=${say("handoff")} ...${draft.bind("handoff")}
          options=${[["manual", say("handoff_manual")], ["auto", say("handoff_auto")]]} />
      <//>
    <//>`;
}

const Row = ({ project: one }) => html`
  <li class="row">
    <div class="grow">
      <a class="whole" href=${link(one.pid)}><b>${one.name}</b></a>
      <p class="soft">
        ${one.prd_rev ? say("prd_rev", { n: one.prd_rev }) : one.status !== "unreadable" && say("no_prd")}
        ${one.design_rev > 0 && ` · ${say("design_rev", { n: one.design_rev })}`}
      </p>
    </div>
    ${one.waiting > 0 && html`<span class="tag warn">${say("n_waiting", { n: one.waiting })}</span>`}
    ${one.status === "active" && one.prd_rev
      ? html`<${Tag} is=${one.design_status} group="design" />`
      : html`<${Tag} is=${one.status} />`}
  </li>`;

export function Projects() {
  const projects = useLoad("/projects", { read: (path) => all(path) });
  const allowed = useCan()("create_project");
  return html`
    <${Head} title=${say("projects")}>
      ${allowed && html`
        <button class="button primary" onClick=${() => go(here({ new: 1 }))}>+ ${say("new_project")}</button>`}
    <//>
    <${Loaded} from=${projects}>${(items) => items.length ? html`
      <ul class="rows">${pageOf(items).map((one) => html`<${Row} key=${one.pid} project=${one} />`)}</ul>
      <${Pager} total=${items.length} />` : html`<${Empty} text=${say(allowed ? "no_projects" : "no_projects_yet")} />`}
    <//>
    ${allowed && route.get().query.new && html`<${NewProject} taken=${projects.data?.map(({ pid }) => pid) ?? []} />`}`;
}
