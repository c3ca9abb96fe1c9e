import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { here, link } from "../lib/route.js";
import { number, say, spent, term } from "../lib/words.js";
import { ForgeFailure } from "../parts/adr.js";
import { Empty, Head, Loaded, PAGE, Section } from "../parts/basics.js";
import { totalOf } from "../parts/records.js";
import { isMetered, Run } from "../parts/runs.js";
import { Entries, newestFirst, useTimeline } from "../parts/timeline.js";
import { urgentFirst, Waits } from "./inbox.js";

const FEW = 4;

function Totals({ overview }) {
  const { api, pid, prd_rev, design_rev, design_status } = useProject();
  const units = useLoad(`${api}/queue`).data?.units;
  const passed = units ? `${number(units.passed ?? 0)} / ${number(totalOf(units))}` : "–";
  const total = (view, figure, note) => html`
    <a class="card total" href=${link(pid, view)}><span>${say(view)}</span><b>${figure}</b><small>${note}</small></a>`;
  return html`
    <div class="totals">
      ${total("requirements", number(overview.requirements), say("prd_rev", { n: prd_rev }))}
      ${total("stories", number(totalOf(overview.stories)), say("n_done", { n: overview.stories.done ?? 0 }))}
      ${total("architecture", design_rev ? say("rev", { n: design_rev }) : "–", term(design_status, "design"))}
      ${total("units", design_rev ? passed : "–", say("units_passed"))}
    </div>`;
}

function Waiting() {
  const { api, pid, waiting } = useProject();
  const aside = html`<a href=${link(pid, "inbox")}>${say("open_inbox", { n: waiting })}</a>`;
  return html`
    <${Section} title=${say("waits_for_you")} aside=${aside}>
      <${Loaded} from=${useLoad(`${api}/inbox?limit=${PAGE}`)}>
        ${({ items }) => html`<${Waits} items=${urgentFirst(items).slice(0, FEW)} />`}
      <//>
    <//>`;
}

function Recent() {
  const aside = html`<a href=${link(useProject().pid, "timeline")}>${say("timeline")}</a>`;
  return html`
    <${Section} title=${say("recently")} aside=${aside}>
      <${Loaded} from=${useTimeline()}>${(all) => html`<${Entries} entries=${newestFirst(all).slice(0, FEW)} />`}<//>
    <//>`;
}

export function Overview() {
  const project = useProject();
  const allowed = useCan()("send_requirement");
  return html`
    <${Head} title=${say("overview")} note=${project.closed && say(`closed_${project.status}`)} />
    <${Loaded} from=${project.overview}>${(overview) => !overview.runs.length ? html`
      <${Empty} text=${say("no_brief_note")}>
        ${allowed && html`<a class="button" href=${here({ new: 1 })}>${say("write_brief")}</a>`}
      <//>` : html`
      ${overview.retrying.map((action) => html`<${ForgeFailure} action=${action} />`)}
      ${project.prd_rev > 0 && html`<${Totals} overview=${overview} />`}
      ${project.waiting > 0 && html`<${Waiting} />`}
      <${Section} title=${say("agents")}
        aside=${isMetered(project.engine, overview.usage) &&
        html`<span class="soft">${say("in_all", { what: spent(overview.usage) })}</span>`}>
        <div class="stack">${overview.runs.map((run) => html`<${Run} key=${run.call_id} run=${run} />`)}</div>
        ${overview.unshown > 0 && html`<p class="soft">${say("n_queued", { n: overview.unshown })}</p>`}
      <//>
      <${Recent} />`}
    <//>`;
}
