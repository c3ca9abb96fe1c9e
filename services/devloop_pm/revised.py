"""A revised copy of an earlier document: which statements are the same, and which requirements lost theirs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from devloop.contracts.patterns import STANDARD_INPUT
from devloop.contracts.prd import Input, Requirement
from devloop.contracts.statements import LedgerEntry, Statement
from devloop.project.prd import Prd
from devloop.project.statements import stated_by
from devloop.text.shortlist import Shortlist, canonical
from devloop.text.statements import CELL_BORDER
from devloop.text.words import search_terms

# What a copy must share: of the shorter document under the same name, and of the earlier one under another.
SHARED_UNDER_ITS_NAME = 0.3
SHARED_UNDER_ANOTHER = 0.6
SHARED_BY_A_REWORDING = 0.5


@dataclass(frozen=True)
class Copy:
    carried: dict[int, LedgerEntry] = field(default_factory=dict)
    """Statement number → its entry, for those that need no plan."""
    lost: dict[str, str] = field(default_factory=dict)
    """Id → text, of the requirements whose statements are gone."""
    withdrawn: tuple[str, ...] = ()
    """The background and the goals that are gone."""
    lapsed: tuple[Input, ...] = ()
    """The unsure statements that are gone, restated as ones that need no sorting."""
    unsure: frozenset[int] = frozenset()
    """The statements that were sent before, and still wait to be sorted."""

    def rewordings(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        """For each new text, the lost requirement that it has most of the words of, if there is one."""
        restated = set(map(canonical, texts)) if self.lost else set()
        shortlist = Shortlist()
        if not (lost := [key for key, text in self.lost.items() if canonical(text) not in restated]):
            return [()] * len(texts)
        for key in lost:
            shortlist.add(key, self.lost[key])
        return [tuple(key for key in shortlist.nearest(text, 1) if _alike(text, self.lost[key])) for text in texts]


def _alike(one: str, other: str) -> bool:
    first, second = set(search_terms(one)), set(search_terms(other))
    return len(first & second) >= max(SHARED_BY_A_REWORDING * min(len(first), len(second)), 1)


def compare_with_earlier(prd: Prd, arrivals: Sequence[str], filename: str | None, new: Sequence[Statement]) -> Copy:
    """`arrivals` are the project's call ids, oldest first."""
    if filename is None or not prd.rev:
        return Copy()
    said = _gists(new)
    for earlier in (prd.inputs[key] for key in reversed(arrivals) if key in prd.inputs and prd.inputs[key].filename):
        had = _gists(entry.statement for entry in earlier.ledger)
        same_name = earlier.filename == filename != STANDARD_INPUT
        needed = SHARED_UNDER_ITS_NAME * min(len(had), len(said)) if same_name else SHARED_UNDER_ANOTHER * len(had)
        # Two messages that both end in "Thanks." are not one document.
        asked = _gists(entry.statement for entry in earlier.ledger if entry.became != "context")
        if len(had & said) >= needed and not asked.isdisjoint(said):
            return _match(prd, _as_sorted_since(prd, _up_to_date(prd, earlier)), new)
    return Copy()


def with_sorted(prd: Prd, copy: Copy, new: Sequence[Statement]) -> Copy:
    """A statement that comes again, in any text, keeps the role that a person gave it. Sent by itself, it is news."""
    if not (earlier := _sortable(prd)):
        return copy
    carried, unsure = dict(copy.carried), set()
    for statement, signature in zip(new, _signatures(new), strict=True):
        if statement.number in carried or signature not in earlier:
            continue
        _, entry = earlier[signature]
        if entry.guess:
            unsure.add(statement.number)
        elif len(new) > 1 and (entry.became == "context" or stated_by(prd, entry)):
            carried[statement.number] = entry.model_copy(update={"statement": statement, "carried": True})
    kept = {key for number, entry in carried.items() if number not in copy.carried for key in entry.requirement_ids}
    lost = {key: text for key, text in copy.lost.items() if key not in kept}
    return replace(copy, carried=carried, lost=lost, unsure=frozenset(unsure))


def _sortable(prd: Prd) -> dict[tuple[str, str], tuple[Input, LedgerEntry]]:
    """By signature, the statements that are unsure or that a person sorted, each in the text that first had it."""
    return {
        (canonical(said.text), canonical(sent.ledger[said.parent - 1].statement.text) if said.parent else ""): (
            sent,
            entry,
        )
        for sent in prd.inputs.values()
        for entry in sent.ledger
        if (entry.guess or entry.sorted_as) and not entry.carried
        for said in [entry.statement]
    }


