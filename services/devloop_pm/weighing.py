"""Weighs proposals against the PRD and each other: each is admitted, is a repeat, or is disputed."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from devloop.contracts.assessment import Comparison, Dispute, Proposal, Reading
from devloop.contracts.prd import Requirement, Source
from devloop.contracts.runs import MemoryUse
from devloop.project.prd import Prd
from devloop.text.phrases import Words, shorten
from devloop.text.quantities import find_quantities, without_amounts
from devloop.text.shortlist import Shortlist
from devloop.tree.openspec.imports import imported
from devloop_pm.agenda import Agenda, Verdict, cite
from devloop_pm.drafts import ReadingDraft, RelationDraft
from devloop_pm.engine import Engine
from devloop_pm.importing import differences
from devloop_pm.material import Case, Claim

# A removal may concern many requirements. Inside a first brief, a contradiction is between near neighbours.
NEAREST, NEAREST_IN_FIRST_BRIEF = 40, 10
MOST_READINGS = 6


def shortlist_of(prd: Prd) -> Shortlist:
    return Shortlist.of(list(prd.wordings), list(prd.wordings.values()))


async def weigh(engine: Engine, say: Words, prd: Prd, agenda: Agenda, memories: Sequence[MemoryUse]) -> Verdict:
    scales = _Scales(say, prd, agenda, memories)
    cases = await asyncio.to_thread(lambda: list(scales.cases()))
    relations = (await engine.compare(say.language, cases)).relations if cases else []
    return await asyncio.to_thread(scales.judge, [*scales.planned, *relations])


@dataclass
class _Quarrel:
    """A dispute as it gathers. `challengers` and `earlier` are ids of claims."""

    challengers: list[str]
    earlier: list[str]
    relation: RelationDraft


class _Spoken:
    """The parts of one sentence were meant to stand side by side, and so was what a model inferred from them."""

    def __init__(self) -> None:
        self._all: set[str] = set()
        self._inferred: set[str] = set()
        self._parts: dict[Source, set[str]] = {}

    def add(self, key: str, proposal: Proposal) -> None:
        self._all.add(key)
        (self._inferred if proposal.inferred else self._parts.setdefault(proposal.source, set())).add(key)

    def apart_from(self, proposal: Proposal, keys: Iterable[str]) -> list[str]:
        together = self._all if proposal.inferred else self._parts.get(proposal.source, ())
        return [key for key in keys if key not in together and key not in self._inferred]


class _Scales:
    def __init__(self, say: Words, prd: Prd, agenda: Agenda, memories: Sequence[MemoryUse]) -> None:
        self.say, self.prd, self.agenda = say, prd, agenda
        self.active = prd.standing(Requirement)
        self.motions = {f"N{number}": motion for number, motion in enumerate(agenda.motions, 1)}
        self.memories = {memory.id: memory for memory in memories}
        self.labelled = {
            (motion.proposal.source.call_id, motion.proposal.compared.label): key
            for key, motion in self.motions.items()
            if motion.proposal.compared and motion.proposal.compared.label not in prd.all(Requirement)
        }
        self.planned: list[RelationDraft] = []
        """The conflicts that a model found as it planned."""

        self.statements = {intake.input.call_id: intake.statements for intake in agenda.intakes}
        self.copies = {
            intake.input.call_id
            for intake in agenda.intakes
            if intake.dropped or any(entry.carried for entry in intake.input.ledger)
        }
        self.restated = {
            key: (intake.input.call_id, entry.statement.parent, entry.statement.form == "row")
            for intake in agenda.intakes
            for entry in intake.input.ledger
            for key in entry.requirement_ids * (entry.carried and entry.became == "requirement")
        }
        """Where a revised document still has each requirement, so that its new lines are weighed as its own."""
        self.doubts: dict[str, list[str]] = {}
        self.shown: dict[str, set[str]] = {}
        self.twins: dict[str, str] = {}
        self.outvoted: set[str] = set()
        self.quarrels: dict[str, _Quarrel] = {}

    def cases(self) -> Iterator[Case]:
        if all(motion.harmless for motion in self.motions.values()):
            return
        shortlist = shortlist_of(self.prd)
        claims: dict[str, Claim] = {}
        spoken = _Spoken()
        for key, memory in self.memories.items():
            claims[key] = Claim(key, memory.text, "constraint")
            shortlist.add(key, memory.text)
        for key, motion in self.motions.items():
            proposal = motion.proposal
            call_id = proposal.source.call_id
            is_edit = bool(proposal.edits or motion.retires or motion.seen or call_id in self.copies)
            claim = claims[key] = Claim(key, proposal.text, proposal.kind, call_id, *self._place(proposal), is_edit)
            ignored = {*motion.seen, *motion.retires, *self.agenda.retires, proposal.edits and proposal.edits.id}
            if not proposal.edits and imported(proposal.text, proposal.source.quote):
                # In a spec, a name says which requirement it is. Two may read alike, and differ in their scenarios.
                self.shown[key] = {one for one in proposal.follows if one in self.active} - ignored
                continue
            if proposal.merged and proposal.edits and (proposal.text == proposal.edits.text or self._excludes(key)):
                continue
            if not proposal.edits and (twin := self._twin(proposal, shortlist)) and twin not in motion.retires:
                self.twins[key] = twin
                continue
            # What the person has weighed is still shown, or an engine would pick on the next nearest instead.
            hidden = ignored.difference(motion.seen, motion.retires)
            near = shortlist.nearest(claim.text, NEAREST if self.prd.rev else NEAREST_IN_FIRST_BRIEF)
            others = spoken.apart_from(proposal, dict.fromkeys([*proposal.follows, *near]))
            earlier = [
                claims.get(other) or _claim(self.active[other], *self.restated.get(other, ()))
                for other in others
                if other not in hidden and (other in claims or other in self.active)
            ]
            if proposal.edits:
                earlier = [one for one in earlier if not _stood_beside(proposal.edits.text, proposal.text, one)]
            if compared := proposal.compared:
                earlier = [other for other in earlier if self._is_news_to(proposal, other.id, compared.prd_rev)]
            named = self._take_planned(key, proposal, compared) if compared else []
            self.shown[key] = {*named, *(one.id for one in earlier)} - ignored
            spoken.add(key, proposal)
            shortlist.add(key, claim.text)
            if earlier or not compared:
                yield Case(claim, earlier)

    def _place(self, proposal: Proposal) -> tuple[int | None, bool]:
        statements = self.statements.get(proposal.source.call_id, ())
        cited = (statements[number - 1] for number in proposal.statements if number <= len(statements))
        return next(((said.parent, said.form == "row") for said in cited), (None, False))

    def _is_news_to(self, proposal: Proposal, key: str, prd_rev: int) -> bool:
        """Whether a requirement was written after the model had compared the proposal with the PRD."""
        other = self.active.get(key)
        return other is not None and other.rev > prd_rev and other.source.call_id != proposal.source.call_id

    def _take_planned(self, key: str, proposal: Proposal, compared: Comparison) -> list[str]:
        standing = [label for label in compared.against if label in self.active or label in self.memories]
        rivals = (self.labelled.get((proposal.source.call_id, label)) for label in compared.against)
        earlier = [*standing, *filter(None, rivals)]
        why = compared.why or self.say("why_changed")
        self.planned.append(
            RelationDraft(new=key, why=why, relation="conflict", earlier=earlier, wording="", readings=[])
        )
        return earlier

    def judge(self, relations: Iterable[RelationDraft]) -> Verdict:
        found: dict[str, list[RelationDraft]] = defaultdict(list)
        for relation in relations:
            # An engine may name only what it was shown.
            if earlier := [key for key in relation.earlier if key in self.shown.get(relation.new, ())]:
                found[relation.new].append(relation.model_copy(update={"earlier": earlier}))
        verdict = Verdict(retires=list(self.agenda.retires), declined=list(self.agenda.declined))
        for key, motion in list(self.motions.items()):
            if key in found or key in self.twins or motion.proposal.follows or motion.retires:
                self._hear(key, found[key], verdict)
        for key, motion in self.motions.items():
            if twin := self.twins.get(key):
                verdict.repeats.append((motion.proposal, self.motions[twin].proposal if twin in self.motions else twin))
                verdict.retires += motion.retires
            elif key in self.outvoted:
                verdict.declined.append(motion.proposal)
            elif key not in self.quarrels and self._returns(motion.proposal):
                asked = motion.proposal.model_copy(update={"returns": False, "merged": False})
                verdict.disputes.append(
                    Dispute(
                        call_id=asked.source.call_id,
                        proposals=(asked,),
                        against=(),
                        why=asked.why or self.say("why_refused_before"),
                    )
                )
            elif key not in self.quarrels:
                verdict.admitted.append(motion)
        quarrels = {id(quarrel): quarrel for quarrel in self.quarrels.values()}
        verdict.disputes = [
            *self.agenda.changes,
            *verdict.disputes,
            *map(self._dispute, quarrels.values()),
            *self._dropped(),
        ]
        verdict.doubts = list(self._doubted(verdict))
        return verdict

    def _doubted(self, verdict: Verdict) -> Iterator[tuple[str | Proposal, Proposal]]:
        """A proposal is asked about once: beside the nearest of the others that is to be in the PRD."""
        absent = {*self.twins, *self.outvoted, *self.quarrels.keys() - self.active.keys(), *verdict.retires}
        absent.update(key for key, motion in self.motions.items() if self._returns(motion.proposal))
        absent.update(key for motion in verdict.admitted for key in motion.retires)
        for key, others in self.doubts.items():
            other = next((other for other in others if other not in absent), None)
            if other and key not in absent:
                yield self.motions[other].proposal if other in self.motions else other, self.motions[key].proposal

    def _hear(self, key: str, relations: Sequence[RelationDraft], verdict: Verdict) -> None:
        motion = self.motions[key]
        proposal = motion.proposal
        clashes: dict[str, RelationDraft] = {}
        retires = list(motion.retires)
        for relation in relations:
            for other in relation.earlier:
                lifts = self._excludes(other) and proposal.kind != "out_of_scope"
                if other in self.memories:
                    if relation.relation == "conflict":
                        verdict.departures.append((proposal, self.memories[other]))
                elif relation.relation in ("duplicate", "conflict") and self._are_listed_apart(proposal, other):
                    self.doubts.setdefault(key, []).extend([other] * (relation.relation == "conflict"))
                elif relation.relation == "duplicate" and self._excludes(other) == (proposal.kind == "out_of_scope"):
                    if not proposal.edits:
                        self.twins.setdefault(key, other)
                elif relation.relation == "compatible" or (relation.relation == "extends" and not lifts):
                    continue
                elif relation.relation == "doubt":
                    self.doubts.setdefault(key, []).append(other)
                elif other in motion.may_retire or (other in self.active and (lifts or self.active[other].inferred)):
                    retires.append(other)
                    motion = replace(motion, wording=relation.wording if len(relation.earlier) == 1 else "")
                elif other in self.motions and self.motions[other].yields and not motion.yields:
                    self.outvoted.add(other)
                else:
                    clashes[self.twins.get(other, other)] = relation
        if twin := self.twins.get(key):
            self.twins[key] = self.twins.get(twin, twin)
            return self._sharpen(key)
        both = ReadingDraft(label=self.say("option_both"), retires=[], text=proposal.text)
        is_reworded = not (proposal.edits and (proposal.edits.text == proposal.text or self._excludes(key)))
        why = " ".join((proposal.why or self.say("why_revised"), *differences(self.prd, proposal)))
        revised = RelationDraft(
            new=key, why=why, relation="conflict", earlier=[], wording="", readings=[both] * is_reworded
        )
        for other in proposal.follows:
            if other in self.active and other not in (*retires, *motion.seen, *self.agenda.retires):
                # The document has the whole new text, so no rewording is wanted.
                clashes[other] = clashes[other].model_copy(update={"wording": ""}) if other in clashes else revised
        self.motions[key] = replace(motion, retires=tuple(dict.fromkeys(retires)))
        if clashes:
            self._quarrel(key, [*clashes, *motion.retires], next(iter(clashes.values())))
        return None

    def _are_listed_apart(self, proposal: Proposal, key: str) -> bool:
        """Whether one document has both, and gives either an id or criteria. Neither is then merged or withheld."""
        other = self.motions[key].proposal if key in self.motions else None
        if other is None or other.source.call_id != proposal.source.call_id:
            return False
        return any(side.own_id or side.criteria for side in (proposal, other))

    def _sharpen(self, key: str) -> None:
        """A repeat is news after all if it gives a priority or criteria, or a person says what a model guessed."""
        proposal, old = self.motions[key].proposal, self.active.get(self.twins[key])
        if not old or proposal.inferred:
            return
        # Only a revised copy of the document takes a criterion away.
        is_copy = proposal.source.call_id in self.copies
        criteria = (is_copy and proposal.criteria) or tuple(dict.fromkeys(old.criteria + proposal.criteria))
        if old.inferred or proposal.priority not in ("unset", old.priority) or criteria != old.criteria:
            kept = {"text": old.text, "kind": old.kind, "actor": old.actor, "edits": cite(old), "question": ""}
            kept |= {
                "criteria": criteria,
                "priority": old.priority if proposal.priority == "unset" else proposal.priority,
            }
            self.motions[key] = replace(self.motions[key], proposal=proposal.model_copy(update=kept))
            del self.twins[key]
            if (
                kept["priority"] != old.priority
                and proposal.compared
                and not (is_copy or old.inferred or self.agenda.decision)
            ):
                why = self.say("why_changed")
                self._quarrel(
                    key,
                    [old.id],
                    RelationDraft(new=key, why=why, relation="conflict", earlier=[], wording="", readings=[]),
                )

    def _quarrel(self, key: str, earlier: list[str], relation: RelationDraft) -> None:
        """Those that share a party are one dispute. What its decision leaves unsettled is found when it is applied."""
        joined = list({id(one): one for other in earlier if (one := self.quarrels.get(other))}.values())
        quarrel = joined[0] if joined else _Quarrel([], [], relation)
        for other in (*joined[1:], _Quarrel([key], earlier, relation)):
            quarrel.challengers += other.challengers
            quarrel.earlier += other.earlier
            self.quarrels |= dict.fromkeys([*other.challengers, *other.earlier], quarrel)

    def _dispute(self, quarrel: _Quarrel) -> Dispute:
        proposals = tuple(self.motions[key].proposal for key in quarrel.challengers)
        challengers = set(quarrel.challengers)
        earlier = [key for key in dict.fromkeys(quarrel.earlier) if key not in challengers]
        against = sorted((key for key in earlier if key in self.active), key=lambda key: (len(key), key))
        readings = (
            Reading(label=shorten(one.label, 300), retires=tuple(one.retires), text=one.text.strip())
            for one in quarrel.relation.readings[:MOST_READINGS]
            if one.label.strip() and (one.retires or one.text.strip()) and set(one.retires) <= set(against)
        )
        return Dispute(
            call_id=proposals[0].source.call_id,
            proposals=proposals,
            against=tuple(cite(self.active[key]) for key in against),
            rivals=tuple(self.motions[key].proposal for key in earlier if key in self.motions),
            why=shorten(quarrel.relation.why, 500),
            wording=quarrel.relation.wording.strip() if len(earlier) == len(against) == len(proposals) == 1 else "",
            readings=tuple(readings) if len(earlier) == len(against) else (),
        )

    def _dropped(self) -> Iterator[Dispute]:
        edited = (one.proposal.edits.id for one in self.motions.values() if one.proposal.edits)
        accounted = {*self.twins.values(), *self.quarrels, *edited}
        for intake in self.agenda.intakes:
            for key in intake.dropped:
                if key in self.active and key not in accounted:
                    against = (cite(self.active[key]),)
                    yield Dispute(
                        call_id=intake.input.call_id, proposals=(), against=against, why=self.say("why_dropped")
                    )

    def _returns(self, proposal: Proposal) -> bool:
        """So does a document's edit whose requirement was removed while the document waited."""
        is_orphaned = proposal.merged and not proposal.edits and self.active.keys().isdisjoint(proposal.follows)
        return proposal.returns or is_orphaned

    def _excludes(self, key: str) -> bool:
        one = self.motions[key].proposal if key in self.motions else self.active.get(key)
        return one is not None and one.kind == "out_of_scope"

    def _twin(self, proposal: Proposal, shortlist: Shortlist) -> str | None:
        for key in reversed(shortlist.worded_as(proposal.text)):
            other = self.motions[key].proposal if key in self.motions else self.active.get(key)
            same_side = self._excludes(key) == (proposal.kind == "out_of_scope")
            is_rival = key in self.motions and other and proposal.criteria not in ((), other.criteria)
            if other and same_side and proposal.definition in ("", other.definition) and not is_rival:
                return key
        return None


def _claim(old: Requirement, call_id: str = "", under: int | None = None, is_row: bool = False) -> Claim:
    return Claim(old.id, old.text, old.kind, call_id or old.source.call_id, under, is_row)


def _stood_beside(was: str, now: str, other: Claim) -> bool:
    """An edit of nothing but a number cannot clash with a like sentence whose own number was already another."""
    if without_amounts(was) != without_amounts(now):
        return False
    old, theirs = ({(one.dimension, one.value) for one in find_quantities(text)} for text in (was, other.text))
    same_kind = {dimension for dimension, _ in old} & {dimension for dimension, _ in theirs}
    return was != now and bool(same_kind) and old.isdisjoint(theirs)
