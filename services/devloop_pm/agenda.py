"""What a run is asked to do, whether by feedback, a decision or an edit."""

from dataclasses import dataclass, field

from devloop.contracts.assessment import Cited, Intake, Proposal
from devloop.contracts.prd import Item, Requirement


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


@dataclass
class Agenda:
    intakes: list[Intake] = field(default_factory=list)
    """The texts that are not in the PRD yet."""
    motions: list[Motion] = field(default_factory=list)
    retires: tuple[str, ...] = ()
    declined: tuple[Proposal, ...] = ()
    upheld: tuple[str, ...] = ()
    """The requirements that the declined ones lost to."""
    records: tuple[Item, ...] = ()
    """Those that a person wrote directly."""
    decision: str = ""


def agenda_of(intake: Intake) -> Agenda:
    withheld = set(intake.withheld)
    return Agenda([intake], [Motion(one) for one in intake.proposals if one.number not in withheld])


def cite(requirement: Requirement) -> Cited:
    return Cited.model_validate(requirement, from_attributes=True)
