// The module graph, which the server draws.
import { html, useLayoutEffect, useRef } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { language } from "../lib/preferences.js";
import { useProject } from "../lib/project.js";
import { say } from "../lib/words.js";
import { Loaded } from "./basics.js";

// The only markup that the page ever parses, and the only way to do so that its policy allows.
const drawing = window.trustedTypes?.createPolicy("drawing", { createHTML: (svg) => svg });

function Drawing({ svg }) {
  const { site } = useProject();
  const holder = useRef(null);
  useLayoutEffect(() => {
    const node = new DOMParser().parseFromString(drawing?.createHTML(svg) ?? svg, "text/html").querySelector("svg");
    for (const box of node.querySelectorAll("a")) {
      box.setAttribute("href", site(`sdd/${box.getAttribute("href")}`));
      box.setAttribute("target", "_blank");
    }
    holder.current.replaceChildren(node);
  }, [svg]);
  return html`<div ref=${holder} />`;
}

export function Graph() {
  const { api, design_rev } = useProject();
  return html`
    <${Loaded} from=${useLoad(`${api}/module-graph?language=${language.get()}`, { version: design_rev })}>
      ${({ svg, undrawn }) => html`
        <figure class="graph">
          <${Drawing} svg=${svg} />
          <figcaption class="soft">${say("graph_note")} ${undrawn > 0 && say("undrawn", { n: undrawn })}</figcaption>
        </figure>`}
    <//>`;
}
