"""What people have changed in each requirement, as against what the versions of a document changed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from devloop.contracts.prd import Change, Requirement
from devloop.project.prd import Prd


@dataclass
class History:
    first: Requirement
    edited: set[str] = field(default_factory=set)
    """The names of the fields that people changed."""

    stated_criteria: tuple[str, ...] = ()
    """As a document last gave them."""

    added_criteria: set[str] = field(default_factory=set)
    """By feedback."""


def histories(prd: Prd, changes: Iterable[Change]) -> dict[str, History]:
    """By requirement id. `changes` are all of the PRD's, oldest first."""
    records: dict[str, list[tuple[Change, Requirement]]] = defaultdict(list)
    for change in changes:
        for record in change.requirements:
            records[record.id].append((change, record))
    found = {key: _history(prd, own) for key, own in records.items()}
    # To refuse a document's change is to make the requirement differ from the document.
    for entry in (entry for sent in prd.inputs.values() if sent.resent for entry in sent.ledger):
        for key in entry.requirement_ids if entry.became == "declined" else ():
            found[key].edited |= {"text", "priority"}
    return found


def _history(prd: Prd, records: list[tuple[Change, Requirement]]) -> History:
    old = records[0][1]
    history = History(old, stated_criteria=old.criteria)
    for change, new in records[1:]:
        sent = prd.inputs.get(new.source.call_id)
        if new.source != old.source and sent and sent.resent == "whole":
            stated = tuple(text for text in new.criteria if text not in history.added_criteria)
            history.stated_criteria = stated or history.stated_criteria
        elif not change.redraft:
            history.edited |= {
                name for name in ("text", "kind", "priority") if getattr(new, name) != getattr(old, name)
            }
            history.added_criteria |= set(new.criteria) - set(old.criteria)
        old = new
    return history
