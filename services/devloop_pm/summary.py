"""What a run tells people that it did."""

from collections import defaultdict
from collections.abc import Sequence

from devloop.contracts.assessment import Assessment
from devloop.contracts.prd import Change, Item, Requirement, Story
from devloop.project.prd import Prd
from devloop.text.phrases import Words, shorten
from devloop_pm import reviews

MOST_QUOTED = 3


def change_summary(say: Words, before: Prd, change: Change) -> str:
    if not before.rev:
        counts = {"requirement": change.requirements, "feature": change.features, "story": change.stories}
        created = say("created", title=change.title)
        return " · ".join([created, *(say.count(len(records), noun) for noun, records in counts.items())])
    if change.redraft:
        prd = before.after(change)
        sizes = {"requirement": len(prd.wordings), "feature": len(prd.sizes), "story": len(prd.standing(Story))}
        return " · ".join([say("summary_redrafted"), *(say.count(number, noun) for noun, number in sizes.items())])
    # What follows from a change of requirements is on the changes page, and would bury it here.
    records: Sequence[Item] = change.requirements or (() if change.inputs else tuple(change.items()))
    groups: dict[str, list[Item]] = defaultdict(list)
    for record in records:
        groups[_what_befell(before, record)].append(record)
    parts = [say(f"summary_{name}", what=_named(say, group)) for name, group in groups.items()]
    if chosen := _sorted(before, change):
        parts.insert(0, say("summary_sorted", what=say.count(chosen, "statement")))
    elif not parts and any(entry.guess and not entry.carried for sent in change.inputs for entry in sent.ledger):
        return say("summary_unsure")
    decided = say("summary_decided", label=change.decision)
    return " · ".join(parts) or (decided if change.decision else say("summary_context"))


def _sorted(before: Prd, change: Change) -> int:
    """A decision restates sorted entries too, and sorts none."""
    restated = (sent for sent in change.inputs if sent.call_id in before.inputs and not change.decision)
    return sum(entry.sorted_as is not None for sent in restated for entry in sent.ledger)


def fate(before: Prd, record: Item) -> str:
    if record.status == "removed":
        return "removed"
    old = before.find(record.id)
    return "added" if old is None else "restored" if old.status == "removed" else "changed"


def _what_befell(before: Prd, record: Item) -> str:
    old = before.all(Requirement).get(record.id)
    if not (isinstance(record, Requirement) and old and (old.text, old.status) == (record.text, record.status)):
        return fate(before, record)
    if old.kind != record.kind and "out_of_scope" in (old.kind, record.kind):
        return "excluded" if record.kind == "out_of_scope" else "restored"
    return "confirmed" if old.inferred and not record.inferred else "changed"


def run_summary(say: Words, published: str, assessment: Assessment, unsure: int) -> str:
    parts = [published] if published else []
    if len(assessment.disputes) == 1:
        parts.append(reviews.detail(say, assessment.disputes[0]))
    elif assessment.disputes:
        parts.append(say.count(len(assessment.disputes), "decision"))
    if assessment.declined:
        parts.append(say("summary_declined", what=say.join([f"“{text}”" for text in assessment.declined])))
    if assessment.duplicates:
        parts.append(say("summary_repeats", what=reviews.name_ids(say, list(assessment.duplicates))))
    waiting = f" · {say.count(unsure, 'unsorted')}" if unsure else ""
    return shorten(" · ".join([*parts, *assessment.departures]) or say("summary_nothing"), 500 - len(waiting)) + waiting


def _named(say: Words, records: Sequence[Item]) -> str:
    if len(records) > MOST_QUOTED:
        return f"{say.count(len(records), 'requirement')} ({reviews.name_ids(say, [one.id for one in records])})"
    return say.join([f"{one.id} “{shorten(_gist(one), 70)}”" for one in records])


def _gist(record: Item) -> str:
    return str(next(getattr(record, name) for name in ("text", "name", "title") if hasattr(record, name)))
