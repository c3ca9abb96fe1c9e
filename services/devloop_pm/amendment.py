"""Turns a verdict into records: features, requirements, and the ledger of what became of each statement."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter

from devloop.contracts.assessment import Heading, Proposal
from devloop.contracts.prd import Feature, Frame, ImportedSpec, Input, Requirement
from devloop.contracts.statements import LedgerEntry, Statement
from devloop.project.prd import Prd
from devloop.text.advice import advise
from devloop.tree.openspec.imports import Told, imported
from devloop.tree.openspec.specs import Capability
from devloop_pm.agenda import Agenda, Motion, Redrafted, Sorted, Verdict, key_of
from devloop_pm.numbering import Numbering
from devloop_pm.rewording import Rewording

# A statement that gave several proposals is entered under the first of these that befell any.
FATES = ("disputed", "requirement", "duplicate", "declined")
_MEANING = attrgetter("text", "kind", "status", "definition")


def told_by_spec(requirement: Requirement) -> Told | None:
    """The title and the criteria that its document gave it."""
    if requirement.criteria:
        return Told(requirement.title, requirement.text, requirement.criteria)
    return imported(requirement.text, requirement.source.quote)


def _is_refiled(old: Requirement, new: Requirement) -> bool:
    """Its story must follow it to another feature or actor."""
    return (old.feature_id, old.actor) != (new.feature_id, new.actor)


class Amendment:
    def __init__(self, prd: Prd, agenda: Agenda, verdict: Verdict, waiting: Collection[str]) -> None:
        """`waiting` are the calls that other open disputes hold statements of."""
        self.prd, self._moves = prd, agenda.redraft is not None
        self.numbering = Numbering(prd)
        self.features = dict(prd.all(Feature))
        self.requirements: dict[str, Requirement] = {}
        self.questions: dict[str, str] = {}
        """Id of an inferred requirement → the question that it is the proposed answer to."""

        self.inexact: set[str] = set()
        """The reworded requirements whose document's criteria may no longer agree with them."""

        self._named = {(one.area.casefold(), one.name.casefold()): one.id for one in self.features.values()}
        self._ids: dict[tuple[str, int], str] = {}
        successors: dict[str, list[str]] = {key: [] for key in verdict.retires}
        claims = Counter(key for motion in verdict.admitted for key in motion.retires)
        for motion in verdict.admitted:
            record = self._admit(motion, alone=all(claims[key] == 1 for key in motion.retires))
            for key in motion.retires:
                successors.setdefault(key, []).append(record.id)
        for key, ids in successors.items():
            if key not in self.requirements:
                retired = {"rev": self.numbering.rev, "status": "removed", "superseded_by": tuple(ids), "advice": ()}
                self.requirements[key] = prd.all(Requirement)[key].model_copy(update=retired)
        self.doubts = [
            (earlier if isinstance(earlier, str) else self._ids[key_of(earlier)], self._ids[key_of(later)])
            for earlier, later in verdict.doubts
        ]
        """The ids of each two requirements that may contradict each other."""

        if agenda.redraft or (not verdict.declined and any(intake.prepared for intake in agenda.intakes)):
            self._take_summaries(motion.proposal.feature for motion in verdict.admitted)
        else:
            self._drop_summaries(
                proposal.feature
                for proposal in verdict.declined
                if proposal.compared and proposal.source.call_id in prd.inputs
            )
        for spec in (one for intake in agenda.intakes for one in intake.input.specs):
            self._frame(spec)
        self.inputs = tuple(self._reread(agenda.redraft) if agenda.redraft else self._inputs(agenda, verdict, waiting))

    @property
    def new_features(self) -> tuple[Feature, ...]:
        return tuple(one for one in self.features.values() if one.rev == self.numbering.rev)

    @property
    def touched(self) -> set[str]:
        """The earlier requirements that no longer say what they did."""
        before = self.prd.all(Requirement)
        return {
            key
            for key, new in self.requirements.items()
            if (old := before.get(key))
            if _MEANING(old) != _MEANING(new)
            or self.is_imported_now(new)
            or (not self._moves and _is_refiled(old, new))
        }

    def is_imported_now(self, new: Requirement) -> bool:
        """From a spec, where its name or its scenarios may have changed although its text has not."""
        old = self.prd.all(Requirement).get(new.id)
        return not (old and old.source == new.source) and bool(new.criteria or imported(new.text, new.source.quote))

    def feature_id(self, heading: Heading) -> str | None:
        name = heading.name.casefold()
        found = self._named.get((heading.area.casefold(), name))
        return found or next(
            (one.id for one in self.prd.all(Feature).values() if not heading.area and one.name.casefold() == name), None
        )

    def _take_summaries(self, headings: Iterable[Heading]) -> None:
        """The model saw the features' summaries, and gave a new one where that was needed."""
        for heading in (heading for heading in set(headings) if heading.summary):
            if (key := self.feature_id(heading)) and self.features[key].summary != heading.summary:
                self._summarise(key, heading.summary)

    def _drop_summaries(self, declined: Iterable[Heading]) -> None:
        """They may still tell of the old text, or of a side of a first brief's conflict that has now lost."""
        changed = (self.requirements[key].feature_id for key in self.touched)
        for key in {*changed, *filter(None, map(self.feature_id, declined))}:
            if self.features[key].summary:
                self._summarise(key, "")

    def _summarise(self, key: str, summary: str) -> None:
        self.features[key] = self.features[key].model_copy(update={"rev": self.numbering.rev, "summary": summary})

    def _admit(self, motion: Motion, *, alone: bool) -> Requirement:
        proposal, before = motion.proposal, self.prd.all(Requirement)
        old = before[proposal.edits.id] if proposal.edits else None
        if alone and len(motion.retires) == 1 and not proposal.edits:
            replaced = before[motion.retires[0]]
            old = replaced if (replaced.kind == "out_of_scope") == (proposal.kind == "out_of_scope") else None
        reworded = old if motion.wording and not proposal.edits else None
        text, kind = (motion.wording, reworded.kind) if reworded else (proposal.text, proposal.kind)
        is_moved = proposal.merged and proposal.edits is not None
        # A remark that only gives a priority is not where the words came from.
        is_same = (
            old and not (old.inferred or proposal.merged) and old.text == text and old.priority != proposal.priority
        )
        keeps_source = is_same and proposal.edits and text not in proposal.source.quote
        record = Requirement(
            id=old.id if old else self.numbering.next(Requirement),
            rev=self.numbering.rev,
            title=proposal.title or (old.title if old and old.text == text else ""),
            text=text,
            kind=kind,
            priority=old.priority if old and not proposal.edits and proposal.priority == "unset" else proposal.priority,
            feature_id=old.feature_id if old and not (self._moves or is_moved) else self._feature(proposal.feature),
            actor=(reworded or proposal).actor,
            inferred=proposal.inferred,
            source=old.source if old and keeps_source else proposal.source,
            advice=advise(text, kind),
            definition=proposal.definition or (old.definition if old and not self._moves else ""),
            own_id=proposal.own_id or (old.own_id if old else ""),
            criteria=proposal.criteria,
        )
        if old and (told := told_by_spec(old)) and not told_by_spec(record):
            rewording = Rewording(old.text, text)
            carried = {"title": rewording.carried(told.title), "criteria": tuple(map(rewording.carried, told.criteria))}
            record = record.model_copy(update=carried)
            if not rewording.is_exact(told.criteria):
                self.inexact.add(record.id)
        self._ids[key_of(proposal)] = record.id
        self.requirements[record.id] = record
        if proposal.question:
            self.questions[record.id] = proposal.question
        return record

    def _feature(self, heading: Heading) -> str:
        if (key := self.feature_id(heading)) is None:
            key = self._named[heading.area.casefold(), heading.name.casefold()] = self.numbering.next(Feature)
            self.features[key] = Feature(id=key, rev=self.numbering.rev, **heading.model_dump())
        return key

    def _frame(self, spec: ImportedSpec) -> None:
        if key := self.feature_id(Heading(name=spec.feature, area=spec.area)):
            feature, frame = self.features[key], spec.frame
            # A project's own export, sent back, has the head that it would be given anyway.
            exported = Frame(capability=frame.capability, head=Capability(frame.capability, feature, {}).head, tail="")
            if frame != feature.frame and (frame != exported or feature.frame or key not in self.prd.all(Feature)):
                self.features[key] = feature.model_copy(update={"rev": self.numbering.rev, "frame": spec.frame})

    def _fates(self, agenda: Agenda, verdict: Verdict) -> Iterator[tuple[Proposal, str, str | None]]:
        for motion in verdict.admitted:
            yield motion.proposal, "requirement", self._ids[key_of(motion.proposal)]
        for proposal, twin in verdict.repeats:
            key = twin if isinstance(twin, str) else self._ids.get(key_of(twin))
            yield proposal, "duplicate" if key else "disputed", key
        for dispute in verdict.disputes:
            yield from ((proposal, "disputed", None) for proposal in (*dispute.proposals, *dispute.rivals))
        for proposal in verdict.declined:
            yield from ((proposal, "declined", key) for key in agenda.upheld.get(key_of(proposal)) or [None])

    def _reread(self, redraft: Redrafted) -> Iterator[Input]:
        ledgers: dict[str, list[LedgerEntry]] = defaultdict(list)
        for reread in redraft.statements:
            ids = (*reread.kept, *(self._ids[key_of(proposal)] for proposal in reread.proposals))
            as_context = LedgerEntry(statement=reread.statement, became="context", role=reread.role)
            entry = _entry(reread.statement, [("requirement", key) for key in ids]) if ids else as_context
            ledgers[reread.call_id].append(entry)
        for call_id, ledger in ledgers.items():
            yield self.prd.inputs[call_id].model_copy(update={"ledger": tuple(ledger)})

    def _inputs(self, agenda: Agenda, verdict: Verdict, waiting: Collection[str]) -> Iterator[Input]:
        fates: dict[str, dict[int, list[tuple[str, str | None]]]] = defaultdict(lambda: defaultdict(list))
        for proposal, fate, key in self._fates(agenda, verdict):
            for number in proposal.statements:
                fates[proposal.source.call_id][number].append((fate, key))
            for number in proposal.repeats:
                fates[proposal.source.call_id][number].append(("duplicate" if fate == "requirement" else fate, key))
        if agenda.sorted:
            yield from self._sorted(agenda.sorted, fates)
            return
        for intake in agenda.intakes:
            call_id, withheld = intake.input.call_id, set(intake.withheld)
            own = fates.pop(call_id, {})
            for proposal in intake.proposals:
                for number in (*proposal.statements, *proposal.repeats) if proposal.number in withheld else ():
                    own.setdefault(number, [("disputed" if call_id in waiting else "declined", None)])
            entries = [*intake.input.ledger, *(_entry(intake.statements[n - 1], found) for n, found in own.items())]
            entries.sort(key=lambda entry: entry.statement.number)
            yield intake.input.model_copy(update={"ledger": tuple(entries)})
        yield from (sent for intake in agenda.intakes for sent in intake.lapsed)
        for call_id, own in fates.items():
            sent = self.prd.inputs[call_id]
            still_held = call_id in waiting or any(dispute.call_id == call_id for dispute in verdict.disputes)
            if restated := tuple(_restated(sent, own, still_held=still_held)):
                yield sent.model_copy(update={"ledger": restated})

    def _sorted(
        self, choices: Iterable[Sorted], fates: dict[str, dict[int, list[tuple[str, str | None]]]]
    ) -> Iterator[Input]:
        ledgers: dict[str, list[LedgerEntry]] = defaultdict(list)
        for choice in choices:
            old = choice.entry
            found = [*(("requirement", key) for key in choice.kept), *fates[choice.call_id][old.statement.number]]
            role = (
                "question" if choice.role == "question" else old.role if old.role not in (None, "question") else "note"
            )
            new = (
                _entry(old.statement, found)
                if found
                else LedgerEntry(statement=old.statement, became="context", role=role)
            )
            ledgers[choice.call_id].append(new.model_copy(update={"sorted_as": choice.role}))
        for call_id, ledger in ledgers.items():
            ledger.sort(key=lambda entry: entry.statement.number)
            yield self.prd.inputs[call_id].model_copy(update={"ledger": tuple(ledger)})


def _restated(
    sent: Input, fates: dict[int, list[tuple[str, str | None]]], *, still_held: bool
) -> Iterator[LedgerEntry]:
    for old in sent.ledger:
        found = fates.get(old.statement.number) or ([] if still_held else [("declined", None)])
        if found and old.became == "disputed":
            new = _entry(old.statement, [*(("requirement", key) for key in old.requirement_ids), *found])
            if (new := new.model_copy(update={"sorted_as": old.sorted_as})) != old:
                yield new


def _entry(statement: Statement, found: list[tuple[str, str | None]]) -> LedgerEntry:
    fates, keys = zip(*found, strict=True)
    became, ids = min(fates, key=FATES.index), tuple(dict.fromkeys(filter(None, keys)))
    return LedgerEntry.model_validate({"statement": statement, "became": became, "requirement_ids": ids})
