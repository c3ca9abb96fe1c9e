import { post } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useProject } from "../lib/project.js";
import { translate } from "../lib/translate.js";
import { say } from "../lib/words.js";
import { Act } from "./controls.js";

/** Why an action's pull request could not be opened. While the action is approved, it is tried again. */
export function ForgeFailure({ action: { adr_id, status, error } }) {
  const lead = say(status === "approved" ? "forge_retrying" : "forge_failed", { id: adr_id });
  return html`<p class="fault"><b>${lead}</b> ${translate(error)}</p>`;
}

/** For an ADR whose action is pending or has failed. */
export function AdrActions({ adr, action }) {
  const { api } = useProject();
  return html`
    <div class="actions">
      <${Act} op="deny_action" label=${say("reject")} confirm=${say("reject_warning", { id: adr })}
        send=${() => post(`${api}/actions/${action}/deny`)} />
      <${Act} op="accept_adr" label=${say("accept_adr")} send=${() => post(`${api}/adrs/${adr}/accept`)} />
      <${Act} op="approve_action" label=${say("open_pull_request")}
        send=${() => post(`${api}/actions/${action}/approve`)} />
    </div>`;
}
