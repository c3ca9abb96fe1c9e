// Requests that start a run. Sending the same thing again reuses its call_id, so a lost answer never makes two runs.
import { Problem, request } from "./api.js";
import { discard, drafts, keep } from "./drafts.js";
import { withQuery } from "./route.js";
import { say } from "./words.js";

// randomUUID needs HTTPS or loopback.
const newId = () => `web-${[...crypto.getRandomValues(new Uint32Array(3))].map((one) => one.toString(36)).join("")}`;

async function once(target, content, send) {
  const key = `call ${target}`;
  const asked = JSON.stringify(content);
  if (drafts.get()[key]?.asked !== asked) keep(key, { asked, id: newId() });
  const answer = await send(drafts.get()[key].id);
  discard(key);
  return answer;
}

export const start = (method, path, body = {}, query = {}) =>
  once(`${method} ${path}`, body, (call_id) =>
    method === "DELETE"
      ? request(method, withQuery(path, { ...body, ...query, call_id }))
      : request(method, withQuery(path, query), { ...body, call_id }),
  );

/** Waits for the run too, and throws if it failed. */
export async function finish(method, path, body) {
  const result = await start(method, path, body, { wait: true });
  if (!result.ok) throw new Problem({ status: 409, detail: result.error.message, remedy: say("run_failed_remedy") });
  return result;
}

export const upload = (path, file) =>
  once(path, [file.name, file.size, file.lastModified], (id) => {
    const form = new FormData();
    form.append("call_id", id);
    form.append("file", file);
    return request("POST", path, form);
  });
