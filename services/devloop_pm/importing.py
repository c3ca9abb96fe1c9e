"""OpenSpec's main specs, taken in as they are. Their structure is the plan, so no engine is asked for one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import NamedTuple

from devloop.contracts.assessment import Heading, Intake, Proposal, Sketch
from devloop.contracts.events import Request
from devloop.contracts.prd import Feature, Frame, ImportedSpec, Input, Listed, Requirement, Source
from devloop.contracts.statements import LedgerEntry, Statement
from devloop.openspec.bases import fingerprint
from devloop.openspec.parsing import SpecFile
from devloop.openspec.reading import read_spec
from devloop.project.prd import Prd
from devloop.text.phrases import shorten
from devloop.tree.openspec.imports import LONE_SPEC, Span, Told, imported, split_specs, told_by
from devloop.tree.openspec.specs import Capability, Speller, capability_names
from devloop_pm.agenda import cite
from devloop_pm.intake import CONTEXT_BY_FORM
from devloop_pm.material import Brief
from devloop_pm.resent.three_way import merge_words
from devloop_pm.rules.screens import views_of
from devloop_pm.words import words


class Before(NamedTuple):
    """What became of a requirement when its capability was last imported."""

    mark: str
    entry: LedgerEntry
    wording: str
    """Its statements, less its name and its scenarios."""


def import_intake(request: Request, brief: Brief, prd: Prd, arrivals: Sequence[str]) -> Intake:
    """`arrivals` are the project's call ids, oldest first."""
    earlier = [prd.inputs[key] for key in arrivals if key in prd.inputs and prd.inputs[key].specs]
    taking = _Taking(request, brief, prd, dict(_last_imported(earlier)))
    for frame, spans in split_specs(brief.text):
        taking.take(_placed(frame, prd) if (request.filename or "").lower() == LONE_SPEC else frame, spans)
    names = [one.frame.capability for one in taking.specs]
    for capability in _left_out(earlier, names):
        taking.dropped += _ids(taking.before[capability])
    cited = {number for one in taking.proposals for number in one.statements}
    ledger = (
        taking.carried.get(one.number)
        or LedgerEntry(statement=one, became="context", role=CONTEXT_BY_FORM.get(one.form, "note"))
        for one in brief.statements
        if one.number not in cited
    )
    features = list(dict.fromkeys(one.feature for one in taking.proposals))
    views = () if brief.known else views_of(brief, features)
    return Intake(
        input=Input(**request.model_dump(), ledger=tuple(ledger), specs=tuple(taking.specs)),
        statements=tuple(brief.statements),
        proposals=tuple(taking.proposals),
        dropped=tuple(dict.fromkeys(taking.dropped)),
        title=brief.name or (names[0] if len(names) == 1 else "OpenSpec"),
        views=tuple(Sketch(**{**vars(one), "features": tuple(features[n - 1] for n in one.features)}) for one in views),
    )


@dataclass
class _Taking:
    request: Request
    brief: Brief
    prd: Prd
    before: Mapping[str, Mapping[str, Before]]
    specs: list[ImportedSpec] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    carried: dict[int, LedgerEntry] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        features = self.prd.all(Feature)
        self._features = {name: features[key] for key, name in capability_names(features.values()).items()}
        self._exported = Speller().specs(self.prd)

    def take(self, frame: Frame, spans: Sequence[Span]) -> None:
        """A requirement is known by its name, as in OpenSpec; failing that, by what it says."""
        capability, heading = frame.capability, self._heading(frame)
        before, now = self.before.get(capability, {}), _marks(self._exported.get(capability))
        names = {span.name for span in spans}
        known = {name: key for name, one in before.items() for key in self._active(one.entry.requirement_ids)}
        known |= {name: key for name, (key, _) in now.items()}
        kept = {key for name, key in known.items() if name in names}
        unnamed = {mark: key for key, mark in now.values() if key not in kept}
        listed: dict[str, Listed] = {}
        for span in spans:
            statements = self._statements(span)
            listed[span.name] = Listed(mark=span.mark, statement=statements[0].number if statements else 0)
            key = known.get(span.name) or unnamed.pop(span.mark, None)
            if now.get(span.name) == (key, span.mark):
                self._carry(statements, became="requirement", requirement_ids=(key,))
            elif (last := before.get(span.name)) and last.mark == span.mark:
                # An unchanged copy must not bring back what a person has since declined, retired or reworded.
                self._carry(statements, became=last.entry.became, requirement_ids=last.entry.requirement_ids)
            else:
                self._propose(span, statements, heading, key, last)
            kept.update(filter(None, [key]))
        # What feedback has added since the last import was never in the person's folder.
        stated = _ids(before) if capability in self.before else [key for key, _ in now.values()]
        self.dropped += (key for key in stated if key not in kept)
        self.specs.append(ImportedSpec(frame=frame, feature=heading.name, area=heading.area, requirements=listed))

    def _heading(self, frame: Frame) -> Heading:
        if feature := self._features.get(frame.capability):
            return Heading(name=feature.name, area=feature.area)
        purpose = " ".join(read_spec(frame.head).purpose.split())
        return Heading(name=frame.capability, area=frame.capability.rpartition("/")[0], summary=shorten(purpose, 500))

    def _statements(self, span: Span) -> Sequence[Statement]:
        statements = self.brief.statements
        first = bisect_right(statements, span.start, key=lambda one: one.end)
        return statements[first : bisect_left(statements, span.end, key=lambda one: one.start)]

    def _active(self, ids: Sequence[str]) -> list[str]:
        return [key for key in ids if self.prd.all(Requirement)[key].status == "active"]

    def _carry(self, statements: Sequence[Statement], **fate: object) -> None:
        for one in statements:
            self.carried[one.number] = LedgerEntry.model_validate({"statement": one, "carried": True, **fate})

    def _propose(
        self, span: Span, statements: Sequence[Statement], heading: Heading, follows: str | None, last: Before | None
    ) -> None:
        quote = self.brief.text[span.start : span.end]
        told = told_by(quote)
        assert told is not None
        proposal = Proposal(
            number=len(self.proposals) + 1,
            text=told.text,
            kind=self.prd.all(Requirement)[follows].kind if follows else "functional",
            priority="unset",
            actor="",
            inferred=False,
            source=Source(call_id=self.request.call_id, origin=self.request.origin, quote=quote),
            feature=heading,
            statements=tuple(one.number for one in statements),
            follows=(follows,) if follows else (),
        )
        self.proposals.append(self._merged(proposal, told, _wording(statements), last) if last else proposal)

    def _merged(self, proposal: Proposal, told: Told, wording: str, last: Before) -> Proposal:
        """With what people have done to the requirement since its last import."""
        say = words(self.brief.language)
        if not proposal.follows:
            is_ours = last.entry.requirement_ids or last.entry.became == "declined"
            return (
                proposal.model_copy(update={"returns": True, "why": say("why_refused_before")}) if is_ours else proposal
            )
        current = self.prd.all(Requirement)[proposal.follows[0]]
        if imported(current.text, current.source.quote) or current.text == told.text:
            return proposal
        if (text := merge_words(last.wording, current.text, wording)) is None:
            return proposal.model_copy(update={"why": say("why_both_reworded", was=shorten(last.wording, 200))})
        kept = {"text": text, "priority": current.priority, "actor": current.actor, "edits": cite(current)}
        spelled = {"title": told.title, "criteria": told.criteria, "merged": True, "why": say("why_merged")}
        return proposal.model_copy(update=kept | spelled)


