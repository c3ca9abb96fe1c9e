// A page holds every section that was ever published on it. An item's later record comes after its earlier one.
const sections = all("section[data-group]", article);
const publishedIds = new Set(all("[id]", article).map((node) => node.id));
const listOf = (section) => section.querySelector("[data-items]");

/** Leaves each item's last record, in the place of its first, in one section a group. */
function showCurrent() {
  const homes = new Map();
  const shown = new Map();
  for (const section of sections) {
    const group = section.dataset.group;
    if (!homes.has(group)) homes.set(group, section);
    for (const item of all("[data-item]", section)) {
      const earlier = shown.get(item.dataset.item);
      if (earlier?.closest("section") === homes.get(group)) earlier.before(item);
      else if (section !== homes.get(group)) listOf(homes.get(group)).append(item);
      earlier?.remove();
      item.id = item.dataset.item;
      shown.set(item.dataset.item, item);
    }
  }
  const filled = sections.filter((section) => section.querySelector("[data-item]") && section.dataset.group !== "lapsed");
  const hasContent = filled.some((section) => !["empty", "questions"].includes(section.dataset.group));
  const kept = filled.filter((section) => !(hasContent && section.dataset.group === "empty"));
  const mark = make("span");
  sections[0]?.before(mark);
  sections.forEach((section) => section.remove());
  mark.replaceWith(...kept.sort((one, other) => one.dataset.order - other.dataset.order));
}

function showHistory(only) {
  document.body.classList.add("history");
  all("[data-takes]").forEach((panel) => panel.closest(".tabs")?.remove());
  const shown = new Map();
  for (const item of all("[data-item]", article)) {
    const earlier = shown.get(item.dataset.item);
    const label = say.replaced.replace("{rev}", item.closest("section").dataset.rev);
    earlier?.classList.add("superseded");
    (earlier?.querySelector("p.meta, h4, td:not(.tight)") ?? earlier)?.append(" ", make("a", { class: "tag", href: `${withHistory("")}#${item.id}` }, label));
    shown.set(item.dataset.item, item);
  }
  for (const section of sections) section.hidden = Boolean(only) && section.dataset.rev !== only;
  const revs = [...new Set(sections.map((section) => section.dataset.rev))];
  const links = revs.map((rev) => make("a", { href: withHistory(rev === only ? "" : rev), "aria-current": rev === only && "true" }, rev));
  sections[0]?.before(make("div", { class: "notice" }, make("p", {}, say.history_note), make("p", { class: "numbers" }, say.only_revision, links)));
}

function withHistory(value) {
  const wanted = new URLSearchParams(query);
  if (value === null) wanted.delete("history");
  else wanted.set("history", value);
  return `?${wanted}`;
}

/** A link to a section or a record that the current view leaves out opens the history. */
function findInHistory() {
  const id = location.hash.slice(1);
  if (publishedIds.has(id) && !document.getElementById(id) && !query.has("history")) location.replace(`${withHistory("")}#${id}`);
}

function pinRevision() {
  for (const link of all("a[href]")) link.setAttribute("href", link.getAttribute("href").replace(/\.html(?=#|$)/, `.html${pinned}`));
  const latest = make("a", { href: `${root}${here}` }, say.show_latest);
  article.before(make("p", { class: "notice pinned" }, say.pinned.replace("{rev}", query.get("rev")), " ", latest));
}

function buildRevisions() {
  const only = query.get("history");
  if (only === null) showCurrent();
  else showHistory(only);
  if (only !== null || sections.some((section) => section.dataset.rev !== sections[0].dataset.rev)) {
    const [value, label] = only === null ? ["", say.show_history] : [null, say.show_current];
    article.querySelector(".crumb").append(make("a", { class: "switch", href: withHistory(value) }, label));
  }
}
