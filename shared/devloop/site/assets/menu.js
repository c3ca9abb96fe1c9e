const ALWAYS_OPEN = 14;
const flatten = (entries) => entries.flatMap((entry) => [entry, ...flatten(entry.children ?? [])]);
const pathsOf = (entry) => (entry.path ? [entry.path, ...(entry.further ?? [])] : []);
const isHere = (entry) => pathsOf(entry).includes(here);

function menuLink(entry) {
  return make("a", { href: address(entry.path), "aria-current": isHere(entry) && "page", class: entry.retired && "struck" }, entry.title);
}

function menuPage(page) {
  const children = page.children ?? [];
  if (!children.length) return make("li", {}, menuLink(page));
  const list = make("ul", {}, children.flatMap((child, place) => [
    child.area && child.area !== children[place - 1]?.area && make("li", { class: "area" }, child.area),
    make("li", { class: child.area && "in-area" }, menuLink(child)),
  ]));
  const fold = make("button", { type: "button", class: "fold", "aria-label": page.title, click: () => show(list.hidden) });
  function show(open) {
    list.hidden = !open;
    fold.setAttribute("aria-expanded", open);
  }
  show(children.length <= ALWAYS_OPEN || flatten([page]).some(isHere));
  return make("li", {}, menuLink(page), fold, list);
}

function switchTheme() {
  const shown = document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  remembered("devloop-theme", (document.documentElement.dataset.theme = shown === "dark" ? "light" : "dark"));
}

function buildMenu({ menu }) {
  const sidebar = document.getElementById("sidebar");
  const groups = menu.map((group) => make("li", {}, make("span", { class: "group" }, group.title), make("ul", {}, group.children.map(menuPage))));
  const nav = make("nav", { id: "menu", "aria-label": say.menu }, make("ul", {}, groups));
  const opener = make("button", {
    type: "button", class: "opener", "aria-controls": "menu", "aria-expanded": "false",
    click: () => opener.setAttribute("aria-expanded", sidebar.classList.toggle("open")),
  }, say.menu);
  const keys = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘K" : "Ctrl K";
  sidebar.append(
    make("button", { type: "button", class: "theme", title: say.theme, "aria-label": say.theme, click: switchTheme }),
    make("button", { type: "button", class: "find", click: openSearch }, say.search, make("kbd", {}, keys)),
    opener,
    nav,
  );
  keepPlace(nav);
  buildPagers(flatten(menu));
}

/** The menu stays where the reader left it, unless that would hide this page's entry. */
function keepPlace(nav) {
  nav.scrollTop = remembered("devloop-menu");
  const top = nav.querySelector("[aria-current]")?.getBoundingClientRect().top;
  if (top < nav.offsetTop || top > innerHeight - 40) nav.scrollTop += top - innerHeight / 2;
  addEventListener("pagehide", () => remembered("devloop-menu", nav.scrollTop));
}

function buildPagers(entries) {
  const own = pathsOf(entries.find(isHere) ?? {});
  const numbers = own.map((path, place) => make("a", { href: address(path), "aria-current": path === here && "page" }, `${place + 1}`));
  if (own.length > 1) article.querySelector(".page-head").append(make("nav", { class: "numbers", "aria-label": say.pages }, say.pages, numbers));

  const pages = entries.flatMap((entry) => pathsOf(entry).map((path, place) => ({ path, title: place ? `${entry.title} (${place + 1})` : entry.title })));
  const place = pages.findIndex((page) => page.path === here);
  const turn = (page, rel, label) => page && make("a", { href: address(page.path), rel }, make("small", {}, label), page.title);
  article.after(make("nav", { class: "pager", "aria-label": `${say.previous} / ${say.next}` },
    turn(pages[place - 1], "prev", say.previous), turn(pages[place + 1], "next", say.next)));
}