def _wording(statements: Iterable[Statement]) -> str:
    """Of the requirement whose header is the first statement."""
    body = takewhile(lambda statement: statement.form != "heading", islice(statements, 1, None))
    return " ".join(statement.text for statement in body)


def differences(prd: Prd, proposal: Proposal) -> list[str]:
    """The name and the scenarios that an imported requirement gains and loses, since its text may be the same."""
    if not (proposal.follows and (told := imported(proposal.text, proposal.source.quote))):
        return []
    stories = prd.stories_of.get(proposal.follows[0], ())
    old = [text for story in stories for text in (story.title, *(one.text for one in story.criteria))]
    new = [told.title, *told.criteria]
    signed = [("+", text) for text in new if text not in old] + [("−", text) for text in old if text not in new]
    return [f"{sign} “{shorten(text, 200)}”" for sign, text in signed]


def _placed(frame: Frame, prd: Prd) -> Frame:
    """A lone spec is named after its title. If one imported capability has that title, it is that one."""
    title = frame.head.partition("\n")[0]
    frames = (one.frame for one in prd.all(Feature).values() if one.frame)
    same = [one.capability for one in frames if one.head.partition("\n")[0] == title]
    return frame.model_copy(update={"capability": same[0]}) if len(same) == 1 and title.startswith("# ") else frame


def _last_imported(earlier: Sequence[Input]) -> Iterator[tuple[str, dict[str, Before]]]:
    """By capability, oldest first. What was carried while it was disputed is looked up where it was settled."""
    settled: dict[tuple[str, str, str], LedgerEntry] = {}
    for sent in earlier:
        entries = {entry.statement.number: entry for entry in sent.ledger}
        said = [entry.statement for entry in sent.ledger]
        for spec in sent.specs:
            found = {}
            for name, one in spec.requirements.items():
                if entry := entries.get(one.statement):
                    key = spec.frame.capability, name, one.mark
                    if not (entry.carried and entry.became == "disputed" and key in settled):
                        settled[key] = entry
                    found[name] = Before(
                        one.mark, settled[key], _wording(said[place] for place in range(one.statement - 1, len(said)))
                    )
            yield spec.frame.capability, found


def _left_out(earlier: Sequence[Input], names: Sequence[str]) -> list[str]:
    """The capabilities that a revised folder has lost. A few specs sent by themselves are no revised folder."""
    given = set(names)
    for sent in reversed(earlier):
        had = [one.frame.capability for one in sent.specs]
        if len(had) > 1 and 2 * len(given.intersection(had)) > len(had):
            return [name for name in had if name not in given]
    return []


def _ids(before: Mapping[str, Before]) -> list[str]:
    return [key for one in before.values() for key in one.entry.requirement_ids]


def _marks(capability: Capability | None) -> dict[str, tuple[str, str]]:
    """Name → the id and the fingerprint of each requirement, as an export would have it."""
    if capability is None:
        return {}
    pairs = zip(capability.entries, SpecFile(capability.text).blocks, strict=True)
    return {block.name: (key, fingerprint(block)) for key, block in pairs}
