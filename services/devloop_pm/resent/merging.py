"""Turns the plan of a new version into what it changes: edits, additions, lines that return, and what it drops."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from devloop.contracts.assessment import Heading, Proposal
from devloop.contracts.prd import Requirement
from devloop.contracts.statements import LedgerEntry
from devloop.text.phrases import Words
from devloop.text.shortlist import canonical
from devloop_pm.agenda import heading_of
from devloop_pm.chapters import squeezed
from devloop_pm.drafts import RequirementDraft
from devloop_pm.resent.differences import Differences
from devloop_pm.resent.lines import Line
from devloop_pm.resent.pairing import likeness
from devloop_pm.resent.requirement import RequirementMerge, Stated
from devloop_pm.specs.paragraphs import CRITERIA_LABEL

Propose = Callable[[RequirementDraft, Heading, int], Proposal]


class Merged(NamedTuple):
    proposals: tuple[Proposal, ...]
    carried: dict[int, LedgerEntry]
    """By number, the entries of the statements that stay as they were, unless a proposal cites them."""

    dropped: tuple[str, ...]


def merge(
    say: Words, differences: Differences, planned: Sequence[Proposal], unsure: Sequence[int], propose: Propose
) -> Merged:
    """`unsure` are the statements that the plan could not sort. `propose` quotes a draft's statements."""
    merger = _Merger(say, differences, propose, first_number=max((new.number for new in planned), default=0) + 1)
    proposals = tuple(merger.proposals(planned, unsure)) if differences.resent else tuple(planned)
    carried = {
        number: original.carried_to(differences.statements[number - 1]) for number, original in merger.kept.items()
    }
    for number in differences.headings:
        carried[number] = LedgerEntry(statement=differences.statements[number - 1], became="context", role="heading")
    return Merged(proposals, carried, tuple(merger.dropped()))


