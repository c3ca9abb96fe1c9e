"""A design, as callers see it."""

from typing import Literal

from pydantic import Field

from devloop.contracts.base import EngineName, Model
from devloop.contracts.design import Adr, Conventions, EntityDefinition, Insight, Module, Unit
from devloop.contracts.design_commands import StoryStatus, UnitStatus
from devloop.contracts.prd import Basis, Criterion, Kind, Priority, Source
from devloop.contracts.queue import Evidence, Wait
from devloop.contracts.repository import CodeFile
from devloop.contracts.studies import Study

AdrStatus = Literal["proposed", "accepted", "rejected", "superseded"]
ActionStatus = Literal["pending", "approved", "executed", "failed", "denied", "withdrawn"]


class PullRequest(Model):
    """It has no address: the forge's is the operator's secret."""

    number: int
    state: Literal["open", "merged", "closed"]


class Action(Model):
    """Something that DevLoop would do outside itself. It waits for a maintainer."""

    id: str
    type: Literal["open_adr_pr"] = "open_adr_pr"
    adr_id: str
    title: str
    branch: str
    path: str
    status: ActionStatus = "pending"
    decided_by: str | None = None
    pull_request: PullRequest | None = None
    error: str | None = None
    """Why the last attempt failed. While the status is `approved`, another follows."""


class AdrView(Adr):
    status: AdrStatus
    action_id: str
    pull_request: PullRequest | None


class Redo(Model):
    """How a contract differs from the one that last passed."""

    added: tuple[str, ...]
    dropped: tuple[str, ...]


class EntityDiff(Model):
    """How an entity differs from an earlier definition. A line is a field, a transition or a rule."""

    name: str
    change: Literal["added", "changed", "removed"]
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


class UnitWait(Model):
    reason: Wait
    ids: tuple[str, ...]
    """The change to approve, the units that have not passed, or the open conflicts."""


class UnitView(Unit):
    status: UnitStatus
    change: Literal["added", "changed", "unchanged"]
    """In the latest design revision."""
    detail: str
    flagged_by: tuple[str, ...]
    """Its dependencies that have changed or gone since it last passed."""
    redo: Redo | None
    executor: str | None
    """Who holds its lease."""
    evidence: Evidence | None
    """Of its last report."""
    passed_commit: str | None
    """Where the code that it changes or removes was last seen to pass."""
    waits_for: UnitWait | None = Field(default=None, exclude_if=lambda wait: wait is None)
    """Why a pending unit cannot be claimed. It is given only with `?waits=true`."""


class StoryView(Model):
    id: str
    rev: int
    title: str
    status: StoryStatus | Literal["removed"]
    feature_id: str
    actor: str
    want: str
    benefit: str
    criteria: tuple[Criterion, ...]
    basis: Basis
    needs_review: bool
    requirement_ids: tuple[str, ...]
    module_ids: tuple[str, ...]
    definition_of_ready: tuple[str, ...]
    definition_of_done: tuple[str, ...]
    own_id: str = ""
    """What the person's document calls it, such as Story 1.5 or a Jira key."""
    priority: Priority = "unset"
    """The highest of its requirements'."""
    blockers: tuple[str, ...]
    """Why it cannot be ready."""
    warnings: tuple[str, ...]


class Mismatch(Model):
    """An open cross-validation item. `about` is the id of a story, a unit or an intervention, or a study's method."""

    code: Literal["module_missing", "no_module", "against_map", "edit_outdated", "disputed", "needs_model"]
    about: str
    names: tuple[str, ...] = ()
    """The modules or requirements concerned."""
    message: str


class ModuleMap(Model):
    version: int
    design_rev: int
    origin: str
    ts: str
    modules: tuple[Module, ...]


class Architecture(Model):
    design_rev: int
    prd_rev: int
    """The revision that the design reflects."""
    version: int
    """Of the module map."""
    engine: EngineName | None
    modules: tuple[Module, ...]
    entities: tuple[EntityDefinition, ...]
    """The data model. The rules engine writes none, and no conventions."""

    conventions: Conventions | None
    adrs: tuple[AdrView, ...]
    insights: tuple[Insight, ...]
    warnings: tuple[Mismatch, ...]
    studies: tuple[Study, ...]


class TraceRow(Model):
    requirement_id: str
    text: str
    kind: Kind
    source: Source
    story_ids: tuple[str, ...]
    module_ids: tuple[str, ...]
    unit_ids: tuple[str, ...]
    status: UnitStatus | Literal["out_of_scope", "undesigned"]
    """Its unit's; `undesigned` until the design has caught up with its text."""
    code: tuple[CodeFile, ...] = ()
    code_omitted: int = 0
    """Further files that its unit changed."""
    code_searched: bool = False
    """False if the project has no repository, or the indexer did not answer: then `code` has only what was changed."""
