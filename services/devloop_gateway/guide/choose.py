"""Which step comes next. It reads only the folded state."""

from typing import NamedTuple

from devloop.contracts.changes import SpecChange
from devloop.contracts.design import Unit
from devloop.contracts.inbox import InboxItem
from devloop.contracts.next_step import StepKind
from devloop.project import changes, queue
from devloop.project.inbox import waiting
from devloop.project.pending import is_design_due
from devloop.project.state import Project

MOST_DECISIONS = 20


class Choice(NamedTuple):
    kind: StepKind
    id: str | None = None
    items: tuple[InboxItem, ...] = ()


def is_closed(project: Project) -> bool:
    return project.status in ("shipped-final", "abandoned")


def is_working(project: Project) -> bool:
    """True while the services can get further with nobody's help."""
    if is_closed(project):
        return False
    return is_design_due(project) or any(job.phase != "waiting" for job in project.under_way)


def choose(project: Project) -> Choice:
    inbox = [wait.item for wait in waiting(project)]

    def of_kind(*kinds: str) -> list[InboxItem]:
        return [item for item in inbox if item.kind in kinds]

    if drafts := of_kind("draft"):
        return Choice("draft", drafts[0].id)
    if is_working(project):
        return Choice("working", next((job.call_id for job in project.under_way), None))
    if stopped := of_kind("run"):
        return Choice("stopped", stopped[0].id, (stopped[0],))
    asked = of_kind("conflict", "question")
    if decisions := [item for item in asked if project.interventions[item.id].reason != "assumption"]:
        return Choice("decision", decisions[0].id, tuple(decisions[:MOST_DECISIONS]))
    if unapproved := of_kind("change"):
        return Choice("approval", unapproved[0].id, (*_new_questions(project, asked), unapproved[0]))
    if handoff := of_kind("handoff"):
        return Choice("handoff", handoff[0].id, (*asked, *handoff))
    if blocked := of_kind("unit"):
        return Choice("blocked", blocked[0].id, tuple(blocked[:MOST_DECISIONS]))
    if change := change_to_finish(project):
        return Choice("finish", change.id)
    if ready := ready_units(project):
        return Choice("unit", ready[0].id)
    return Choice("nothing" if project.prd_rev or is_closed(project) else "brief")


def ready_units(project: Project) -> list[Unit]:
    if is_closed(project):
        return []
    why_not, progress = queue.waits(project), project.work.progress
    return [
        unit for unit in project.design.units.values() if progress(unit.id).status == "pending" and not why_not(unit)
    ]


def change_to_finish(project: Project) -> SpecChange | None:
    """The last of the approved changes that can be archived now. They are archived in order."""
    found, standing = None, changes.chain(project.work) if project.status != "abandoned" else []
    approved = [change for change in standing if change.status in changes.APPROVED]
    for change in standing:
        if change.status == "archived":
            continue
        is_built = not changes.unfinished(project, change)
        if not (change.status == "synced" or (change.status in changes.UNDER_WAY and is_built)):
            break
        # One whose units a later change has taken over is finished with that change.
        if changes.units_of(change, project.design.units.values()) or change is approved[-1]:
            found = change
    return found


def _new_questions(project: Project, questions: list[InboxItem]) -> list[InboxItem]:
    """The person has seen the earlier ones, with a change that they approved."""
    approved = (change.prd_rev for change in changes.chain(project.work) if change.status in changes.APPROVED)
    seen = max(approved, default=0)
    return [item for item in questions if (question := project.prd.find(item.id)) and question.rev > seen]
