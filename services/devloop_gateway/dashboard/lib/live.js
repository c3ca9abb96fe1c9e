// Says when to load again. An event is only a wake-up, so catching up after a break is the same as hearing one.
import { get, ROOT } from "./api.js";
import { cell } from "./cell.js";

const QUIET_MS = 150;
const LONGEST_WAIT_MS = 1000;
const SILENCE_MS = 40_000; // The gateway pings every 15 s.
const RETRY_MS = [500, 1000, 2000, 4000];
const POLL_MS = 5000;

export const tick = cell(0);
export const online = cell(true);

let timer, since;

export function refresh() {
  clearTimeout(timer);
  since = undefined;
  tick.set(tick.get() + 1);
}

/** A burst causes one refresh, and an endless one causes one a second. */
function refreshSoon() {
  clearTimeout(timer);
  since ??= performance.now();
  timer = setTimeout(refresh, Math.min(QUIET_MS, since + LONGEST_WAIT_MS - performance.now()));
}

function hear(reached) {
  online.set(reached);
  if (reached) refreshSoon();
}

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

// EventSource hears only the event types that it names, and cannot tell a dead connection from a quiet one.
async function listen(pid, signal, heard) {
  const silence = new AbortController();
  const giveUp = () => setTimeout(() => silence.abort(), SILENCE_MS);
  let watchdog = giveUp();
  try {
    const response = await fetch(`${ROOT}/projects/${pid}/events`, { signal: AbortSignal.any([signal, silence.signal]) });
    // The views learn from their own requests that the token or the project is gone, or that its log is damaged (500).
    if (!response.ok) return response.status <= 500;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk; !(chunk = await reader.read()).done; ) {
      clearTimeout(watchdog);
      watchdog = giveUp();
      if (!chunk.value.match(/^(: ping\n\n)+$/)) heard();
    }
  } catch {
    // It broke, fell silent or was stopped.
  } finally {
    clearTimeout(watchdog);
  }
  return false;
}

async function stream(pid, signal, tell) {
  for (let failures = 0; !signal.aborted; failures++) {
    const refused = await listen(pid, signal, () => ((failures = 0), tell(true)));
    if (signal.aborted) return;
    tell(refused);
    await pause(RETRY_MS[failures] ?? POLL_MS);
  }
}

/** A browser opens six connections to a host, so the windows that show one project share one stream. */
function share(pid, signal) {
  const name = `devloop-events/${pid}`;
  const channel = new BroadcastChannel(name);
  channel.onmessage = (message) => hear(message.data);
  signal.addEventListener("abort", () => channel.close());
  const lead = () => stream(pid, signal, (reached) => (hear(reached), channel.postMessage(reached)));
  // Locks need HTTPS or loopback. Elsewhere each window has a stream of its own.
  (navigator.locks?.request(name, { signal }, lead) ?? lead()).catch(() => {});
}

/** A company has no stream. */
function poll(signal) {
  const look = () => get("/me").then(() => hear(true), () => hear(false));
  const timer = setInterval(look, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Follows a project, or with no `pid` the company, while the tab can be seen. Gives the function that stops it. */
export function follow(pid) {
  let following;
  function adjust(event) {
    following?.abort();
    if (document.hidden) return;
    following = new AbortController();
    // Another window may hold the stream, and it tells only of events and failures.
    online.set(true);
    if (pid) share(pid, following.signal);
    else poll(following.signal);
    if (event) refresh();
  }
  adjust();
  document.addEventListener("visibilitychange", adjust);
  return () => {
    document.removeEventListener("visibilitychange", adjust);
    following?.abort();
  };
}
