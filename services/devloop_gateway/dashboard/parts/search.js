// A search of a list that the page has whole. Its words are in the address.
import { html, useEffect, useMemo } from "../lib/html.js";
import { go, here, route } from "../lib/route.js";
import { say } from "../lib/words.js";

/** In one case and width, with no hyphens or apostrophes. */
const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/[-\u2010-\u2013'‘’]/g, "");

/** What was typed, without the quotes and punctuation around its words. */
function typedWords() {
  const pieces = folded(route.get().query.q ?? "").split(/[\s、。]+|(?<!\d),/);
  return pieces.map((piece) => piece.replace(/^\p{P}+|\p{P}+$/gu, "")).filter(Boolean);
}

/** Whether what was typed is the item's id. */
export const isNamed = (item) => typedWords().join("") === folded(item.id);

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
  const texts = useMemo(() => items.map((item) => folded(`${item.id} ${item.own_id ?? ""} ${item.text}`)), [items]);
  const words = typedWords();
  return items.filter((_, at) => words.every((word) => texts[at].includes(word)));
}
