"""From a person's words to a published PRD."""

from typing import Literal

from devloop.contracts.commands import RequirementFields, StoryFields
from devloop.contracts.events.base import BaseEvent, RunEvent
from devloop.contracts.fields import Hash
from devloop.contracts.runs import Issue, MemoryUse


class BaseRequest(RunEvent):
    """Queues a PM run."""

    owner = "gateway"
    text_hash: Hash
    """Of the person's words, which may be none."""
    excerpt: str
    origin: str
    iso_ts: str
    filename: str | None = None
    answers: str | None = None
    """The intervention that it resolves."""
    resumes: str | None = None
    """The call that it takes up again."""


class RequirementReceived(BaseRequest):
    type: Literal["requirement.received"] = "requirement.received"


class DecisionReceived(BaseRequest):
    type: Literal["decision.received"] = "decision.received"
    option: str | None
    """None where the person answered in words."""


class EditReceived(BaseRequest):
    type: Literal["edit.received"] = "edit.received"
    item_id: str
    base_rev: int
    action: Literal["change", "confirm", "remove"]
    requirement: RequirementFields | None = None
    story: StoryFields | None = None


Request = RequirementReceived | DecisionReceived | EditReceived


class MemoryUsed(RunEvent):
    owner = "pm"
    type: Literal["memory.recalled", "memory.recorded"]
    items: tuple[MemoryUse, ...]


class InterventionOutdated(RunEvent):
    """This run changed a requirement that an open conflict cites."""

    owner = "pm"
    type: Literal["intervention.outdated"] = "intervention.outdated"
    id: str
    detail: str
    aside_hash: Hash


class PrdUnchanged(RunEvent):
    owner = "pm"
    type: Literal["prd.unchanged"] = "prd.unchanged"
    assessment_hash: Hash


class PrdProposed(RunEvent):
    owner = "pm"
    type: Literal["prd.proposed"] = "prd.proposed"
    repairs: int
    revision_hash: Hash
    assessment_hash: Hash


class PrdRejected(RunEvent):
    owner = "validator"
    type: Literal["prd.rejected"] = "prd.rejected"
    revision_hash: Hash
    issues: tuple[Issue, ...]


class PrdUpdated(RunEvent):
    owner = "validator"
    type: Literal["prd.updated"] = "prd.updated"
    prd_rev: int
    summary: str
    revision_hash: Hash


class PrdIndexed(BaseEvent):
    owner = "indexer"
    type: Literal["prd.indexed"] = "prd.indexed"
    prd_rev: int
    entries_hash: Hash
    """The search entries of every section published since the last such event."""


class PrdIndexFailed(BaseEvent):
    owner = "indexer"
    type: Literal["prd.index_failed"] = "prd.index_failed"
    prd_rev: int
    message: str
