const ALWAYS_OPEN = 14;
const flatten = (entries) => entries.flatMap((entry) => [entry, ...flatten(entry.children ?? [])]);

function menuLink(entry) {
  const current = entry.path === here && "page";
  return make("a", { href: address(entry.path), "aria-current": current, class: entry.retired && "struck" }, entry.title);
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
  show(children.length <= ALWAYS_OPEN || flatten([page]).some((entry) => entry.path === here));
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
  const current = nav.querySelector("[aria-current]");
  if (current) nav.scrollTop = current.getBoundingClientRect().top - innerHeight * 0.7;

  const pages = flatten(menu).filter((entry) => entry.path);
  const place = pages.findIndex((entry) => entry.path === here);
  const turn = (entry, rel, label) => entry && make("a", { href: address(entry.path), rel }, make("small", {}, label), entry.title);
  const pager = make("nav", { class: "pager", "aria-label": `${say.previous} / ${say.next}` },
    turn(pages[place - 1], "prev", say.previous), turn(pages[place + 1], "next", say.next));
  document.querySelector("main").append(pager);
}
