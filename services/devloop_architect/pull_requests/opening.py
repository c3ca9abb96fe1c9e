"""Carries out approvals. The approval's unacknowledged delivery is the lease, and its redelivery the retry."""

from contextlib import suppress
from functools import partial
from secrets import token_hex

from devloop.bus.connection import Bus
from devloop.bus.deliveries import Delivery, NotYet
from devloop.bus.log import Rule
from devloop.contracts.design_views import Action, PullRequest
from devloop.contracts.fields import ProjectKey
from devloop.forges.directory import Forges
from devloop.forges.errors import ForgeError
from devloop.project import actions
from devloop.project.errors import Superseded
from devloop.project.state import Project
from devloop_architect.pull_requests.wording import request_for

PAUSES = (1, 4, 15, 60, 240)
"""Seconds between attempts, unless the forge asks for a wait of its own."""


async def carry_out(bus: Bus, forges: Forges, delivery: Delivery) -> None:
    key, approval, attempt = delivery.key, delivery.seq, delivery.number
    project = await bus.log.load(key)
    if (action := actions.approved_by_event(project, approval)) is None:
        return
    try:
        seen = await _open(forges, project, action, attempt)
    except ForgeError as error:
        again = error.transient and attempt <= len(PAUSES)
        text = f"{error} Approve the action again to retry." if error.transient and not again else str(error)
        await record(bus, key, partial(actions.report_failure, approval=approval, message=text, final=not again))
        if again:
            # Not a sleep: one forge's outage must not hold the slots that other companies need.
            raise NotYet(PAUSES[attempt - 1] if error.wait is None else error.wait) from None
    else:
        await record(bus, key, partial(actions.report_pull_request, was=action, seen=seen))


async def record(bus: Bus, key: ProjectKey, rule: Rule) -> None:
    with suppress(Superseded):
        await bus.log.execute("architect", key, f"action/{token_hex(8)}", rule)


async def _open(forges: Forges, project: Project, action: Action, attempt: int) -> PullRequest:
    if project.status == "abandoned":
        raise ForgeError("The project was abandoned.", remedy="Close any pull request of this action on the forge.")
    if (forge := forges.of(project.key)) is None:
        raise ForgeError(
            "No repository is set for this project.",
            remedy=f"Set DEVLOOP_FORGE_URL, DEVLOOP_FORGE_TOKEN and DEVLOOP_FORGE_PROJECTS={project.key.cid}/* and "
            f"approve again, or accept {action.adr_id} without a pull request.",
        )
    if attempt > len(PAUSES) + 1:
        raise ForgeError("The Architect kept failing at it.", remedy="Its log has the cause.", transient=True)
    return (await forge.open(*request_for(project, action))).pull_request
