"""What an engine is given at each step of a PM run."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from devloop.contracts.base import Language
from devloop.contracts.prd import Feature, Kind, Requirement, View
from devloop.contracts.statements import LedgerEntry, Sort, Statement
from devloop.project.prd import Prd


@dataclass(frozen=True)
class Known:
    """The PRD that feedback is about. A draft that uses one of its names adds to what has that name."""

    prd: Prd
    title: str
    features: Mapping[str, Feature]
    actors: Sequence[str]
    terms: Sequence[str]
    views: Sequence[View]
    nearest: Callable[[str], Sequence[Requirement]]
    """The active requirements that share most words with a text, best first."""


class Asked(NamedTuple):
    kind: Literal["review", "assumption", "unit", "clarification"]
    question: str
    requirement_ids: Sequence[str]
    """Those that it is about."""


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
    written: Sequence[str] = ()
    """The requirements that code has read from the document's structure. Their statements are settled."""
    is_resent: bool = False
    """It is a new version of an earlier text, or of a part of one."""
    lost: Sequence[str] = ()
    """The requirements whose statements an earlier copy had, and this one has not."""

    edits: str = ""
    """The id of the requirement whose new text it is, if a person edited that."""

    conventions: Mapping[str, str] = field(default_factory=dict)
    """From the company's memory, by id."""
    asked: Asked | None = None
    """What the person was asked, if the text answers that."""

    sorted_as: Mapping[int, Sort] = field(default_factory=dict)
    """By number, the statements that a person has sorted. No engine may sort them otherwise."""

    redraft: "Redraft | None" = None
    """Given if the statements are those of all that people have sent, to be planned again."""

    @property
    def question(self) -> str:
        return self.asked.question if self.asked else ""


@dataclass(frozen=True)
class Redraft:
    """What a redraft may do with the PRD's requirements."""

    cited: Mapping[int, Sequence[str]]
    """Statement number → the requirements that it gave so far."""

    settled: Collection[str]
    """Those that a person wrote or confirmed. Only their feature may change."""

    built: Collection[str]


class Claim(NamedTuple):
    id: str
    text: str
    kind: Kind
    document: str = ""
    """The id of the call that stated it."""

    under: int | None = None
    """The number of the heading, lead-in or header row above it there."""

    is_row: bool = False
    is_edit: bool = False
    """It is known which requirement, if any, it rewords."""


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
