const MOST_HITS = 40;
const HAN = /[\u3400-\u9fff]/;
const ITEM_ID = /^[A-Z]+-\d+$/;
const fold = (text) => text.normalize("NFKC").toLowerCase();
let searchIndex;
let searchDialog;

/** Chinese has no spaces, so the browser finds its words. English loses its endings, so "orders" finds "order". */
function wordsOf(typed) {
  const cut = (piece) => HAN.test(piece) && Intl.Segmenter
    ? [...new Intl.Segmenter("zh", { granularity: "word" }).segment(piece)].filter((one) => one.isWordLike).map((one) => one.segment)
    : [piece.replace(/^([a-z]{3,}?([a-z]))(\2?ing|ies|\2?ed|es|s)$/, "$1")];
  return fold(typed).split(/\s+/).filter(Boolean).flatMap(cut);
}

function find(entries, typed) {
  const words = wordsOf(typed);
  const phrase = fold(typed).trim();
  const score = (entry) =>
    8 * (entry.heading === phrase) + 4 * entry.body.includes(phrase) + 2 * entry.heading.includes(phrase) +
    entry.anchor.startsWith("R-") - 3 * entry.anchor.startsWith("s-") - Math.min(entry.body.length / 1000, 1);
  if (!words.length) return [];
  return entries
    .filter((entry) => words.every((word) => entry.body.includes(word)))
    .map((entry) => [score(entry), entry])
    .sort((one, other) => other[0] - one[0])
    .slice(0, MOST_HITS)
    .map(([, entry]) => entry);
}

const patternOf = (words) =>
  new RegExp(`(${words.map((word) => word.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`)).join("|")})`, "iu");

function excerpt(text, pattern) {
  const start = Math.max(text.search(pattern) - 50, 0);
  const pieces = `${start ? "…" : ""}${text.slice(start, start + 200)}`.split(pattern);
  return pieces.map((piece, place) => (place % 2 ? make("mark", {}, piece) : piece));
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
    const hits = find(entries ?? [], input.value);
    const pattern = patternOf(wordsOf(input.value));
    list.replaceChildren(...hits.map((hit, place) =>
      make("a", { id: `search-hit-${place}`, role: "option", tabindex: "-1", href: address(hit.page, hit.anchor), click: () => dialog.close() },
        make("b", {}, hit.title), hit.title !== hit.page_title && make("small", {}, hit.page_title), make("span", {}, excerpt(hit.text, pattern)))));
    status.textContent = !entries ? say.no_index : input.value.trim() && !hits.length ? say.no_hits : "";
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
  searchIndex ??= load("assets/search-index.js").then(() =>
    window.DEVLOOP_SEARCH?.entries.map((entry) => ({ ...entry, heading: fold(entry.title), body: fold(`${entry.title} ${entry.text} ${ITEM_ID.test(entry.anchor) ? entry.anchor : ""}`) })));
  searchDialog ??= buildSearch();
  if (!searchDialog.open) searchDialog.showModal();
  searchDialog.querySelector("input").select();
}
