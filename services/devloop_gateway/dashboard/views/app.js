// Picks the view that the address names.
import { useCell } from "../lib/cell.js";
import { html, useEffect } from "../lib/html.js";
import { follow } from "../lib/live.js";
import { useLoad } from "../lib/load.js";
import { language } from "../lib/preferences.js";
import { ProjectContext, withPaths } from "../lib/project.js";
import { link, route } from "../lib/route.js";
import { session } from "../lib/session.js";
import { say } from "../lib/words.js";
import { Empty, Head, Loaded } from "../parts/basics.js";
import { Architecture } from "./architecture.js";
import { Change, Changes } from "./changes.js";
import { Frame } from "./frame.js";
import { CompanyInbox, Inbox } from "./inbox.js";
import { Memory } from "./memory.js";
import { ModuleMap } from "./module_map.js";
import { Overview } from "./overview.js";
import { Projects } from "./projects.js";
import { Requirement } from "./requirement.js";
import { Requirements } from "./requirements.js";
import { Revisions } from "./revisions.js";
import { Settings } from "./settings.js";
import { SignIn } from "./sign_in.js";
import { Statements } from "./statements.js";
import { Stories } from "./stories.js";
import { Story } from "./story.js";
import { Timeline } from "./timeline.js";
import { Unit } from "./unit.js";
import { Units } from "./units.js";

// By the address's part: the view, and that of one of its items.
const COMPANY = new Map([["", [Projects]], ["inbox", [CompanyInbox]], ["memory", [Memory]]]);
const PROJECT = new Map([
  ["", [Overview]],
  ["inbox", [Inbox]],
  ["statements", [Statements]],
  ["requirements", [Requirements, Requirement]],
  ["stories", [Stories, Story]],
  ["revisions", [Revisions]],
  ["architecture", [Architecture, ModuleMap]],
  ["units", [Units, Unit]],
  ["changes", [Changes, Change]],
  ["timeline", [Timeline]],
  ["settings", [Settings]],
]);

const Lost = () => html`
  <${Head} title=${say("not_found")} />
  <${Empty} text=${say("not_found_note")}><a href="#/">${say("projects")}</a><//>`;

const menuOf = (views, address, home, waiting) =>
  [...views.keys()].map((name) => ({ name, label: name || home, href: address(name), count: name === "inbox" && waiting }));

function viewOf(views, [name = "", id, ...beyond]) {
  const View = (!beyond.length && views.get(name)?.[id ? 1 : 0]) || Lost;
  return html`<${View} key=${`${name}/${id}`} id=${id} />`;
}

function Company({ parts }) {
  useEffect(() => follow(), []);
  const menu = menuOf(COMPANY, (name) => `#/${name}`, "projects");
  return html`<${Frame} menu=${menu} current=${parts[0] ?? ""}>${viewOf(COMPANY, parts)}<//>`;
}

function Project({ pid, parts }) {
  useEffect(() => follow(pid), []);
  const [record, overview] = [useLoad(`/projects/${pid}`), useLoad(`/projects/${pid}/overview`)];
  const project = record.data && { ...withPaths(record.data), overview, repository: overview.data?.repository };
  const menu = menuOf(PROJECT, (name) => (name ? link(pid, name) : link(pid)), "overview", project?.waiting);
  return html`
    <${ProjectContext.Provider} value=${project}>
      <${Frame} menu=${menu} current=${parts[0] ?? ""} pid=${pid}>
        ${!project && record.problem && html`<${Head} title=${pid} />`}
        <${Loaded} from=${record}>${() => viewOf(PROJECT, parts)}<//>
      <//>
    <//>`;
}

export function App() {
  useCell(language);
  const [{ me, problem, ended }, { parts }] = [useCell(session), useCell(route)];
  if (!me) return problem && html`<${SignIn} problem=${problem} ended=${ended} />`;
  // The parts go into the API's paths, so each must be an id.
  if (!parts.every((part) => /^[\w-]+$/.test(part))) return html`<${Company} parts=${["?"]} />`;
  const [first, pid, ...rest] = parts;
  return first === "p" && pid
    ? html`<${Project} key=${pid} pid=${pid} parts=${rest} />`
    : html`<${Company} parts=${parts} />`;
}
