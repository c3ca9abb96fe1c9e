"""The steps of a PM run. An engine drafts each; all that follows is common to the engines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from devloop.contracts.base import Language
from devloop.contracts.prd import Feature, Kind, Requirement, View
from devloop.contracts.statements import LedgerEntry, Statement
from devloop_pm import drafts


@dataclass(frozen=True)
class Known:
    """The PRD that feedback is about. A draft that uses one of its names adds to what has that name."""

    title: str
    features: Mapping[str, Feature]
    actors: Sequence[str]
    terms: Sequence[str]
    views: Sequence[View]
    nearest: Callable[[str], Sequence[Requirement]]
    """The active requirements that share most words with a text, best first."""


@dataclass(frozen=True)
class Brief:
    text: str
    statements: Sequence[Statement]
    language: Language
    """Of the documents to write, which may differ from the text's."""
    name: str = ""
    """What the person called the project, if anything."""
    filename: str | None = None
    known: Known | None = None
    """None for a project's first brief."""
    settled: frozenset[int] = frozenset()
    """Statements that an earlier copy of the document had. What a plan makes of these alone is ignored."""
    conventions: Sequence[str] = ()
    """From the company's memory."""
    question: str = ""
    """What a unit's executor asked, if the text answers that."""


class Claim(NamedTuple):
    id: str
    text: str
    kind: Kind


class Case(NamedTuple):
    """A new requirement, and the earlier ones that are nearest to it, best first."""

    new: Claim
    earlier: Sequence[Claim]


@dataclass(frozen=True)
class Outline:
    """The plan with its ids fixed, so that chapters drafted in parallel agree."""

    brief: Brief
    title: str
    summary: str
    features: Mapping[str, Feature]
    requirements: Mapping[str, Requirement]
    """Those to draft for: all of a first brief's, and later only those that a change touches."""
    ledger: Sequence[LedgerEntry]
    """Of the brief's statements, less the settled ones."""
    actors: Sequence[str]
    terms: Sequence[str]

    @cached_property
    def statements_of(self) -> dict[str, list[Statement]]:
        """Requirement id → the statements that state or repeat it. None, for one from an earlier brief."""
        found: dict[str, list[Statement]] = {key: [] for key in self.requirements}
        for entry in self.ledger:
            for key in found.keys() & entry.requirement_ids:
                found[key].append(entry.statement)
        return found


class Engine(Protocol):
    async def plan(self, brief: Brief) -> drafts.PlanDraft:
        """Account for every statement. A plan with no requirement asks its questions of the person instead."""

    async def compare(self, language: Language, cases: Sequence[Case]) -> drafts.ComparisonDraft:
        """What repeats, contradicts or extends something earlier. A case that is left out is compatible."""

    async def background(self, outline: Outline) -> drafts.BackgroundDraft: ...

    async def personas(self, outline: Outline) -> drafts.PersonasDraft: ...

    async def glossary(self, outline: Outline) -> drafts.GlossaryDraft: ...

    async def metrics(self, outline: Outline) -> drafts.MetricsDraft: ...

    async def flows(self, outline: Outline) -> drafts.FlowsDraft: ...

    async def stories(self, outline: Outline, requirements: Sequence[Requirement]) -> drafts.StoriesDraft:
        """Every functional requirement must reach a story that has criteria."""

    async def view(self, outline: Outline, view: View) -> drafts.ViewDraft:
        """Elements for `view.requirement_ids`. They join those that the view has already."""
