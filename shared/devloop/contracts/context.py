"""What an executor is given to work from."""

from datetime import datetime

from devloop.contracts.base import Model
from devloop.contracts.design import Contract, Conventions, Entity, EntityDefinition, Held, Module, Operation
from devloop.contracts.design_commands import UnitStatus
from devloop.contracts.design_views import EntityDiff, Redo, UnitView
from devloop.contracts.repository import RelevantFile


class Neighbour(Model):
    id: str
    title: str
    module: str
    interfaces: tuple[Operation, ...]
    data: tuple[Entity, ...]


class Dependency(Neighbour):
    """A unit to build on. The fields after `status` are empty until it has passed."""

    status: UnitStatus
    report: str = ""
    commit: str | None = None
    files: tuple[str, ...] = ()
    """What it changed in the linked repository."""
    files_omitted: int = 0


class Decision(Model):
    id: str
    title: str
    status: str
    decision: str


class Answer(Model):
    question: str
    answer: str


class ContextPackage(Model):
    """Nothing before `answers` is ever cut. The lists from there on fill the budget, in their order."""

    product: str
    summary: str = ""
    users: tuple[str, ...] = ()
    unit_id: str
    title: str
    module: Module
    contract: Contract
    contract_hash: str
    redo: Redo | None
    design_conventions: Conventions | None = None
    entities: tuple[EntityDefinition, ...] = ()
    """Those that the contract names, as they are defined now."""
    entity_changes: tuple[EntityDiff, ...] = ()
    """What the revisions that ask for this work have changed in them."""
    obeys: tuple[Held, ...] = ()
    qualities: tuple[Held, ...] = ()
    """Non-functional requirements that may apply, though the design does not say so."""
    answers: tuple[Answer, ...] = ()
    last_report: tuple[str, ...] = ()
    """What the last executor said, if the unit did not pass."""
    constraints: tuple[str, ...] = ()
    related_entities: tuple[EntityDefinition, ...] = ()
    """Those that the fields of `entities` name, that the contract mentions, or that a direct dependency uses."""
    dependencies: tuple[Dependency, ...] = ()
    """The direct ones, and the unit that sets the project up."""
    files: tuple[RelevantFile, ...] = ()
    """Of the linked repository."""
    screens: tuple[str, ...] = ()
    """The parts of the PRD's wireframes that show its requirements."""

    decisions: tuple[Decision, ...] = ()
    insights: tuple[str, ...] = ()
    """The Architect's warnings about its requirements."""

    conventions: tuple[str, ...] = ()
    """The company's, from its memory."""
    terms: tuple[str, ...] = ()
    indirect_dependencies: tuple[Dependency, ...] = ()
    dependents: tuple[Neighbour, ...] = ()
    out_of_scope: tuple[str, ...] = ()
    files_missing: bool = False
    """A repository is linked, and the indexer did not answer in time."""
    omitted: int = 0
    """How many entries did not fit."""
    tokens: int = 0
    """An estimate, of the Markdown. It is over the budget only if the part that is never cut is."""


class Claim(Model):
    unit: UnitView
    lease: str
    """Send it with each heartbeat and with the report."""
    expires_at: datetime
    context: ContextPackage
    markdown: str
    """The context package, to hand to a coding agent."""
