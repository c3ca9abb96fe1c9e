import { useLayoutEffect, useState } from "./html.js";

/** A value that lives outside any component. */
export function cell(value) {
  const watchers = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const watcher of [...watchers]) watcher(value);
    },
    watch(watcher) {
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
  };
}

export function useCell(source) {
  const [, show] = useState(source.get());
  useLayoutEffect(() => source.watch(show), [source]);
  return source.get();
}
