"""Everything that can happen to a project.

An event stays small: whatever can grow with a brief is in the blob store, and the event holds its hash.
"""

from datetime import datetime
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from devloop.contracts.base import EngineName, Language, Model
from devloop.contracts.commands import RequirementFields, StoryFields
from devloop.contracts.fields import Hash
from devloop.contracts.revision import Revision
from devloop.contracts.runs import Failure, Intervention, Issue, MemoryUse, Mode, Outcome, TodoItem, TodoStatus, Usage

Service = Literal["gateway", "pm", "validator", "indexer"]


class BaseEvent(Model):
    owner: ClassVar[Service]
    """The one service that may write it."""


class RunEvent(BaseEvent):
    call_id: str


class ProjectCreated(BaseEvent):
    owner = "gateway"
    type: Literal["project.created"] = "project.created"
    name: str | None
    language: Language | None
    handoff: Literal["manual", "auto"]


class ProjectClosed(BaseEvent):
    owner = "gateway"
    type: Literal["project.signed_off", "project.abandoned"]
    by: str
    prd_rev: int


class ProjectArchived(BaseEvent):
    owner = "pm"
    type: Literal["project.archived"] = "project.archived"


class ProjectPurged(BaseEvent):
    """Everything before it is to be erased. It stays, so that every process drops what it has cached."""

    owner = "gateway"
    type: Literal["project.purged"] = "project.purged"


class ProjectErased(BaseEvent):
    owner = "indexer"
    type: Literal["project.erased"] = "project.erased"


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


class RunCancelled(RunEvent):
    owner = "gateway"
    type: Literal["run.cancelled"] = "run.cancelled"
    by: str


class AgentStarted(RunEvent):
    owner = "pm"
    type: Literal["agent.started"] = "agent.started"
    agent: Literal["pm"] = "pm"
    mode: Mode
    engine: EngineName


class AgentTodolist(RunEvent):
    owner = "pm"
    type: Literal["agent.todolist"] = "agent.todolist"
    items: tuple[TodoItem, ...]


class AgentStep(RunEvent):
    owner = "pm"
    type: Literal["agent.step"] = "agent.step"
    step_id: str
    status: TodoStatus
    output_ref: str | None
    progress_pct: int


class ModelCalled(RunEvent):
    owner = "pm"
    type: Literal["agent.model_called"] = "agent.model_called"
    step: str
    prompt_hash: Hash
    draft_hash: Hash | None
    """None for a reply that could not be used, and was paid for all the same."""
    usage: Usage


class MemoryUsed(RunEvent):
    owner = "pm"
    type: Literal["memory.recalled", "memory.recorded"]
    items: tuple[MemoryUse, ...]


class InterventionNeeded(RunEvent, Intervention):
    owner = "pm"
    type: Literal["human_intervention_needed"] = "human_intervention_needed"
    dispute: int | None = None
    """Its place among the disputes of the run's assessment."""
    held: tuple[str, ...] = ()
    """The calls whose statements wait for it."""
    aside_hash: Hash | None = None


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


class AgentDone(RunEvent):
    owner = "pm"
    type: Literal["agent.done"] = "agent.done"
    agent: Literal["pm"] = "pm"
    outcome: Outcome
    prd_rev: int
    summary: str
    duplicates: tuple[str, ...] = ()
    departures: tuple[str, ...] = ()
    error: Failure | None
    duration_ms: int
    tokens_used: int


Event = (
    ProjectCreated
    | ProjectClosed
    | ProjectArchived
    | ProjectPurged
    | ProjectErased
    | Request
    | RunCancelled
    | AgentStarted
    | AgentTodolist
    | AgentStep
    | ModelCalled
    | MemoryUsed
    | InterventionNeeded
    | InterventionOutdated
    | PrdUnchanged
    | PrdProposed
    | PrdRejected
    | PrdUpdated
    | PrdIndexed
    | PrdIndexFailed
    | AgentDone
)


class Envelope(Model):
    """An event as it is stored and sent, with CloudEvents attributes. `id` is that of the command that caused it."""

    specversion: Literal["1.0"] = "1.0"
    formatversion: Literal[1] = 1
    id: str
    source: str
    subject: str
    type: str
    time: datetime
    data: Annotated[Event, Field(discriminator="type")]


class Record(Model):
    """An event as the fold sees it: at its place in the log, with the revision that it publishes."""

    seq: int
    envelope: Envelope
    revision: Revision | None = None
