"""What each pending unit waits for, by name, and which units a person should look at again."""

from collections.abc import Iterable, Iterator

from devloop.contracts.design import Unit
from devloop.contracts.design_views import UnitView, UnitWait
from devloop.contracts.queue import Wait
from devloop.project import changes
from devloop.project.queue import waits
from devloop.project.state import Project
from devloop.project.work import Work


def is_flagged(work: Work, unit: Unit) -> bool:
    """It passed before a dependency changed, or its requirements have changed under a person's edit."""
    progress = work.progress(unit.id)
    return unit.needs_review or (progress.status == "passed" and bool(progress.flagged_by))


def with_waits(project: Project, views: Iterable[UnitView]) -> Iterator[UnitView]:
    why = waits(project)
    for view in views:
        if view.status == "pending" and (reason := why(view)):
            yield view.model_copy(update={"waits_for": UnitWait(reason=reason, ids=_awaited(project, view, reason))})
        else:
            yield view


def _awaited(project: Project, unit: Unit, reason: Wait) -> list[str]:
    work = project.work
    if reason == "approval":
        # With no standing change, it is the cancelled one that must be opened again.
        candidates = (*changes.chain(work), *reversed(work.changes.values()))
        return [change.id for change in candidates if changes.units_of(change, [unit])][:1]
    if reason == "dependencies":
        return [key for key in unit.depends_on if work.progress(key).status != "passed"]
    if reason == "conflict":
        conflicts = (asked for asked in project.interventions.values() if asked.reason == "prd_conflict")
        return [asked.id for asked in conflicts if not set(asked.requirement_ids).isdisjoint(unit.requirement_ids)]
    return []
