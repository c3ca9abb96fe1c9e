// What a person has typed and not yet sent. It belongs to the tab, so it outlives a redraw, a failure and a reload.
import { cell, useCell } from "./cell.js";

export const drafts = cell({});
let shelf = "";

drafts.watch((kept) => {
  try {
    sessionStorage.setItem(shelf, JSON.stringify(kept));
  } catch {
    // Storage is full or forbidden. The draft still lasts as long as the page.
  }
});

export function keepDraftsOf(person) {
  if (shelf === `devloop-drafts/${person}`) return;
  shelf = `devloop-drafts/${person}`;
  try {
    drafts.set(JSON.parse(sessionStorage.getItem(shelf)) ?? {});
  } catch {
    drafts.set({});
  }
}

export const forgetDrafts = () => drafts.set({});
export const keep = (key, value) => drafts.set({ ...drafts.get(), [key]: value });

export function discard(key) {
  const { [key]: _, ...others } = drafts.get();
  drafts.set(others);
}

/** Until its first change a draft follows `fresh`; from then on it keeps all its fields, such as a base revision. */
export function useDraft(key, fresh) {
  const kept = useCell(drafts)[key];
  const change = (fields) => keep(key, { ...(drafts.get()[key] ?? fresh), ...fields });
  const values = kept ?? fresh;
  return {
    key,
    values,
    begun: Boolean(kept),
    change,
    discard: () => discard(key),
    bind: (name) => ({ value: values[name], onInput: (event) => change({ [name]: event.target.value }) }),
  };
}
