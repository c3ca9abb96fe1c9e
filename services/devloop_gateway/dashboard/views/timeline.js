import { html } from "../lib/html.js";
import { route } from "../lib/route.js";
import { say } from "../lib/words.js";
import { Filter, Head, Loaded, pageOf, Pager } from "../parts/basics.js";
import { Entries, newestFirst, useTimeline } from "../parts/timeline.js";

export const Timeline = () => html`
  <${Head} title=${say("timeline")} />
  <${Filter} name="steps" choices=${[["", say("main_events")], ["1", say("every_step")]]} />
  <${Loaded} from=${useTimeline()}>${(all) => {
    const shown = newestFirst(all, route.get().query.steps);
    return html`<${Entries} entries=${pageOf(shown)} /><${Pager} total=${shown.length} />`;
  }}<//>`;
