import { cell } from "./cell.js";
import { withQuery } from "./route.js";
import { say } from "./words.js";

export const ROOT = "/api/devloop";
const PAGE_SIZE = 5000;

/** The last 401. */
export const refusal = cell(null);

/** The API's cause, remedy and refused fields. Status 0 means that no answer came, so a write may or may not have happened. */
export class Problem extends Error {
  constructor({ status = 0, detail = say("no_answer"), remedy = say("no_answer_remedy"), errors }) {
    super(detail);
    Object.assign(this, { status, detail, remedy, errors });
  }
}

export async function request(method, path, body, headers = {}) {
  let response, content;
  try {
    const sent = body === undefined || body instanceof FormData ? body : JSON.stringify(body);
    if (typeof sent === "string") headers = { ...headers, "content-type": "application/json" };
    response = await fetch(ROOT + path, { method, body: sent, headers });
    content = await (response.headers.get("content-type")?.includes("json") ? response.json() : response.text());
  } catch {
    throw new Problem({});
  }
  if (response.ok) return content;
  const problem = new Problem({ status: response.status, detail: content?.detail, remedy: content?.remedy, errors: content?.errors });
  if (problem.status === 401) refusal.set(problem);
  throw problem;
}

export const get = (path) => request("GET", path);
export const post = (path, body) => request("POST", path, body);

/** Every item of a list, from the offset `after`. */
export async function all(path, after = 0) {
  const items = [];
  while (after !== null) {
    const page = await get(withQuery(path, { limit: PAGE_SIZE, after: after || null }));
    items.push(...page.items);
    after = page.next;
  }
  return items;
}