def _as_sorted_since(prd: Prd, ledger: Sequence[LedgerEntry]) -> Sequence[LedgerEntry]:
    """People sort a statement in the text that first had it, which the copies that carry it do not show."""
    if not (any(entry.carried for entry in ledger) and (earlier := _sortable(prd))):
        return ledger
    signatures = _signatures([entry.statement for entry in ledger])
    return [
        earlier[signature][1].model_copy(update={"statement": entry.statement})
        if entry.carried and signature in earlier
        else entry
        for entry, signature in zip(ledger, signatures, strict=True)
    ]


def _lapsed(prd: Prd, gone: Sequence[tuple[str, str]]) -> tuple[Input, ...]:
    earlier = _sortable(prd) if gone else {}
    ledgers: dict[str, list[LedgerEntry]] = defaultdict(list)
    for sent, entry in (earlier[signature] for signature in dict.fromkeys(gone) if signature in earlier):
        if entry.guess:
            ledgers[sent.call_id].append(entry.model_copy(update={"guess": None}))
    return tuple(prd.inputs[key].model_copy(update={"ledger": tuple(ledger)}) for key, ledger in ledgers.items())


def _gists(statements: Iterable[Statement]) -> set[str]:
    """A row is known by its longest cell, and a table's header says nothing about which document it is."""
    listed = list(statements)
    above = {one.parent for one in listed}
    told = (one for one in listed if one.form != "heading" and not (one.form == "row" and one.number in above))
    return {canonical(max(one.text.split(CELL_BORDER), key=len)) for one in told}


def _up_to_date(prd: Prd, earlier: Input) -> Sequence[LedgerEntry]:
    """An entry that was carried while it was disputed has been settled, if at all, in the input that first had it."""
    if not any(entry.carried and entry.became == "disputed" for entry in earlier.ledger):
        return earlier.ledger
    first = {one.statement.text: one for sent in prd.inputs.values() for one in sent.ledger if not one.carried}
    return [
        first.get(one.statement.text, one).model_copy(update={"statement": one.statement})
        if one.carried and one.became == "disputed"
        else one
        for one in earlier.ledger
    ]


def _signatures(statements: Sequence[Statement]) -> list[tuple[str, str]]:
    """The same words may mean something else under another heading or lead-in."""
    texts = [canonical(statement.text) for statement in statements]
    return [(text, texts[one.parent - 1] if one.parent else "") for text, one in zip(texts, statements, strict=True)]


def _match(prd: Prd, ledger: Sequence[LedgerEntry], statements: Sequence[Statement]) -> Copy:
    requirements = prd.all(Requirement)
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    for statement, signature in zip(reversed(statements), reversed(_signatures(statements)), strict=True):
        places[signature].append(statement.number)
    present = set(places)
    same: dict[int, LedgerEntry] = {}
    unmatched: list[LedgerEntry] = []
    signatures = _signatures([entry.statement for entry in ledger])
    for entry, signature in zip(ledger, signatures, strict=True):
        if places[signature]:
            same[places[signature].pop()] = entry
        else:
            unmatched.append(entry)

    # Moving a line must not bring back what a person has since declined, retired or reworded.
    moved = {text: numbers for (text, _), numbers in places.items() if numbers}
    gone: list[LedgerEntry] = []
    for entry in unmatched:
        if (numbers := moved.get(canonical(entry.statement.text))) and _overruled(prd, entry):
            same[numbers.pop()] = entry
        else:
            gone.append(entry)

    # A requirement made of several statements, such as a list of fields, is planned again whole if one of them went.
    stated = {key for entry in same.values() if entry.became == "requirement" for key in entry.requirement_ids}
    repeated = {key for entry in same.values() for key in entry.requirement_ids} - stated
    orphans = (requirements[key] for entry in gone for key in entry.requirement_ids if key not in repeated)
    lost = {one.id: one.text for one in orphans if one.status == "active"}
    carried = {
        number: entry.model_copy(update={"statement": statements[number - 1], "carried": True})
        for number, entry in same.items()
        if lost.keys().isdisjoint(entry.requirement_ids)
    }
    told = (entry.statement.text for entry in gone if entry.role in ("background", "goal"))
    unsure = (signatures[entry.statement.number - 1] for entry in gone if entry.guess)
    lapsed = _lapsed(prd, [signature for signature in unsure if signature not in present])
    return Copy(carried, lost, tuple(text for text in told if canonical(text) not in moved), lapsed)


def _overruled(prd: Prd, entry: LedgerEntry) -> bool:
    if entry.sorted_as:
        return True
    cited = [prd.all(Requirement)[key] for key in entry.requirement_ids]
    said = canonical(entry.statement.text)
    reworded = entry.became == "requirement" and any(said not in canonical(one.source.quote) for one in cited)
    return reworded or entry.became in ("declined", "disputed") or any(one.status == "removed" for one in cited)
