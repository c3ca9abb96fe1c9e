"""The rules for a coding agent's replies. A run checks one reply at a time, so no two can land on one draft."""

from typing import Literal

from devloop.contracts import events
from devloop.contracts.fields import Hash
from devloop.project.errors import Faulty, NotFound, Refused, Superseded
from devloop.project.jobs import Job
from devloop.project.state import Project

_GO_ON = "Ask what comes next."


def asker_of(project: Project, draft_id: str) -> Job:
    """The latest run that asked for it. A resumed run asks for the same drafts as the one before it."""
    for jobs in (project.existing().runs, project.design_runs):
        if job := next((job for job in reversed(jobs.values()) if draft_id in job.asked), None):
            return job
    raise NotFound(f"There is no draft {draft_id[:80]}.", remedy="List the open drafts, and pick one.")


def state_of_reply(project: Project, draft_id: str, reply_hash: Hash) -> Literal["accepted", "unsent"] | None:
    """None while the run is checking a reply. Raises if this one was refused, or can no longer land."""
    job = asker_of(project, draft_id)
    if accepted := job.reply_to(draft_id):
        if accepted == reply_hash:
            return "accepted"
        raise Refused(f"Another reply to {draft_id} came first, so this one was not used.", remedy=_GO_ON)
    if job.done:
        cause = job.done.error.message if job.done.error else "Its run has ended."
        raise Refused(f"{draft_id} is no longer open. {cause}", remedy=_GO_ON)
    if faults := job.refusals.get((draft_id, reply_hash)):
        remedy = "Mend them, and send the whole reply again."
        raise Faulty(f"The reply to {draft_id} has faults.", remedy=remedy, faults=faults)
    if job.phase != "waiting":
        return None
    if draft_id not in job.wanted:
        raise Refused(f"{draft_id} was withdrawn, since what it rested on has changed.", remedy=_GO_ON)
    return "unsent"


def answer(project: Project, draft_id: str, reply_hash: Hash, by: str) -> events.DraftAnswered:
    if state_of_reply(project, draft_id, reply_hash) != "unsent":
        raise Superseded("The run is checking a reply, or has this one.")
    call_id = asker_of(project, draft_id).call_id
    return events.DraftAnswered(call_id=call_id, draft_id=draft_id, reply_hash=reply_hash, by=by)


def waits_for_draft(project: Project, job: Job) -> bool:
    """Whether it does, or the run ahead of it in its queue."""
    return not job.done and any(ahead.agent == job.agent and ahead.phase == "waiting" for ahead in project.under_way)
