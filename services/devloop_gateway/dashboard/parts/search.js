// A search of a list that the page has whole. Its words are in the address.
import { html, useEffect, useMemo } from "../lib/html.js";
import { go, here, route } from "../lib/route.js";
import { say } from "../lib/words.js";

const folded = (text) => text.normalize("NFKC").toLowerCase();

export function Search({ label = "search" }) {
  useEffect(() => {
    function focus(event) {
      if (event.key !== "/" || event.target.closest("input, form, dialog")) return;
      event.preventDefault();
      document.querySelector("input[type=search]").focus();
    }
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, []);
  return html`
    <input type="search" aria-label=${say(label)} placeholder=${say(label)} aria-keyshortcuts="/"
      value=${route.get().query.q ?? ""}
        onInput=${(event) => go(here({ q: event.target.value, after: null }), { replace: true })} />`;
}

/** The items whose id and text hold every word. */
export function useMatching(items) {
  const texts = useMemo(() => items.map((item) => folded(`${item.id} ${item.text}`)), [items]);
  const words = folded(route.get().query.q ?? "").split(/\s+/);
  return items.filter((_, at) => words.every((word) => texts[at].includes(word)));
}
