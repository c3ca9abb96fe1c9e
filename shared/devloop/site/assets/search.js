// The dialog of Ctrl+K.
const MOST_HITS = 40;
let searchIndex;
let searchDialog;

function excerpt(text, marks) {
  const pattern = marks.find((mark) => mark.test(text)) ?? marks[0];
  const start = Math.max(text.search(pattern) - 50, 0);
  const pieces = `${start ? "…" : ""}${text.slice(start, start + 200)}`.split(pattern);
  return pieces.map((piece, place) => (place % 2 ? make("mark", {}, piece) : piece));
}

function hitContent(hit, marks) {
  const retired = hit.status === "retired";
  return [
    make("b", {}, hit.title),
    retired && make("small", { class: "tag removed" }, say.retired_hit),
    hit.title !== hit.page_title && make("small", {}, hit.page_title),
    make("span", { class: retired && "struck" }, excerpt(hit.text, marks)),
  ];
}

function statusOf(entries, typed, hits) {
  if (!entries) return say.no_index;
  if (typed.trim() && !hits.length) return say.no_hits;
  if (hits.length <= MOST_HITS) return "";
  return say.more_hits.replace("{shown}", MOST_HITS).replace("{total}", hits.length.toLocaleString());
}

function buildSearch() {
  const list = make("div", { id: "search-hits", role: "listbox", "aria-label": say.search });
  const status = make("p", { role: "status" });
  const input = make("input", {
    type: "search", role: "combobox", placeholder: say.search_hint, "aria-label": say.search, autocomplete: "off",
    "aria-controls": "search-hits", "aria-expanded": "true", input: update, keydown: steer,
  });
  const dialog = make("dialog", { class: "search", "aria-label": say.search, click: (event) => event.target === dialog && dialog.close() }, input, list, status);
  let chosen = 0;

  async function update() {
    const entries = await searchIndex;
    const { hits, marks } = find(entries ?? [], input.value);
    const option = (hit, place) => make(
      "a",
      { id: `search-hit-${place}`, role: "option", tabindex: "-1", href: address(hit.page, hit.anchor), click: () => dialog.close() },
      hitContent(hit, marks),
    );
    list.replaceChildren(...hits.slice(0, MOST_HITS).map(option));
    status.textContent = statusOf(entries, input.value, hits);
    choose(0);
  }

  function choose(place) {
    const hits = [...list.children];
    chosen = (place + hits.length) % hits.length;
    hits.forEach((hit, other) => hit.setAttribute("aria-selected", other === chosen));
    input.setAttribute("aria-activedescendant", hits[chosen]?.id ?? "");
    hits[chosen]?.scrollIntoView({ block: "nearest" });
  }

  function steer(event) {
    const act = {
      ArrowDown: () => choose(chosen + 1),
      ArrowUp: () => choose(chosen - 1),
      Enter: () => searchIndex.then(() => list.children[chosen]?.click()),
      Escape: () => dialog.close(),
    }[event.key];
    // While Chinese is being composed, these keys belong to the input method.
    if (!act || event.isComposing) return;
    event.preventDefault();
    act();
  }

  document.body.append(dialog);
  return dialog;
}

function openSearch() {
  searchIndex ??= load("assets/search-index.js").then(() => window.DEVLOOP_SEARCH?.entries.map(searchable));
  searchDialog ??= buildSearch();
  if (!searchDialog.open) searchDialog.showModal();
  searchDialog.querySelector("input").select();
}
