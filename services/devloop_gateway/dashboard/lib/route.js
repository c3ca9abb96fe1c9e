// The view is in the address's fragment: #/p/clinic/requirements?q=refund
import { cell } from "./cell.js";

function read() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { path, parts: path.split("/").filter(Boolean), query: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = cell(read());
addEventListener("hashchange", () => route.set(read()));

export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const link = (pid, ...parts) => ["#/p", pid, ...parts].join("/");

/** This view, with some of its query changed. */
export const here = (changes) => withQuery(`#/${route.get().path}`, { ...route.get().query, ...changes });

export function go(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  route.set(read());
}
