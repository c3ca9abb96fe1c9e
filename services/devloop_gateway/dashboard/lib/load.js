import { get } from "./api.js";
import { useEffect, useRef, useState } from "./html.js";
import { tick } from "./live.js";

/**
 * Gives `{data, problem}` for a path, and keeps it current. What was loaded stays while a newer answer is awaited.
 * With a `version`, it loads again only when that changes, or after a failure. `read` is given the earlier data.
 */
export function useLoad(path, { version, read = (address) => get(address) } = {}) {
  const [state, setState] = useState({});
  const latest = useRef(null);
  latest.current = { version, read };
  const reload = useRef(null);

  useEffect(() => {
    if (!path) return;
    let data, problem, loaded, busy, again, gone;
    async function load() {
      if (busy) return void (again = true);
      const { version, read } = latest.current;
      if (version !== undefined && version === loaded && !problem) return;
      [busy, again] = [true, false];
      try {
        [data, problem, loaded] = [await read(path, data), undefined, version];
      } catch (error) {
        problem = error;
      }
      busy = false;
      if (gone) return;
      setState({ path, data, problem });
      if (again) load();
    }
    (reload.current = load)();
    const stop = tick.watch(load);
    return () => ((gone = true), stop());
  }, [path]);
  useEffect(() => void (path && version !== undefined && reload.current()), [version]);

  // A change of page or filter keeps the old list for a moment, so that the focus and the scroll stay.
  return path && state.path?.split("?")[0] === path.split("?")[0] ? state : {};
}
