"""What has become of the statements that were sent before."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from devloop.contracts.prd import Input, Requirement
from devloop.contracts.statements import LedgerEntry, Statement
from devloop.project.prd import Prd
from devloop.project.statements import stated_by
from devloop.text.shortlist import canonical
from devloop_pm.resent.pairing import likeness


class Original(NamedTuple):
    """A statement in the text that first had it. Sortings, decisions and redrafts are entered only there."""

    sent: Input
    entry: LedgerEntry

    def carried_to(self, statement: Statement) -> LedgerEntry:
        first = self.sent.call_id, self.entry.statement.number
        return self.entry.model_copy(update={"statement": statement, "carried": True, "carried_from": first})


class Originals:
    def __init__(self, prd: Prd) -> None:
        self._prd = prd

    def __iter__(self) -> Iterator[Original]:
        """Oldest first."""
        return (
            Original(sent, entry) for sent in self._prd.inputs.values() for entry in sent.ledger if not entry.carried
        )

    def of(self, sent: Input, entry: LedgerEntry) -> Original:
        """A line that was refused with others may cite all that they lost to. It stands for the likest of those."""
        sent, entry = self._first(sent, entry)
        if entry.became == "declined" and entry.requirement_ids[1:]:
            requirements, said = self._prd.all(Requirement), entry.statement.text
            key = max(entry.requirement_ids, key=lambda key: likeness(said, requirements[key].text))
            entry = entry.model_copy(update={"requirement_ids": (key,)})
        return Original(sent, entry)

    def _first(self, sent: Input, entry: LedgerEntry) -> Original:
        if entry.carried_from:
            first = self._prd.inputs[entry.carried_from[0]]
            return Original(first, first.ledger[entry.carried_from[1] - 1])
        found = self._by_words.get(canonical(entry.statement.text)) if entry.carried else None
        return found or Original(sent, entry)

    @cached_property
    def _by_words(self) -> dict[str, Original]:
        """For the logs of earlier releases, whose carried entries do not say where they came from."""
        return {canonical(original.entry.statement.text): original for original in self}


def sorted_before(prd: Prd, statements: Sequence[Statement]) -> dict[int, Original]:
    """By number, the statements that a person sorted in any earlier text, or that still wait there to be sorted.

    A sorted one that is sent by itself is news.
    """
    earlier = {
        _place(
            entry.statement, sent.ledger[entry.statement.parent - 1].statement if entry.statement.parent else None
        ): (Original(sent, entry))
        for sent in prd.inputs.values()
        for entry in sent.ledger
        if (entry.guess or entry.sorted_as) and not entry.carried
        if entry.guess or (len(statements) > 1 and (entry.became == "context" or stated_by(prd, entry)))
    }
    places = (
        (said.number, _place(said, statements[said.parent - 1] if said.parent else None))
        for said in (statements if earlier else ())
    )
    return {number: earlier[place] for number, place in places if place in earlier}


def _place(statement: Statement, parent: Statement | None) -> tuple[str, str]:
    """The same words may mean something else under another heading or lead-in."""
    return canonical(statement.text), canonical(parent.text) if parent else ""


def without_guesses(unsure: Iterable[Original]) -> tuple[Input, ...]:
    """Their texts, restated so that they need no sorting."""
    ledgers: dict[str, dict[int, LedgerEntry]] = defaultdict(dict)
    texts = {}
    for sent, entry in unsure:
        texts[sent.call_id] = sent
        ledgers[sent.call_id][entry.statement.number] = entry.model_copy(update={"guess": None})
    return tuple(texts[key].model_copy(update={"ledger": tuple(own.values())}) for key, own in ledgers.items())
