// What surrounds every view: the menu, the top bar and the notices.
import { useCell } from "../lib/cell.js";
import { html, useEffect, useRef, useState } from "../lib/html.js";
import { online } from "../lib/live.js";
import { flipTheme, language } from "../lib/preferences.js";
import { useProject } from "../lib/project.js";
import { route } from "../lib/route.js";
import { session, signOut } from "../lib/session.js";
import { number, say, term } from "../lib/words.js";
import { Outside, Tag } from "../parts/basics.js";
import { NewRequirement } from "../parts/composer.js";
import { Act } from "../parts/controls.js";
import { Notices } from "../parts/notices.js";

let firstView = true;

export function Switches() {
  const [other, name] = language.get() === "zh" ? ["en", "English"] : ["zh", "中文"];
  return html`
    <div class="line">
      <button class="button plain" lang=${other} onClick=${() => language.set(other)}>${name}</button>
      <button class="button plain" onClick=${flipTheme}>${say("theme")}</button>
    </div>`;
}

function Sites({ project: { site, prd_rev, design_rev, repository } }) {
  const sites = [["prd", prd_rev, "prd"], ["sdd", design_rev, "sdd"], ["knowledge", repository, "code/site"]];
  const shown = sites.filter(([, exists]) => exists);
  return shown.length > 0 && html`
    <p class="group">${say("sites")}</p>
    ${shown.map(([name, , path]) => html`<${Outside} href=${site(`${path}/index.html`)}>${say(`site_${name}`)}<//>`)}`;
}

export function Frame({ menu, current, pid, children }) {
  const project = useProject();
  const [connected, { path }, { me }] = [useCell(online), route.get(), session.get()];
  const [open, setOpen] = useState(false);
  const main = useRef(null);
  const title = menu.find((one) => one.name === current)?.label;

  useEffect(() => {
    setOpen(false);
    if (!firstView && !document.querySelector("dialog[open]")) main.current.focus({ preventScroll: true });
    firstView = false;
    scrollTo(0, 0);
  }, [path]);
  useEffect(() => {
    const waiting = project?.waiting ? `(${project.waiting}) ` : "";
    document.title = waiting + [title && say(title), project?.name, "DevLoop"].filter(Boolean).join(" · ");
  });

  return html`
    <button class="skip" onClick=${() => main.current.focus()}>${say("skip")}</button>
    <header class="top">
      <button class="button opener" aria-expanded=${open} aria-controls="menu" onClick=${() => setOpen(!open)}>
        ${say("menu")}${project?.waiting > 0 && html`<span class="badge">${number(project.waiting)}</span>`}
      </button>
      <p class="crumbs">
        ${pid && html`<span class="above"><a href="#/">${say("projects")}</a><span aria-hidden="true">/</span></span>`}
        <b>${project?.name ?? pid ?? me.company_id}</b>
        ${project && project.status !== "active" && html`<${Tag} is=${project.status} />`}
      </p>
      ${project && html`<${NewRequirement} />`}
      <div class="offline" role="status">${!connected && html`<p>${say("offline")}</p>`}</div>
    </header>
    <aside id="menu" class=${open ? "open" : ""}>
      <a class="brand" href="#/"><img src="/dashboard/icon.svg" alt="" width="20" height="20" />DevLoop</a>
      <nav aria-label=${say("menu")}>
        ${menu.map((one) => html`
          <a href=${one.href} aria-current=${one.name === current ? "page" : null} onClick=${() => setOpen(false)}>
            ${say(one.label)}${one.count > 0 && html` <span class="badge">${number(one.count)}</span>`}
          </a>`)}
        ${project && html`<${Sites} project=${project} />`}
      </nav>
      <div class="own">
        ${me.token_id && html`
          <div class="line">
            <p class="grow"><b>${me.user}</b><br /><small>${term(me.role)}</small></p>
            <${Act} label=${say("sign_out")} tone="plain" send=${signOut} />
          </div>`}
        <${Switches} />
      </div>
    </aside>
    <main ref=${main} tabindex="-1">${children}</main>
    <${Notices} />`;
}
