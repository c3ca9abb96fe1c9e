"""Who is calling, and what each role may do."""

from typing import Literal

from devloop.contracts.access import CALLER, Caller, Role
from devloop.project.errors import Forbidden, Unauthenticated

Need = Role | Literal["anyone"]

_OPERATIONS: dict[Need, str] = {
    "anyone": "alive ready",
    "viewer": """
        get_openapi get_asyncapi options get_me sign_in sign_out mcp get_overview get_module_graph
        list_projects get_project get_timeline list_drafts follow_events get_run list_interventions list_memory
        list_requirements get_requirement list_unconfirmed list_stories get_story get_next list_statements
        list_inbox list_company_inbox get_decision_cost get_requirement_cost get_story_cost get_requirement_history
        search get_diff open_site get_prd_file get_archived_page export
        get_architecture get_module_map get_trace list_units get_unit get_context get_queue get_folder list_actions
        open_sdd get_sdd_file open_pull_request list_changes get_change get_change_file
        list_repositories get_repository get_code search_code get_code_impact get_code_tests get_code_context
        diagnose_tests get_code_drift open_code_site get_code_page
    """,
    "developer": """
        run_pm send_requirement send_document cancel_run resume_run answer_draft
        edit_requirement remove_requirement confirm_item strike_item sort_statements
        edit_story plan_story move_story claim_unit renew_lease report_unit cancel_unit retry_unit
        validate_change implement_change verify_change
    """,
    "maintainer": """
        create_project choose_engine redraft resolve sign_off abandon forget get_status
        link_repository unlink_repository
        accept_handoff edit_module_map edit_unit confirm_unit approve_action deny_action accept_adr
        reopen_change approve_change sync_change archive_change fail_change cancel_change rewrite_change_file
    """,
    "owner": "purge_project create_token list_tokens revoke_token",
}
LEAST_ROLE = {operation: need for need, operations in _OPERATIONS.items() for operation in operations.split()}
"""By operation id. What is not here is refused to everyone."""


def caller() -> Caller:
    """Who made the request that is being served. It holds in anything that the gateway mounts."""
    if (found := CALLER.get()) is None:
        raise no_token()
    return found


def authorize(operation: str) -> None:
    if (need := LEAST_ROLE.get(operation)) is None:
        raise Forbidden(f"No role may call {operation}.", remedy="Give it one in the gateway's table of roles.")
    if need != "anyone" and not caller().has(need):
        raise Forbidden(
            f"{operation} needs the role {need}, and the token's is {caller().role}.",
            remedy="Ask someone who has that role, or ask an owner for such a token.",
        )


def company(named: str | None = None) -> str:
    """The company to act for, given the one that the request names. Only a caller with no token may choose."""
    who = caller()
    if who.token_id and named not in (None, who.company_id):
        raise Forbidden(
            f"The request names another company than the token's, which is {who.company_id}.",
            remedy="Leave out company_id and X-Company-Id, or use a token of that company.",
        )
    return named or who.company_id


def no_token() -> Unauthenticated:
    return Unauthenticated(
        "This gateway needs a token.",
        remedy="Send `Authorization: Bearer TOKEN`. An owner can make one, as can `devloop token create`.",
    )
