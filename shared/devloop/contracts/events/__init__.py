"""Everything that can happen to a project.

An event stays small: whatever can grow with a brief is in the blob store, and the event holds its hash.
"""

# ruff: noqa: F403, F405 - callers say `events.X`, whichever file holds it.
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from devloop.contracts.base import Model
from devloop.contracts.design import DesignChange
from devloop.contracts.events.agent import *
from devloop.contracts.events.base import *
from devloop.contracts.events.design import *
from devloop.contracts.events.prd import *
from devloop.contracts.events.project import *
from devloop.contracts.events.repository import *
from devloop.contracts.events.work import *
from devloop.contracts.revision import Revision

Event = (
    ProjectCreated
    | EngineChosen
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
    | DraftRequested
    | DraftAnswered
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
    | DesignRequest
    | DesignUnchanged
    | DesignProposed
    | DesignRejected
    | DesignUpdated
    | Announcement
    | StoryPlanned
    | StoryMoved
    | UnitEvent
    | ChangeEvent
    | ActionEvent
    | RepositoryUnlinked
    | CodeConsulted
    | UnitTraced
)


class Envelope(Model):
    """An event as it is stored and sent, with CloudEvents attributes. `id` is that of the command that caused it."""

    specversion: Literal["1.0"] = "1.0"
    formatversion: Literal[1, 2] = 2
    id: str
    source: str
    subject: str
    type: str
    time: datetime
    traceparent: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """The W3C trace context that it was written in, where traces are on."""
    data: Annotated[Event, Field(discriminator="type")]


class Record(Model):
    """An event as the fold sees it: at its place in the log, with the revision that it publishes."""

    seq: int
    envelope: Envelope
    revision: Revision | None = None
    design: DesignChange | None = None
