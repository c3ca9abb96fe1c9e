"""What happens in any agent's run."""

from typing import Literal

from devloop.contracts.base import EngineName
from devloop.contracts.drafts import RefusedReply, WantedDraft
from devloop.contracts.events.base import AgentEvent, RunEvent
from devloop.contracts.fields import Hash
from devloop.contracts.runs import DesignMode, Failure, Intervention, Mode, Outcome, TodoItem, TodoStatus, Usage


class RunCancelled(RunEvent):
    """A person stopped a run."""

    owner = "gateway"
    type: Literal["run.cancelled"] = "run.cancelled"
    by: str


class AgentStarted(AgentEvent):
    """A run began, or began again."""

    type: Literal["agent.started"] = "agent.started"
    mode: Mode | DesignMode
    engine: EngineName


class AgentTodolist(AgentEvent):
    """The steps that a run will take."""

    type: Literal["agent.todolist"] = "agent.todolist"
    items: tuple[TodoItem, ...]


class AgentStep(AgentEvent):
    """A step of a run began or ended."""

    type: Literal["agent.step"] = "agent.step"
    step_id: str
    status: TodoStatus
    output_ref: str | None
    progress_pct: int


class ModelCalled(AgentEvent):
    """A model replied, at this cost in tokens."""

    type: Literal["agent.model_called"] = "agent.model_called"
    step: str
    prompt_hash: Hash
    draft_hash: Hash | None
    """None for a reply that could not be used, and was paid for all the same."""
    usage: Usage


class DraftRequested(AgentEvent):
    """A run waits for a coding agent to write these drafts."""

    type: Literal["draft.requested"] = "draft.requested"
    drafts: tuple[WantedDraft, ...]
    refused: RefusedReply | None = None
    """The reply that the run has just checked, if it had faults."""


class DraftAnswered(RunEvent):
    """A coding agent sent a reply, which the run now checks."""

    owner = "gateway"
    type: Literal["draft.answered"] = "draft.answered"
    draft_id: str
    reply_hash: Hash
    by: str


class InterventionNeeded(AgentEvent, Intervention):
    """A conflict, a question or a blocked unit waits for a person."""

    type: Literal["human_intervention_needed"] = "human_intervention_needed"
    dispute: int | None = None
    """Its place among the disputes of the run's assessment."""
    held: tuple[str, ...] = ()
    """The calls whose statements wait for it."""
    aside_hash: Hash | None = None


class AgentDone(AgentEvent):
    """A run ended, with this outcome."""

    type: Literal["agent.done"] = "agent.done"
    outcome: Outcome
    prd_rev: int
    summary: str
    duplicates: tuple[str, ...] = ()
    departures: tuple[str, ...] = ()
    unsure: int = 0
    """How many of the PRD's statements wait to be sorted."""
    error: Failure | None
    duration_ms: int
    tokens_used: int
