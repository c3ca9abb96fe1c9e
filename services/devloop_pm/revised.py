"""A revised copy of an earlier document: which statements are the same, and which requirements lost theirs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from devloop.contracts.prd import Input, Requirement
from devloop.contracts.statements import LedgerEntry, Statement
from devloop.project.prd import Prd
from devloop.text.shortlist import canonical

# The share of the earlier document's statements that a copy must still have.
SHARED_UNDER_ITS_NAME = 0.3
SHARED_UNDER_ANOTHER = 0.6


@dataclass(frozen=True)
class Copy:
    carried: dict[int, LedgerEntry] = field(default_factory=dict)
    """Statement number → its entry, for those that need no plan."""
    lost: dict[str, range] = field(default_factory=dict)
    """Requirement id → the new statements that stand where its own did."""
    reopened: dict[int, list[str]] = field(default_factory=dict)
    """Statement number → the lost requirements that it was the last remaining part of."""


def compare_with_earlier(prd: Prd, filename: str | None, statements: Sequence[Statement]) -> Copy:
    if filename is None or not prd.rev:
        return Copy()
    signatures = _signatures(statements)
    said = {text for text, _ in signatures}
    for earlier in reversed(list(prd.inputs.values())):
        if earlier.filename is None:
            continue
        texts = {canonical(entry.statement.text) for entry in earlier.ledger if entry.statement.form != "heading"}
        needed = SHARED_UNDER_ITS_NAME if earlier.filename == filename else SHARED_UNDER_ANOTHER
        if texts and len(texts & said) >= needed * len(texts):
            return _match(prd, earlier, statements, signatures)
    return Copy()


def _signatures(statements: Sequence[Statement]) -> list[tuple[str, str]]:
    """The same words mean something else under another lead-in."""
    texts = [canonical(statement.text) for statement in statements]
    return [(text, texts[one.parent - 1] if one.parent else "") for text, one in zip(texts, statements, strict=True)]


def _match(prd: Prd, earlier: Input, statements: Sequence[Statement], signatures: list[tuple[str, str]]) -> Copy:
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    for statement, signature in zip(reversed(statements), reversed(signatures), strict=True):
        places[signature].append(statement.number)
    same: dict[int, LedgerEntry] = {}
    gone: dict[str, int] = {}
    last = 0
    for entry, signature in zip(earlier.ledger, _signatures([one.statement for one in earlier.ledger]), strict=True):
        if places[signature]:
            same[last := places[signature].pop()] = entry
        else:
            gone |= dict.fromkeys(entry.requirement_ids, last)

    # A requirement made of several statements, such as a list of fields, is planned again whole if one of them went.
    stated = [key for entry in same.values() if entry.became == "requirement" for key in entry.requirement_ids]
    repeated = {key for entry in same.values() for key in entry.requirement_ids} - set(stated)
    next_same = [len(statements) + 1] * (len(statements) + 2)
    for number in range(len(statements), 0, -1):
        next_same[number] = number if number in same else next_same[number + 1]
    requirements = prd.all(Requirement)
    lost = {
        key: range(after + 1, next_same[after + 1])
        for key, after in gone.items()
        if requirements[key].status == "active" and key not in repeated
    }
    carried = {
        number: entry.model_copy(update={"statement": statements[number - 1], "carried": True})
        for number, entry in same.items()
        if lost.keys().isdisjoint(entry.requirement_ids)
    }
    remains = {key: number for number, entry in same.items() for key in entry.requirement_ids if key in lost}
    reopened: dict[int, list[str]] = defaultdict(list)
    for key, number in remains.items():
        reopened[number].append(key)
    return Copy(carried, lost, reopened)
