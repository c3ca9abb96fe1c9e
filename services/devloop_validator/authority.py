"""Nothing that a person has said is changed or retired without a person's recorded decision."""

from collections.abc import Collection, Iterator

from devloop.contracts.prd import Change, Requirement
from devloop.contracts.runs import Issue
from devloop.project.prd import Prd
from devloop.project.statements import statement_id


def check_authority(before: Prd, change: Change, decided: Collection[str]) -> Iterator[Issue]:
    """`decided` are the requirements and statements that the run's edit, sorting or decision is about."""
    if change.rev != before.rev + 1 or any(one.rev != change.rev for one in change.items()):
        yield Issue(rule="next_revision", message=f"Every record must be of revision {before.rev + 1}.")
    for one in change.items():
        if (old := before.find(one.id)) and type(old) is not type(one):
            yield Issue(rule="id_never_reused", message=f"{one.id} is the id of something else.")
    for new in change.requirements:
        if (earlier := before.all(Requirement).get(new.id)) is None:
            continue
        if earlier.status == "removed":
            yield Issue(rule="id_never_reused", message=f"{new.id} was retired in revision {earlier.rev}.")
        elif not (new.id in decided or _extended(earlier, new) or _corrected(earlier, new) or _sharpened(earlier, new)):
            yield Issue(rule="change_is_decided", message=f"{new.id} would change, and nobody decided that.")
    yield from _sorting_is_kept(before, change, decided)


def _sorting_is_kept(before: Prd, change: Change, decided: Collection[str]) -> Iterator[Issue]:
    restated = [sent for sent in change.inputs if sent.call_id in before.inputs]
    places = {call_id: place for place, call_id in enumerate(before.inputs, 1)} if restated else {}
    for sent in restated:
        chosen = {entry.statement.number: entry.sorted_as for entry in before.inputs[sent.call_id].ledger}
        for entry in sent.ledger:
            key = statement_id(places[sent.call_id], entry.statement.number)
            if entry.sorted_as != chosen.get(entry.statement.number) and key not in decided:
                yield Issue(rule="change_is_decided", message=f"{key} would be sorted anew, and nobody decided that.")


def _sharpened(old: Requirement, new: Requirement) -> bool:
    """A person who repeats a requirement may give it a priority, and makes an inferred one their own."""
    return not new.inferred and (old.text, old.kind, old.status) == (new.text, new.kind, new.status)


def _extended(old: Requirement, new: Requirement) -> bool:
    """To ask for what was only out of scope needs no further decision."""
    return old.kind == "out_of_scope" and new.status == "removed" and bool(new.superseded_by) and new.text == old.text


def _corrected(old: Requirement, new: Requirement) -> bool:
    """What a model only inferred gives way to a person's words."""
    return old.inferred and (bool(new.superseded_by) or not new.inferred)
