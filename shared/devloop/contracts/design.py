"""The design as data. The module map, the units, the SDD site and the ADR files are all views of it."""

from typing import Literal

from devloop.contracts.base import EngineName, Model
from devloop.contracts.fields import Hash
from devloop.contracts.prd import Kind
from devloop.contracts.studies import Study

UnitField = Literal["title", "module", "depends_on", "goal", "interfaces", "data", "checks", "notes"]
InsightKind = Literal["unanswered", "tension", "risk"]


class Module(Model):
    name: str
    """Also its id, in `depends_on`, in units and in stories."""
    responsibility: str
    stack: str
    depends_on: tuple[str, ...]
    paths: tuple[str, ...] = ()
    """Its folders, files or globs, from the top of the linked repository."""
    seeded: bool = False
    """It was in the repository before the design. No engine rewords it, or drops it."""
    edited: tuple[Literal["name", "responsibility", "stack", "depends_on", "paths"], ...] = ()
    """What a person wrote. No engine changes that, or drops the module."""


class Operation(Model):
    """Something that a unit offers: a route, a function, a command, a screen or a job."""

    signature: str
    purpose: str


class DataField(Model):
    name: str
    type: str
    """Such as `int`, `enum(open|closed)` or another entity's name. `[]` marks a list, and `?` what may be missing."""

    note: str = ""


class Transition(Model):
    source: str
    target: str
    trigger: str


class EntityDefinition(Model):
    """One entity of the data model, which all units share."""

    name: str
    module: str
    """Its owner. Empty if that module has left the map."""

    purpose: str
    fields: tuple[DataField, ...]
    transitions: tuple[Transition, ...] = ()
    """Between the values of one of its enum fields."""

    rules: tuple[str, ...] = ()


class Conventions(Model):
    """What every unit does in the same way."""

    layout: tuple[str, ...]
    """Where code and tests go, a path a line."""

    api: tuple[str, ...]
    """How routes or commands, errors, sign-in, ids and times look."""

    setup_command: str
    run_command: str
    test_command: str


class Entity(Model):
    """What a unit stores or reads. Where the design has a data model, that has the fields, and this only the name."""

    name: str
    fields: tuple[str, ...]


class Held(Model):
    id: str
    kind: Kind
    text: str
    definition: str = ""
    own_id: str = ""


class Contract(Model):
    """All that an implementer is held to. Code copies `requirements` and `acceptance_criteria` from the PRD."""

    goal: str
    requirements: tuple[Held, ...] = ()
    acceptance_criteria: tuple[str, ...] = ()
    interfaces: tuple[Operation, ...] = ()
    data: tuple[Entity, ...] = ()
    checks: tuple[str, ...] = ()
    """What to test beyond the PRD's criteria."""
    notes: str = ""


class Unit(Model):
    id: str
    rev: int
    """The design revision that last changed its contract's hash."""
    title: str
    module: str
    requirement_ids: tuple[str, ...]
    depends_on: tuple[str, ...]
    contract: Contract
    contract_hash: Hash
    obeys: tuple[str, ...] = ()
    """Qualities, constraints and rules that other units hold, and that apply to this one too."""

    sets_up: bool = False
    """It makes the layout and the commands that all other units use, so it may hold no requirement."""

    removes: str | None = None
    """The retired unit whose code it takes out."""
    edited: tuple[UnitField, ...] = ()
    """What a person wrote. A patch keeps it."""
    edited_in: int = 0
    """The design revision of the last such edit."""
    needs_review: bool = False
    """Its requirements have changed since a person last edited its contract."""


class Note(Model):
    """It stands for as long as the requirements that it cites."""

    id: str
    rev: int
    requirement_ids: tuple[str, ...]


class Adr(Note):
    slug: str
    title: str
    context: str
    decision: str
    consequences: str
    alternatives: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded: bool = False
    """What it rested on has changed. There may be no successor."""
    superseded_by: str | None = None


class Insight(Note):
    kind: InsightKind
    text: str
    modules: tuple[str, ...] = ()


class UnitDiff(Model):
    added: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    unchanged: int = 0


class DesignChange(Model):
    """What one design revision adds, replaces and takes away. The first revision's change is the whole design."""

    rev: int
    prd_rev: int
    engine: EngineName
    call_id: str
    origin: str
    summary: str = ""
    modules: tuple[Module, ...] = ()
    removed_modules: tuple[str, ...] = ()
    renamed_modules: dict[str, str] = {}  # noqa: RUF012
    entities: tuple[EntityDefinition, ...] = ()
    removed_entities: tuple[str, ...] = ()
    conventions: Conventions | None = None
    """None if they stay as they were."""

    units: tuple[Unit, ...] = ()
    removed_units: tuple[str, ...] = ()
    assignments: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    """Story id → its modules."""
    adrs: tuple[Adr, ...] = ()
    insights: tuple[Insight, ...] = ()
    lapsed_insights: tuple[str, ...] = ()
    studies: tuple[Study, ...] = ()
    homeless: tuple[str, ...] = ()
    """The features that the engine gave no module. The validator publishes no change that has any."""
