const here = document.body.dataset.page;
const root = "../".repeat(here.split("/").length - 1);
const query = new URLSearchParams(location.search);
// A server shows an earlier revision for as long as every address carries it.
const pinned = location.protocol !== "file:" && /^\d+$/.test(query.get("rev") ?? "") ? `?rev=${query.get("rev")}` : "";
const article = document.querySelector("article");
const say = window.DEVLOOP_SITE.words;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const address = (path, anchor = "") => `${root}${path}${pinned}${anchor && `#${anchor}`}`;

/** Children are nodes or text, never markup. */
function make(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function load(path) {
  return new Promise((done) => document.head.append(make("script", { src: address(path), load: done, error: done })));
}

function remembered(key, value) {
  try {
    return value === undefined ? localStorage.getItem(key) : localStorage.setItem(key, value);
  } catch {
    return null; // Some browsers keep nothing for file://.
  }
}

/** A page is the same in the folder and over HTTP, so what only DevLoop's server can answer becomes a link here. */
function linkToServer() {
  if (location.protocol === "file:" || !location.pathname.includes("/api/devloop/projects/")) return;
  for (const node of all("[data-served]")) node.replaceWith(make("a", { href: node.dataset.served }, [...node.childNodes]));
}
