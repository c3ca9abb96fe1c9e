"""A project, folded from its log."""

from collections import deque
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NoReturn

from devloop.contracts.base import Language
from devloop.contracts.events import AgentDone, AgentStarted, ProjectCreated, RequirementReceived
from devloop.contracts.fields import Hash, ProjectKey
from devloop.contracts.prd import Prd
from devloop.contracts.revision import Files
from devloop.contracts.runs import Intervention, Issue, SectionDiff, TimelineEntry, TodoItem, Usage
from devloop.project.errors import NotFound

Phase = Literal["queued", "drafting", "validating", "indexing", "closing", "ended"]


@dataclass
class Run:
    request: RequirementReceived
    phase: Phase = "queued"
    phase_seq: int = 0
    """The event that began the phase. Whoever holds its delivery does the phase's work."""
    started: AgentStarted | None = None
    started_at: datetime | None = None
    todos: dict[str, TodoItem] = field(default_factory=dict)
    drafts: dict[Hash, Hash] = field(default_factory=dict)
    """Prompt → the model's recorded reply."""
    usage: Usage = field(default_factory=Usage)
    proposal: Hash | None = None
    rejections: list[tuple[Issue, ...]] = field(default_factory=list)
    intervention: Intervention | None = None
    published: "Publication | None" = None
    partial: bool = False
    done: AgentDone | None = None

    @property
    def call_id(self) -> str:
        return self.request.call_id

    @property
    def progress_pct(self) -> int:
        done = sum(todo.status == "done" for todo in self.todos.values())
        return 100 * done // len(self.todos) if self.todos else 0


@dataclass(frozen=True)
class Publication:
    rev: int
    seq: int
    time: datetime
    request: RequirementReceived
    summary: str
    files: Files
    diff: SectionDiff


@dataclass
class Project:
    key: ProjectKey
    seq: int = 0
    event_count: int = 0
    command_ids: set[str] = field(default_factory=set)
    created: ProjectCreated | None = None
    runs: dict[str, Run] = field(default_factory=dict)
    queue: deque[Run] = field(default_factory=deque)
    """Runs that have not ended. Only the first is under way."""
    latest: Run | None = None
    """The last run to have started."""
    interventions: dict[str, Run] = field(default_factory=dict)
    """Those that are open, by id."""
    prd: Prd | None = None
    publications: list[Publication] = field(default_factory=list)
    files: Files = field(default_factory=dict)
    indexed_rev: int = 0
    index_files: dict[str, Hash] = field(default_factory=dict)
    timeline: list[TimelineEntry] = field(default_factory=list)

    @property
    def prd_rev(self) -> int:
        return len(self.publications)

    @property
    def settings(self) -> ProjectCreated:
        return self.created or self._missing()

    @property
    def language(self) -> Language | None:
        return self.prd.language if self.prd else self.settings.language

    def existing(self) -> "Project":
        return self if self.created else self._missing()

    def run(self, call_id: str) -> Run:
        if call_id not in self.existing().runs:
            raise NotFound(f"{self.key.pid} has no run {call_id}.", remedy="Use the call_id that started the run.")
        return self.runs[call_id]

    def _missing(self) -> NoReturn:
        raise NotFound(
            f"There is no project {self.key.pid}.", remedy="Check its id and its company, or create it first."
        )
