"""What a run is asked to do, whether by feedback, a decision or an edit."""

from dataclasses import dataclass, field

from devloop.contracts.assessment import Cited, Dispute, Heading, Intake, Proposal
from devloop.contracts.prd import Feature, Item, Requirement
from devloop.contracts.runs import MemoryUse
from devloop.contracts.statements import LedgerEntry, Role, Sort, Statement
from devloop.project.prd import Prd


@dataclass(frozen=True)
class Motion:
    """A proposal, with what a person has already allowed it."""

    proposal: Proposal
    retires: tuple[str, ...] = ()
    wording: str = ""
    seen: frozenset[str] = frozenset()
    """Requirements that the person has weighed it against."""
    may_retire: frozenset[str] = frozenset()
    """Requirements that give way to it, if it turns out to contradict them."""
    yields: bool = False
    """It gives way to a later motion that contradicts it."""
    harmless: bool = False
    """It says nothing new, so it can contradict nothing."""


@dataclass(frozen=True)
class Reread:
    """What a redraft makes of an earlier statement."""

    call_id: str
    statement: Statement
    proposals: tuple[Proposal, ...]
    kept: tuple[str, ...]
    """The requirements that it gave, and that people have since settled or retired."""

    role: Role


@dataclass(frozen=True)
class Redrafted:
    title: str
    summary: str
    statements: tuple[Reread, ...]
    built: frozenset[str]


@dataclass(frozen=True)
class Sorted:
    """An earlier statement, with the role that a person gives it."""

    call_id: str
    entry: LedgerEntry
    role: Sort
    kept: tuple[str, ...]
    """The requirements that it goes on stating."""


@dataclass
class Agenda:
    intakes: list[Intake] = field(default_factory=list)
    """The texts that are not in the PRD yet."""
    motions: list[Motion] = field(default_factory=list)
    retires: tuple[str, ...] = ()
    declined: tuple[Proposal, ...] = ()
    upheld: dict[tuple[str, int], tuple[str, ...]] = field(default_factory=dict)
    """By `key_of` a declined one, the requirements that it lost to."""
    changes: list[Dispute] = field(default_factory=list)
    """The exact edits that remarks ask for, which a person is to review."""
    reviews_additions: bool = False
    """Even what only adds to the PRD is to be reviewed."""
    records: tuple[Item, ...] = ()
    """Those that a person wrote directly."""
    decision: str = ""
    answers: str = ""
    """The id of the PRD's question that the run answers."""

    redraft: Redrafted | None = None
    sorted: tuple[Sorted, ...] = ()
    held: tuple[Intake, ...] = ()
    """Those that raised the conflict which the run decides, in the PRD by now or not."""


@dataclass
class Verdict:
    admitted: list[Motion] = field(default_factory=list)
    repeats: list[tuple[Proposal, str | Proposal]] = field(default_factory=list)
    """Each with the requirement's id, or the proposal, that it repeats."""
    retires: list[str] = field(default_factory=list)
    declined: list[Proposal] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    doubts: list[tuple[str | Proposal, Proposal]] = field(default_factory=list)
    """Admitted proposals, each after the requirement's id, or the proposal, that it may contradict."""
    departures: list[tuple[Proposal, MemoryUse]] = field(default_factory=list)


def agenda_of(intake: Intake) -> Agenda:
    withheld = set(intake.withheld)
    motions = [Motion(proposal) for proposal in intake.proposals if proposal.number not in withheld]
    return Agenda([intake], motions, changes=list(intake.changes))


def key_of(proposal: Proposal) -> tuple[str, int]:
    return proposal.source.call_id, proposal.number


def cite(requirement: Requirement) -> Cited:
    return Cited.model_validate(requirement, from_attributes=True)


def heading_of(prd: Prd, requirement: Requirement) -> Heading:
    feature = prd.all(Feature)[requirement.feature_id]
    return Heading(name=feature.name, area=feature.area)
