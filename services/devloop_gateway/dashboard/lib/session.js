// Who is signed in, and what their role lets them do.
import { get, post, refusal, request } from "./api.js";
import { cell } from "./cell.js";
import { forgetDrafts, keepDraftsOf } from "./drafts.js";

const ROLES = ["anyone", "viewer", "developer", "maintainer", "owner"];

/** `{me, needs}` once known; `{problem}` if the gateway refused or did not answer. */
export const session = cell({});
refusal.watch((problem) => session.get().me && session.set({ problem, ended: true }));

async function leastRoles() {
  const operations = Object.values((await get("/openapi.json")).paths).flatMap(Object.values);
  return Object.fromEntries(operations.map((one) => [one.operationId, one["x-least-role"]]));
}

export async function identify() {
  try {
    // The refusal of a dead cookie also drops it, and on loopback none is needed.
    const me = await get("/me").catch(() => get("/me"));
    if (location.pathname !== "/") return goOn();
    keepDraftsOf(`${me.company_id}/${me.user}`);
    session.set({ me, needs: me.role === "owner" ? null : await leastRoles() });
  } catch (problem) {
    session.set({ problem });
  }
}

/** This page also stands in for any other that was refused for want of a token. */
function goOn() {
  // A reload may still count as a visit from another site, and going to the same address may only scroll.
  const wanted = location.href;
  history.replaceState(null, "", "/");
  location.replace(wanted);
}

export async function signIn(token) {
  await request("POST", "/sign-in", undefined, { authorization: `Bearer ${token.trim()}` });
  await identify();
}

export async function signOut() {
  await post("/sign-out");
  forgetDrafts();
  await identify();
}

export function roleAllows(operation) {
  const { me, needs } = session.get();
  return !needs || (ROLES.includes(needs[operation]) && ROLES.indexOf(me.role) >= ROLES.indexOf(needs[operation]));
}
