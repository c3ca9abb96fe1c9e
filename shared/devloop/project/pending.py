"""What work waits for which service. Each answer is the sequence of the event that left the work."""

from collections.abc import Sequence

from devloop.contracts.queries import DesignStatus
from devloop.project.jobs import Job, Phase
from devloop.project.state import Project

LEAVE_NO_WORK = frozenset(
    {"agent.started", "agent.todolist", "agent.step", "agent.model_called", "unit.claimed", "unit.lease_renewed"}
)


def for_pm(project: Project) -> int | None:
    return _since(project.queue, "drafting", "closing")


def for_architect(project: Project) -> int | None:
    return _since(project.design_queue, "drafting", "closing")


def design_due(project: Project) -> int | None:
    return project.due_seq


def prd_to_validate(project: Project) -> int | None:
    return _since(project.queue, "validating")


def design_to_validate(project: Project) -> int | None:
    return _since(project.design_queue, "validating")


def to_index(project: Project) -> int | None:
    # Unlike the phases of a run, this outlives the run: a failed index is retried.
    return project.publications[-1].seq if project.indexed_rev < project.prd_rev else None


def to_erase(project: Project) -> int | None:
    return project.purge_seq


def job_begun_by(project: Project, seq: int) -> Job | None:
    return next((job for job in project.under_way if job.phase_seq == seq), None)


def design_status(project: Project) -> DesignStatus:
    if not project.prd_rev:
        return "none"
    if project.design_queue:
        return "designing"
    if project.design.prd.rev == project.prd_rev:
        return "current"
    if not project.handed_off:
        return "offered"
    if project.last_patch and project.last_patch.prd_rev == project.prd_rev:
        return "failed"
    return "held" if is_disputed(project) or project.status == "abandoned" else "designing"


def is_disputed(project: Project) -> bool:
    return any(one.reason == "prd_conflict" for one in project.interventions.values())


def is_design_due(project: Project) -> bool:
    """It waits for the PM's queue to drain: a run may yet open a conflict, and one patch can serve many revisions."""
    return not (project.queue or project.design_queue) and design_status(project) == "designing"


def _since(queue: Sequence[Job], *phases: Phase) -> int | None:
    return queue[0].phase_seq if queue and queue[0].phase in phases else None
