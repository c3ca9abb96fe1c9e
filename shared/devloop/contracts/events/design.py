"""From a handoff, an edit or a new PRD revision to a published design."""

from typing import ClassVar, Literal

from devloop.contracts.design import Insight, Module
from devloop.contracts.design_commands import ModuleEntry, UnitFields
from devloop.contracts.events.base import RunEvent, Service
from devloop.contracts.fields import Hash
from devloop.contracts.runs import Issue
from devloop.contracts.studies import Method


class BaseDesignRequest(RunEvent):
    """Queues an Architect run."""

    owner: ClassVar[Service] = "gateway"
    origin: str
    answers: str | None = None
    """The question that it resolves."""


class HandoffAccepted(BaseDesignRequest):
    """A person handed the PRD to the Architect, which queues a run."""

    type: Literal["handoff.accepted"] = "handoff.accepted"
    methods: dict[Method, bool] = {}  # noqa: RUF012
    instructions: str = ""


class DesignRequested(BaseDesignRequest):
    """The design has fallen behind the PRD, which queues an Architect run."""

    owner = "architect"
    type: Literal["design.requested"] = "design.requested"


class ModuleMapEdited(BaseDesignRequest):
    """A person rewrote the module map, which queues an Architect run."""

    type: Literal["module_map.edited"] = "module_map.edited"
    modules: tuple[ModuleEntry, ...]
    base_version: int | None


class UnitEdited(BaseDesignRequest):
    """A person edited a unit, which queues an Architect run."""

    type: Literal["unit.edited"] = "unit.edited"
    unit_id: str
    contract_hash: str
    base_rev: int
    fields: UnitFields


class RepositoryLinked(BaseDesignRequest):
    """A repository was linked to the project.

    It queues a run only if there is a design, or one is under way: then the modules are matched to the code.
    """

    type: Literal["repository.linked"] = "repository.linked"
    name: str


DesignRequest = HandoffAccepted | DesignRequested | ModuleMapEdited | UnitEdited | RepositoryLinked


class DesignUnchanged(RunEvent):
    """An Architect run found nothing to change."""

    owner = "architect"
    type: Literal["design.unchanged"] = "design.unchanged"


class DesignProposed(RunEvent):
    """A design revision waits for the validator."""

    owner = "architect"
    type: Literal["design.proposed"] = "design.proposed"
    repairs: int
    change_hash: Hash


class DesignRejected(RunEvent):
    """The validator returned a design revision, with its issues."""

    owner = "validator"
    type: Literal["design.rejected"] = "design.rejected"
    change_hash: Hash
    issues: tuple[Issue, ...]


class DesignUpdated(RunEvent):
    """A design revision was published."""

    owner = "validator"
    type: Literal["design.updated"] = "design.updated"
    design_rev: int
    prd_rev: int
    summary: str
    change_hash: Hash


class ModuleMapAnnounced(RunEvent):
    """The modules of a newly published map."""

    owner = "architect"
    type: Literal["artifact.module_map"] = "artifact.module_map"
    version: int
    modules: tuple[Module, ...]
    more: int = 0
    """How many did not fit in the event."""


class InsightAnnounced(RunEvent, Insight):
    """A finding that a design revision published."""

    owner = "architect"
    type: Literal["artifact.insight"] = "artifact.insight"


class StoryDemoted(RunEvent):
    """A story went back to draft, because it changed or lost a module."""

    owner = "architect"
    type: Literal["backlog.story_demoted"] = "backlog.story_demoted"
    story_id: str
    reason: Literal["module_missing", "story_changed"]
    missing_modules: tuple[str, ...] = ()


class ActionProposed(RunEvent):
    """An ADR's pull request waits for approval."""

    owner = "architect"
    type: Literal["action.proposed"] = "action.proposed"
    action_id: str
    adr_id: str
    title: str


Announcement = ModuleMapAnnounced | InsightAnnounced | StoryDemoted | ActionProposed
"""Tells subscribers of something that `design.updated` has done."""