class _Merger:
    def __init__(self, say: Words, differences: Differences, propose: Propose, first_number: int) -> None:
        self._say, self._differences, self._propose = say, differences, propose
        self._prd, self._numbers = differences.prd, count(first_number)
        self._claimed: set[str] = set()
        self.kept = dict(differences.kept)
        self._surviving: dict[str, list[int]] = defaultdict(list)
        """Requirement id → the numbers of the new lines that its lines became."""

        for number, old in differences.was.items():
            for key in old.entry.requirement_ids:
                self._surviving[key].append(number)

    def proposals(self, planned: Sequence[Proposal], unsure: Sequence[int]) -> Iterator[Proposal]:
        differences = self._differences
        targets = self._targets(planned)
        for proposal in planned:
            if key := targets.get(proposal.number):
                yield from self._merged(key, proposal)
            else:
                yield self._added(proposal)
        # A line that was a requirement stays one, although the engine is unsure of its new words.
        doubted = differences.changed.intersection(unsure)
        for key, numbers in self._surviving.items():
            is_due = doubted.intersection(numbers) if key in differences.stale else any(map(self._is_refiled, numbers))
            if is_due and key not in self._claimed:
                yield from self._merged(key, None)

    def dropped(self) -> Iterator[str]:
        """If a person has put a requirement out of scope, the document only agrees."""
        differences = self._differences
        kept = {key for original in differences.kept.values() for key in original.entry.requirement_ids}
        for key in (key for key in differences.lost if key not in self._claimed and key not in kept):
            is_excluded = self._prd.all(Requirement)[key].kind == "out_of_scope"
            if not (is_excluded and "kind" in differences.histories[key].edited):
                yield key

    def _is_refiled(self, number: int) -> bool:
        """Whether the cells beside a line, or the headings above it, say something else of it."""
        old, new = self._differences.was[number].line, self._differences.lines[number - 1]
        kinds = old.kind or (new.kind != "out_of_scope" and new.kind), new.kind
        stated = (kinds, (old.actor, new.actor), (old.epic, new.epic), (old.criteria, new.criteria))
        return new.priority not in ("unset", old.priority) or any(now and now != was for was, now in stated)

    def _targets(self, planned: Sequence[Proposal]) -> dict[int, str]:
        """Proposal number → the requirement that it was. One line may have given several, so the likest go first."""
        requirements, targets = self._prd.all(Requirement), dict[int, str]()
        by_words = {canonical(text): key for key, text in self._prd.wordings.items()} if planned else {}
        scored = []
        for proposal in (proposal for proposal in planned if not proposal.inferred):
            same = by_words.get(canonical(proposal.text))
            named = [same, *(proposal.compared.against if proposal.compared else ())]
            stale = {key for key in named if key in self._differences.stale and key in self._prd.wordings}
            for key in {*self._stated_by(proposal), *stale}:
                if same in (None, key):
                    score = likeness(proposal.text, requirements[key].text) + (key in stale)
                    scored.append((-score, proposal.number, key))
        for _, number, key in sorted(scored):
            if number not in targets and key not in self._claimed:
                targets[number] = key
                self._claimed.add(key)
        return targets

    def _stated_by(self, proposal: Proposal) -> Iterator[str]:
        """The requirements that its lines gave. A lead-in stands for no one item of its list."""
        differences, cited = self._differences, set(proposal.statements)
        leads = {differences.lines[number - 1].parent for number in cited}
        for number in cited & differences.was.keys():
            ids = differences.was[number].entry.requirement_ids
            if number not in leads or (len(ids) == 1 and cited.issuperset(self._surviving[ids[0]])):
                yield from (key for key in ids if number not in differences.changed or key in differences.stale)

    def _added(self, proposal: Proposal) -> Proposal:
        """What a person refused, or sorted as no requirement, is put to them again."""
        was = (self._differences.was.get(number) for number in proposal.statements)
        entries = (old.entry for old in was if old and not old.entry.requirement_ids)
        if any(entry.became == "declined" or entry.sorted_as for entry in entries):
            return proposal.model_copy(update={"returns": True, "why": self._say("why_refused_before")})
        return proposal

    def _merged(self, key: str, planned: Proposal | None) -> Iterator[Proposal]:
        differences = self._differences
        self._claimed.add(key)
        own = self._own_lines(key)
        numbers = sorted({*own, *(planned.statements if planned else ())})
        old, new, is_partial = self._versions(key, own, numbers, planned)
        current, history = self._heir(key), differences.histories[key]
        olds = [differences.was[number] for number in own]
        if current.id != key or is_partial:
            # It says more than these lines did, or something else.
            history = replace(history, edited=history.edited | {"text", "priority"})
        if planned is None:
            planned = self._unplanned(current, numbers, new.text if key in differences.stale else current.text)
        is_the_same = old == new and not any(was.is_former for was in olds)
        change = RequirementMerge(self._say, self._prd, current, history, old, new, planned)
        if not (is_the_same and current.status == "removed") and (proposal := change.proposal()):
            yield proposal
            return
        # A new line that only repeats the requirement shares the entry of one that gave it.
        given = (*olds, *differences.stale.get(key, ()))
        for number in (*numbers, *planned.repeats):
            self.kept[number] = differences.was[number].original if number in own else given[0].original

    def _own_lines(self, key: str) -> list[int]:
        """Of the new text. A line that only repeats another is left out."""
        numbers, was = self._surviving[key], self._differences.was
        return [number for number in numbers if was[number].entry.became != "duplicate"] or numbers[:1]

    def _versions(
        self, key: str, own: Sequence[int], numbers: Sequence[int], planned: Proposal | None
    ) -> tuple[Stated, Stated, bool]:
        """What each version says of a requirement, and whether an excerpt has only some of its lines."""
        differences = self._differences
        criteria = squeezed(
            " ".join((*differences.histories[key].stated_criteria, *(planned.criteria if planned else ())))
        )
        olds = list({*(differences.was[number] for number in own), *differences.stale.get(key, ())})
        old = {was.line.number: was.line for was in olds}
        new = {number: differences.lines[number - 1] for number in numbers}
        for number in (number for number in own if differences.leans_on_parent(differences.was[number])):
            if (was := differences.was[number].parent) and (parent := new[number].parent):
                old[was.number], new[parent] = was, differences.lines[parent - 1]
        is_partial = differences.resent == "excerpt" and key in self._cut_off
        first, second = ([lines[number] for number in sorted(lines)] for lines in (old, new))
        return Stated.by(first, _wording(first, criteria)), Stated.by(second, _wording(second, criteria)), is_partial

    @cached_property
    def _cut_off(self) -> set[str]:
        return {key for old in self._differences.missing for key in old.entry.requirement_ids}

    def _heir(self, key: str) -> Requirement:
        """The requirement that has since taken its place. An exclusion that did so has only removed it."""
        requirements = self._prd.all(Requirement)
        current = requirements[key]
        while len(heirs := current.superseded_by) == 1 and requirements[heirs[0]].kind != "out_of_scope":
            current = requirements[heirs[0]]
        return current

    def _unplanned(self, current: Requirement, numbers: list[int], text: str) -> Proposal:
        kept = current.model_dump(include={"kind", "priority", "actor", "title", "own_id", "criteria"})
        draft = RequirementDraft(**kept, text=text, statements=numbers, repeats=[], inferred=False)
        return self._propose(draft, heading_of(self._prd, current), next(self._numbers))


def _wording(lines: Sequence[Line], criteria: str) -> Sequence[Line]:
    """The lines that give a requirement's text, and not its criteria, its definition or its story's title."""
    worded = [line for line in lines if line.form != "code"]
    if criteria:
        told = (line for line in worded if line.form != "heading" and not CRITERIA_LABEL.match(line.text))
        worded = [line for line in told if squeezed(line.text) not in criteria] or worded[:1]
    return worded
