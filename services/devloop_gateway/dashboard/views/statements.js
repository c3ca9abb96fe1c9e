// What people have sent, statement by statement. Choices gather here, and are sent together as one run.
import { all } from "../lib/api.js";
import { finish } from "../lib/calls.js";
import { useCell } from "../lib/cell.js";
import { discard, drafts, keep } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { useLoad } from "../lib/load.js";
import { useCan, useProject } from "../lib/project.js";
import { link, route } from "../lib/route.js";
import { say, term } from "../lib/words.js";
import { Empty, Filter, Head, Ids, Loaded, pageOf, Pager } from "../parts/basics.js";
import { Act } from "../parts/controls.js";
import { announce } from "../parts/notices.js";
import { announceResult } from "../parts/runs.js";
import { Search, useMatching } from "../parts/search.js";

const ROLES = ["requirement", "exclusion", "question", "context"];

const shelf = (statement) => (statement.sure ? statement.role : "unsure");

function focusBeside(row, step) {
  const other = step > 0 ? row.nextElementSibling : row.previousElementSibling;
  other?.focus();
  other?.scrollIntoView({ block: "nearest" });
}

function Row({ statement, chosen, choose, first }) {
  const { id, role, sure, under } = statement;
  const held = statement.became === "disputed";
  const open = useCan()("sort_statements") && !held;
  const pressed = chosen ?? (sure ? role : null);

  function onKeyDown({ key, target, currentTarget: row, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return false;
    const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
    const picked = key === "Enter" && target === row ? chosen ?? role : ROLES.find((name) => name[0] === key) ?? ROLES[key - 1];
    if (step) focusBeside(row, step);
    else if (open && picked) choose(statement, picked), focusBeside(row, 1);
    else if (open && key === "Backspace") choose(statement, null);
    else return false;
    return true;
  }

  return html`
    <li class="row said ${chosen ? "chosen" : ""}" tabindex=${first ? 0 : -1} onKeyDown=${(event) => onKeyDown(event) && event.preventDefault()}>
      <div class="grow">
        <p id="text-${id}">${statement.text}</p>
        <p class="line soft">
          <span class="key">${id}</span>
          ${statement.requirement_ids.length > 0 && html`<${Ids} ids=${statement.requirement_ids} />`}
          ${(held || statement.became === "declined") && html`<span class="tag warn">${term(statement.became, "became")}</span>`}
          ${under.length > 0 && html`<span class="clip">${under.join(" › ")}</span>`}
        </p>
      </div>
      ${open ? html`
        <div class="roles" role="group" aria-labelledby="text-${id}">
          ${ROLES.map((name) => html`
            <button type="button" tabindex="-1" class=${!sure && name === role ? "guess" : ""} aria-pressed=${name === pressed}
              onClick=${() => choose(statement, name === chosen ? null : name)}>
              ${term(name, "sort")}${!sure && name === role && !chosen && "?"}
            </button>`)}
        </div>` : html`<span class="tag">${term(role, "sort")}${!sure && "?"}</span>`}
    </li>`;
}

function Sorting({ items }) {
  const { api, pid } = useProject();
  const key = `sorting ${api}`;
  const kept = useCell(drafts)[key] ?? {};
  // Someone else may have sorted one meanwhile, or a conflict may hold it.
  const changes = (statement, role) => role && statement.became !== "disputed" && !(statement.sure && role === statement.role);
  const chosen = new Map(items.filter((statement) => changes(statement, kept[statement.id])).map(({ id }) => [id, kept[id]]));
  const choose = (statement, role) => keep(key, { ...drafts.get()[key], [statement.id]: changes(statement, role) ? role : undefined });
  const unsure = items.filter((statement) => !statement.sure);
  const guessed = unsure.filter(({ id }) => !chosen.has(id)).map(({ id, role }) => [id, role]);

  const send = (pairs) => async () => {
    const result = await finish("POST", `${api}/statements`, { changes: pairs.map(([id, role]) => ({ id, role })) });
    discard(key);
    if (result.intervention) announce(say("sorting_waits"), link(pid, "inbox"));
    else announceResult(pid, result);
  };

  const found = useMatching(items);
  const of = (name) => found.filter((statement) => name === "all" || shelf(statement) === name);
  const shelves = [...(unsure.length ? ["unsure"] : []), "all", ...ROLES];
  const asked = route.get().query.role;
  const shown = of(shelves.includes(asked) ? asked : shelves[0]);
  const choices = shelves.map((name, at) => [at ? name : "", name === "all" ? say("all") : term(name, "sort"), of(name).length]);
  const maySort = useCan()("sort_statements");
  return html`
    <${Filter} name="role" choices=${choices} />
    ${maySort && shown.length > 0 && html`<p class="soft keys">${say("sorting_keys")}</p>`}
    <ul class="rows">
      ${pageOf(shown).map((statement, at) => html`
        <${Row} key=${statement.id} statement=${statement} chosen=${chosen.get(statement.id)} choose=${choose} first=${!at} />`)}
    </ul>
    ${!shown.length && html`<${Empty} text=${say(items.length ? "nothing_matches" : "no_statements")} />`}
    <${Pager} total=${shown.length} />
    ${maySort && chosen.size + guessed.length > 0 && html`
      <div class="actions pending">
        <span class="soft grow" role="status">${chosen.size > 0 && say("n_chosen", { n: chosen.size })}</span>
        ${chosen.size > 0 && html`
          <button type="button" class="button plain" onClick=${() => discard(key)}>${say("clear_choices")}</button>`}
        ${guessed.length > 0 && html`
          <${Act} label=${say(chosen.size ? "save_and_accept" : "accept_guesses", { n: guessed.length })}
            send=${send([...chosen, ...guessed])} />`}
        ${chosen.size > 0 && html`<${Act} label=${say("save")} tone="primary" send=${send([...chosen])} />`}
      </div>`}`;
}

export function Statements() {
  const { api, prd_rev } = useProject();
  const list = useLoad(`${api}/statements`, { version: prd_rev, read: (path) => all(path) });
  return html`
    <${Head} title=${say("statements")} note=${say("statements_note")}><${Search} label="search_statements" /><//>
    <${Loaded} from=${list}>${(items) => html`<${Sorting} items=${items} />`}<//>`;
}
