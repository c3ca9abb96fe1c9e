"""Claims a unit and reports on it, for an agent that sends no heartbeats."""

from typing import Literal

from devloop.client.scope import AGENT, Scope
from devloop.contracts.queries import ProjectView
from devloop.contracts.queue import QueueView
from devloop.mcp_tools.results import Claimed, Reported

Status = Literal["running", "passed", "failed", "pending"]

LEASE_MINUTES = 60
BUILT = "what was really built (files, names, routes, commands), since the units that depend on it are told this"

_WAITS = {
    "approval": "waiting for a person to approve the change",
    "dependencies": "waiting for a dependency to pass",
    "design": "waiting for the design to catch up with the PRD",
    "conflict": "waiting for a person to decide a conflict",
}
_STANDINGS = {
    "running": "claimed by someone",
    "blocked": "waiting for a person to answer a question",
    "failed": "failed, until a person retries it",
    "passed": "passed",
}
_DESIGNS = {
    "none": "The project has no PRD yet: submit its brief as feedback.",
    "offered": "The PRD has no design yet: a person must accept the handoff.",
    "designing": "The design is being brought up to date: claim again shortly.",
    "held": "The design is behind the PRD until a person decides a conflict.",
    "failed": "The last design run failed: a person must accept the handoff again.",
}
_REPORTED = {
    "running": "The lease is renewed.",
    "passed": "It is recorded as passed.",
    "failed": "It is recorded as failed, and stays out of the queue until a person retries it.",
    "pending": "It is back in the queue.",
    "blocked": "A person is asked, and the lease has ended. Stop work on it: whoever claims it next gets the answer.",
}


async def claim(project: Scope, unit_id: str | None, minutes: int) -> Claimed:
    user = (await project.api.call("GET", "me"))["user"]
    executor = f"{user[:150]} ({AGENT})" if user else AGENT
    body = {"executor": executor, "unit_id": unit_id, "lease_seconds": minutes * 60}
    if (given := await project.post("units", "claim", body=body)) is None:
        queue, view = QueueView(**await project.get("queue")), ProjectView(**await project.get())
        return Claimed(message=_why_not(queue, view), claimed=False)
    return Claimed(
        message=f"It is yours for {minutes} minutes. Do what `context` says, then report.",
        claimed=True,
        unit_id=given["unit"]["id"],
        lease=given["lease"],
        contract_hash=given["unit"]["contract_hash"],
        expires_at=given["expires_at"],
        context=given["markdown"],
    )


async def report(
    project: Scope, unit_id: str, lease: str, status: Status | Literal["blocked"], **told: object
) -> Reported:
    unit = await project.post("units", unit_id, "status", body={"status": status, "lease": lease, **told})
    renewed = await project.post("units", unit_id, "heartbeat", body={"lease": lease}) if status == "running" else {}
    return Reported(message=_REPORTED[status], unit_id=unit["id"], status=unit["status"], **renewed)


def _why_not(queue: QueueView, project: ProjectView) -> str:
    counts = [
        *(f"{count} {_WAITS[wait]}" for wait, count in queue.waiting.items()),
        *(f"{count} {_STANDINGS[status]}" for status, count in queue.units.items() if status != "pending"),
    ]
    sentences = [
        "A unit has just become free: claim again." if queue.claimable else "No unit can be claimed.",
        f"Units: {'; '.join(counts)}." if counts else "",
        _DESIGNS.get(project.design_status, ""),
    ]
    return " ".join(filter(None, sentences))
