import { html } from "../lib/html.js";
import { useProject } from "../lib/project.js";
import { route } from "../lib/route.js";
import { say, term } from "../lib/words.js";
import { Empty, Filter, Head, Loaded } from "../parts/basics.js";
import { Records, totalOf } from "../parts/records.js";

export const STATUSES = ["draft", "ready", "in_progress", "done"];

export function Stories() {
  const { status } = route.get().query;
  return html`
    <${Head} title=${say("stories")} />
    <${Loaded} from=${useProject().overview}>${({ stories }) => totalOf(stories) ? html`
      <${Filter} name="status"
        choices=${[["", say("all"), totalOf(stories)], ...STATUSES.map((one) => [one, term(one), stories[one] ?? 0])]} />
      <${Records} view="stories" total=${status ? stories[status] : totalOf(stories)} />` : html`
      <${Empty} text=${say("no_stories")} />`}
    <//>`;
}
