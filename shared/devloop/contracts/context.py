"""What an executor is given to work from."""

from datetime import datetime

from devloop.contracts.base import Model
from devloop.contracts.design import Contract, Entity, Module, Operation
from devloop.contracts.design_views import Redo, UnitView
from devloop.contracts.repository import RelevantFile


class Neighbour(Model):
    id: str
    title: str
    module: str
    interfaces: tuple[Operation, ...]
    data: tuple[Entity, ...]


class Decision(Model):
    id: str
    title: str
    status: str
    decision: str


class Answer(Model):
    question: str
    answer: str


class ContextPackage(Model):
    """The unit, its contract and what to redo are never cut. The lists after them fill the budget, in their order."""

    product: str
    unit_id: str
    title: str
    module: Module
    contract: Contract
    contract_hash: str
    redo: Redo | None
    answers: tuple[Answer, ...] = ()
    last_report: tuple[str, ...] = ()
    """What the last executor said, if the unit did not pass."""
    constraints: tuple[str, ...] = ()
    dependencies: tuple[Neighbour, ...] = ()
    files: tuple[RelevantFile, ...] = ()
    """Of the linked repository."""
    decisions: tuple[Decision, ...] = ()
    conventions: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    dependents: tuple[Neighbour, ...] = ()
    out_of_scope: tuple[str, ...] = ()
    files_missing: bool = False
    """A repository is linked, and the indexer did not answer in time."""
    omitted: int = 0
    """How many entries did not fit."""
    tokens: int = 0
    """An estimate, of the Markdown. It is over the budget only if the contract alone is."""


class Claim(Model):
    unit: UnitView
    lease: str
    """Send it with each heartbeat and with the report."""
    expires_at: datetime
    context: ContextPackage
    markdown: str
    """The context package, to hand to a coding agent."""
