import { cell } from "./cell.js";

function preference(name, fallback, apply) {
  const chosen = cell(fallback);
  chosen.watch(apply);
  try {
    chosen.set(localStorage.getItem(name) ?? fallback);
    chosen.watch((value) => localStorage.setItem(name, value));
  } catch {
    apply(fallback); // The browser keeps nothing for this site.
  }
  return chosen;
}

const page = document.documentElement;
const known = navigator.languages.find((one) => /^(zh|en)\b/.test(one)) ?? "en";

export const language = preference("devloop-language", known.slice(0, 2), (value) => (page.lang = value));
// The generated sites read the same key.
export const theme = preference("devloop-theme", "", (value) => (page.dataset.theme = value));

export function flipTheme() {
  const dark = theme.get() ? theme.get() === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  theme.set(dark ? "light" : "dark");
}
