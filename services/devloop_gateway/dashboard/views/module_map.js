// Edits the module map, one module open at a time, and saves it whole. Changes that others make meanwhile are merged in.
import { Problem } from "../lib/api.js";
import { start } from "../lib/calls.js";
import { useDraft } from "../lib/drafts.js";
import { html, useState } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { mergeRecords } from "../lib/merge.js";
import { useCan, useProject } from "../lib/project.js";
import { go, link } from "../lib/route.js";
import { say, term } from "../lib/words.js";
import { Chips, Empty, Head, Loaded } from "../parts/basics.js";
import { Field, Form, Overtaken, Picker } from "../parts/controls.js";

// While it is edited, a module is known by a key, so that its name can change under those that depend on it.
const opened = (modules) =>
  modules.map(({ name, responsibility, stack, depends_on }) => (
    { key: name, name, responsibility, stack, needs: depends_on }));

const namesOf = (keys, modules) => modules.filter((one) => keys.includes(one.key)).map((one) => one.name);

function saved(modules, began) {
  return modules.map(({ key, name, responsibility, stack, needs }) => {
    const isRenamed = key !== name && began.some((old) => old.key === key);
    return { name, responsibility, stack, depends_on: namesOf(needs, modules), replaces: isRenamed ? [key] : [] };
  });
}

function Fields({ module, modules, onChange }) {
  const change = (fields) => onChange(modules.map((one) => (one === module ? { ...one, ...fields } : one)));
  const bind = (name) => ({ value: module[name], onInput: (event) => change({ [name]: event.target.value }) });
  const others = modules.filter((one) => one !== module);
  const need = (names) => change({ needs: others.filter((one) => names.includes(one.name)).map((one) => one.key) });
  return html`
    <div class="card stack fields">
      <div class="sides">
        <${Field} label=${say("name")} required ...${bind("name")} />
        <${Field} label=${say("stack")} ...${bind("stack")} />
      </div>
      <${Field} label=${say("responsibility")} rows="2" ...${bind("responsibility")} />
      <${Picker} label=${say("depends_on")} names=${others.map((one) => one.name)} chosen=${namesOf(module.needs, others)}
        onChange=${need} />
      <p class="line">
        <button type="button" class="button" onClick=${() => onChange(others)}>${say("remove_module")}</button>
        <small>${say("remove_module_note")}</small>
      </p>
    </div>`;
}

function Editor({ map }) {
  const { api, pid } = useProject();
  const current = opened(map.modules);
  const fresh = { modules: current, began: current, base_version: map.version };
  const draft = useDraft(`module map ${pid}`, fresh);
  const [open, setOpen] = useState(null);
  const { modules, began, base_version } = draft.values;
  const keepMine = () => draft.change({ ...fresh, modules: mergeRecords(began, modules, current) });
  const leave = () => (draft.discard(), go(link(pid, "architecture")));
  async function send() {
    const unnamed = modules.find((one) => !one.name.trim());
    if (unnamed) {
      setOpen(unnamed.key);
      throw new Problem({ detail: say("module_unnamed"), remedy: say("module_unnamed_remedy") });
    }
    await start("PUT", `${api}/module-map`, { modules: saved(modules, began), base_version });
    leave();
  }
  function add() {
    const key = `new ${Date.now()}`;
    draft.change({ modules: [...modules, { key, name: "", responsibility: "", stack: "", needs: [] }] });
    setOpen(key);
  }
  return html`
    <${Form} send=${send} submit=${say("save")} onCancel=${leave}>
      <ul class="rows">
        ${modules.map((one) => html`
          <li class="row" key=${one.key}>
            <button type="button" class="name" aria-expanded=${open === one.key}
              onClick=${() => setOpen(open === one.key ? null : one.key)}>
              ${one.name || say("unnamed")}
            </button>
            <span class="grow soft clip">${one.responsibility}</span>
            <${Chips} names=${namesOf(one.needs, modules)} />
            ${open === one.key && html`
              <${Fields} module=${one} modules=${modules} onChange=${(modules) => draft.change({ modules })} />`}
          </li>`)}
      </ul>
      <p><button type="button" class="button" onClick=${add}>+ ${say("add_module")}</button></p>
      <${Overtaken} when=${map.version > base_version} onKeep=${keepMine} />
    <//>`;
}

export function ModuleMap() {
  const { api, design_rev } = useProject();
  const map = useLoad(design_rev && `${api}/module-map`, { version: design_rev });
  const allowed = useCan()("edit_module_map");
  return html`
    <${Head} title=${say("edit_map")} note=${say("edit_map_note")} />
    ${design_rev && allowed
      ? html`<${Loaded} from=${map}>${(one) => html`<${Editor} map=${one} />`}<//>`
      : html`<${Empty} text=${design_rev ? say("needs_role", { role: term("maintainer") }) : say("no_design")} />`}`;
}
