"""What revisions of the PRD did to its requirements, as a person would count it."""

from typing import NamedTuple

from devloop.contracts.changes import SpecChange
from devloop.contracts.prd import Requirement
from devloop.project.history import diff
from devloop.project.state import Project

_SAID = {"text", "kind", "priority", "status"}


class Edited(NamedTuple):
    added: list[Requirement]
    changed: list[Requirement]
    removed: list[Requirement]
    confirmed: list[Requirement]
    """They read as before, and are no longer inferred."""


def edited_between(project: Project, start: int, end: int) -> Edited:
    found = diff(project, start, end).requirements
    changed, confirmed = [], []
    for pair in found.changed:
        if pair.before.model_dump(include=_SAID) != pair.after.model_dump(include=_SAID):
            changed.append(pair.after)
        elif pair.before.inferred and not pair.after.inferred:
            confirmed.append(pair.after)
    return Edited(found.added, changed, found.removed, confirmed)


def edited_by(project: Project, change: SpecChange) -> Edited:
    start = project.editions[change.base_rev - 1].change.prd_rev if change.base_rev else 0
    return edited_between(project, start, change.prd_rev)
