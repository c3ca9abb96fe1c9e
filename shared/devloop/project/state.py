"""A project, folded from its log."""

from collections import deque
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NoReturn

from devloop.contracts.base import Language
from devloop.contracts.events import AgentDone, AgentStarted, InterventionNeeded, ProjectCreated, Request
from devloop.contracts.fields import Hash, ProjectKey
from devloop.contracts.queries import ProjectStatus
from devloop.contracts.revision import Revision
from devloop.contracts.runs import Issue, MemoryUse, TimelineEntry, TodoItem, Usage
from devloop.project.errors import NotFound
from devloop.project.prd import Prd
from devloop.project.site import Page, Site

Phase = Literal["queued", "drafting", "validating", "indexing", "closing", "ended"]


@dataclass(frozen=True)
class Publication:
    seq: int
    ts: str
    revision: Revision
    replaced: dict[str, Page]
    """The pages that it changed, as they were before."""

    @property
    def rev(self) -> int:
        return self.revision.change.rev


@dataclass
class Run:
    request: Request
    phase: Phase = "queued"
    phase_seq: int = 0
    """The event that began the phase. Whoever holds its delivery does the phase's work."""
    started: AgentStarted | None = None
    started_at: datetime | None = None
    todos: dict[str, TodoItem] = field(default_factory=dict)
    drafts: dict[Hash, Hash] = field(default_factory=dict)
    """Prompt → the model's recorded reply."""
    usage: Usage = field(default_factory=Usage)
    recalled: tuple[MemoryUse, ...] | None = None
    recorded: tuple[MemoryUse, ...] = ()
    proposal: Hash | None = None
    rejections: list[tuple[Issue, ...]] = field(default_factory=list)
    assessment: Hash | None = None
    unchanged: bool = False
    interventions: list[InterventionNeeded] = field(default_factory=list)
    published: Publication | None = None
    partial: bool = False
    done: AgentDone | None = None
    resumed_as: str | None = None

    @property
    def call_id(self) -> str:
        return self.request.call_id

    @property
    def failed(self) -> bool:
        return self.done is not None and self.done.outcome == "failed"

    @property
    def took_effect(self) -> bool:
        """From here on it can only be finished."""
        return bool(self.published or self.unchanged or self.interventions)

    @property
    def progress_pct(self) -> int:
        done = sum(todo.status == "done" for todo in self.todos.values())
        return 100 * done // len(self.todos) if self.todos else 0


@dataclass
class Project:
    key: ProjectKey
    seq: int = 0
    event_count: int = 0
    command_ids: set[str] = field(default_factory=set)
    created: ProjectCreated | None = None
    status: ProjectStatus = "active"
    heard_at: datetime | None = None
    """When a person last asked anything of it."""
    purge_seq: int | None = None
    """While what it stored is being erased."""
    runs: dict[str, Run] = field(default_factory=dict)
    queue: deque[Run] = field(default_factory=deque)
    """Runs that have not ended. Only the first is under way."""
    latest: Run | None = None
    """The last run to have started."""
    interventions: dict[str, InterventionNeeded] = field(default_factory=dict)
    """Each stays until the run that answers it has ended well."""
    prd: Prd = field(default_factory=Prd)
    site: Site = field(default_factory=Site)
    publications: list[Publication] = field(default_factory=list)
    index: dict[int, Hash] = field(default_factory=dict)
    """Revision → the search entries that were added up to it."""
    timeline: list[TimelineEntry] = field(default_factory=list)

    @property
    def prd_rev(self) -> int:
        return self.prd.rev

    @property
    def indexed_rev(self) -> int:
        return next(reversed(self.index), 0)

    @property
    def settings(self) -> ProjectCreated:
        return self.created or self._missing()

    @property
    def language(self) -> Language | None:
        return self.prd.language if self.prd.rev else self.settings.language

    @property
    def open_interventions(self) -> dict[str, InterventionNeeded]:
        answered = {run.request.answers for run in self.queue}
        return {key: one for key, one in self.interventions.items() if key not in answered}

    def existing(self) -> "Project":
        return self if self.created else self._missing()

    def run(self, call_id: str) -> Run:
        if call_id not in self.existing().runs:
            raise NotFound(f"{self.key.pid} has no run {call_id[:80]}.", remedy="Use the call_id that started the run.")
        return self.runs[call_id]

    def _missing(self) -> NoReturn:
        raise NotFound(
            f"There is no project {self.key.pid}.", remedy="Check its id and its company, or create it first."
        )
