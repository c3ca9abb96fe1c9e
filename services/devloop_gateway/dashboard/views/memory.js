import { all, request } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { moment, say } from "../lib/words.js";
import { Empty, Head, Loaded, pageOf, Pager } from "../parts/basics.js";
import { Act } from "../parts/controls.js";

const row = (one) => html`
  <li class="row" key=${one.id}>
    <div class="grow">
      <p>${one.text}</p>
      <p class="soft">${[one.topic, one.projects.join(", "), moment(one.time)].join(" · ")}</p>
    </div>
    <${Act} op="forget" label=${say("forget")} confirm=${say("forget_warning", one)}
      send=${() => request("DELETE", `/memory/${encodeURIComponent(one.id)}`)} />
  </li>`;

export const Memory = () => html`
  <${Head} title=${say("memory")} note=${say("memory_note")} />
  <${Loaded} from=${useLoad("/memory", { read: (path) => all(path) })}>${(items) => items.length
    ? html`<ul class="rows">${pageOf(items).map(row)}</ul><${Pager} total=${items.length} />`
    : html`<${Empty} text=${say("no_memory")} />`}
  <//>`;
