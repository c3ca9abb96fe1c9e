"""The lists of a text, which a flow or a screen may be drawn from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from devloop.contracts.prd import Requirement
from devloop.contracts.statements import LedgerEntry, Statement
from devloop_pm.chapters import squeezed


class Siblings(NamedTuple):
    above: Sequence[Statement]
    """What they stand under, nearest first."""
    entries: Sequence[LedgerEntry]


def siblings(statements: Sequence[Statement], ledger: Sequence[LedgerEntry]) -> Iterator[Siblings]:
    under: dict[int | None, list[LedgerEntry]] = defaultdict(list)
    for entry in sorted(ledger, key=lambda entry: entry.statement.number):
        under[entry.statement.parent].append(entry)
    for parent, entries in under.items():
        above = []
        while parent:
            above.append(statements[parent - 1])
            parent = above[-1].parent
        yield Siblings(above, entries)


def can_be_drawn(entries: Sequence[LedgerEntry], wanted: Mapping[str, Requirement]) -> bool:
    """Whether something in them is new, and all of them hold. A drawing with a part left out would be false."""

    def holds(entry: LedgerEntry) -> bool:
        if entry.guess or entry.role == "question" or entry.became in ("disputed", "declined"):
            return False
        said = squeezed(entry.statement.text) if entry.carried else ""
        return all(key in wanted and said in squeezed(wanted[key].text) for key in entry.requirement_ids)

    return not all(entry.carried for entry in entries) and all(map(holds, entries))
