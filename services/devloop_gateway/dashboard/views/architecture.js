import { all } from "../lib/api.js";
import { start } from "../lib/calls.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { link, withQuery } from "../lib/route.js";
import { say, term } from "../lib/words.js";
import { AdrActions, ForgeFailure } from "../parts/adr.js";
import { Bullets, Chips, Empty, Facts, Head, Id, Ids, Loaded, Outside, Section, Some, Tag } from "../parts/basics.js";
import { Act } from "../parts/controls.js";
import { Conventions, Entity } from "../parts/data_model.js";
import { Graph } from "../parts/graph.js";
import { AwaitsDraft, awaitsDraft } from "../parts/runs.js";

const Listed = ({ title, items, row, look = "", children }) =>
  items.length > 0 && html`
    <${Section} title=${say(title)}>
      ${children}
      <${Some} items=${items}>${(few) => html`<ul class="rows ${look}">${few.map(row)}</ul>`}<//>
    <//>`;

const mismatch = (one) => html`
  <li class="row">
    <${Id} id=${one.about} />
    <span class="grow">${say(`mismatch_${one.code}`, { names: one.names.join(", ") })}</span>
  </li>`;

const insight = (one) => html`
  <li class="row">
    <span class="kind"><${Tag} is=${one.kind} /></span>
    <span class="grow">${one.text}</span><${Ids} ids=${one.requirement_ids} />
  </li>`;

function Module({ module: one }) {
  const units = withQuery(link(useProject().pid, "units"), { module: one.name });
  return html`
    <li class="row">
      <a class="name" href=${units}>${one.name}</a>
      <div class="grow">
        <p>${one.responsibility}</p>
        <p class="line soft">
          ${one.stack && html`<span>${one.stack}</span>`}
          ${one.depends_on.length > 0 && html`
            <span class="line"><span>${say("depends_on")}</span><${Chips} names=${one.depends_on} /></span>`}
        </p>
      </div>
    </li>`;
}

function Adr({ adr, action }) {
  const { site } = useProject();
  const request = adr.pull_request;
  const due = adr.status === "proposed" && ["pending", "failed"].includes(action?.status);
  return html`
    <li class="row">
      <span class="key">${adr.id}</span>
      <details class="grow">
        <summary>${adr.title}</summary>
        <${Facts} rows=${{
          context: adr.context,
          decision: adr.decision,
          consequences: adr.consequences,
          alternatives: adr.alternatives.length && html`<${Bullets} items=${adr.alternatives} />`,
          requirements: adr.requirement_ids.length && html`<${Ids} ids=${adr.requirement_ids} />`,
          superseded_by: adr.superseded_by,
        }} />
        ${due && !action.error && html`<${AdrActions} adr=${adr.id} action=${action.id} />`}
      </details>
      ${request && html`
        <${Outside} href=${site(`actions/${adr.action_id}/pull-request`)}>
          #${request.number} ${term(request.state, "request")}
        <//>`}
      ${adr.status === "proposed" && ["approved", "failed"].includes(action?.status) &&
      html`<${Tag} is=${action.status} group="action" />`}
      <${Outside} href=${site(`sdd/adr/${adr.slug}.md`)}>ADR<//>
      <${Tag} is=${adr.status} />
      ${adr.status === "proposed" && action?.error && html`
        <div class="stack fields">
          <${ForgeFailure} action=${action} />
          ${due && html`<${AdrActions} adr=${adr.id} action=${action.id} />`}
        </div>`}
    </li>`;
}

export function Architecture() {
  const { api, pid, design_rev, design_status, overview } = useProject();
  const waits = overview.data?.runs.some((run) => run.agent === "architect" && awaitsDraft(run.result));
  const design = useLoad(design_rev && `${api}/architecture`);
  const actions = useLoad(design_rev && `${api}/actions`, { read: (path) => all(path) }).data ?? [];
  const actionOf = (adr) => actions.find((one) => one.id === adr.action_id);
  const can = useCan();
  const accept = { offered: "accept_handoff", held: "design_undisputed", failed: "resume" }[design_status];
  const note = design.data && `${say("design_of", design.data)} · ${term(design_status, "design")}`;
  return html`
    <${Head} title=${say("architecture")} note=${note}>
      ${design_rev > 0 && can("edit_module_map") && html`
        <a class="button" href=${link(pid, "architecture", "edit")}>${say("edit_map")}</a>`}
      ${accept && html`
        <${Act} op="accept_handoff" label=${say(accept)} tone="primary"
          send=${() => start("POST", `${api}/handoff/accept`)} />`}
    <//>
    ${waits && html`<div class="note warn"><${AwaitsDraft} /></div>`}
    ${!design_rev ? !waits && html`<${Empty} text=${say(design_status === "designing" ? "being_designed" : "no_design")} />` : html`
      <${Loaded} from=${design}>${({ modules, entities, conventions, adrs, insights, warnings }) => html`
        <${Listed} title="cross_validation" items=${warnings} row=${mismatch} look="wrong" />
        <${Listed} title="modules" items=${modules} row=${(one) => html`<${Module} key=${one.name} module=${one} />`}>
          <${Graph} />
        <//>
        <${Listed} title="data_model" items=${entities}
          row=${(entity) => html`<${Entity} key=${entity.name} entity=${entity} />`} />
        ${conventions && html`<${Section} title=${say("conventions")}><${Conventions} conventions=${conventions} /><//>`}
        <${Listed} title="adrs" items=${adrs}
          row=${(one) => html`<${Adr} key=${one.id} adr=${one} action=${actionOf(one)} />`} />
        <${Listed} title="insights" items=${insights} row=${insight} />`}
      <//>`}`;
}
