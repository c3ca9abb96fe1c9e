"""A run of the PM or of the Architect, folded from its events."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple

from devloop.contracts import events, limits
from devloop.contracts.drafts import WantedDraft
from devloop.contracts.fields import Hash
from devloop.contracts.runs import Agent, Issue, MemoryUse, TodoItem, Usage
from devloop.project.design import Edition
from devloop.project.prd import Prd
from devloop.project.site import Publication
from devloop.project.work import Link

Phase = Literal["queued", "drafting", "waiting", "validating", "indexing", "closing", "ended"]
OVERTAKEN = "built_unit_is_taken_out"
"""The rule that a design breaks through no fault of its draft, when a unit passes while it is being retired."""


@dataclass
class Job:
    agent: ClassVar[Agent]
    request: events.Request | events.DesignRequest
    phase: Phase = "queued"
    phase_seq: int = 0
    """The event that began the phase. Whoever holds its delivery does the phase's work."""
    started: events.AgentStarted | None = None
    started_at: datetime | None = None
    todos: dict[str, TodoItem] = field(default_factory=dict)
    drafts: dict[Hash, Hash] = field(default_factory=dict)
    """Prompt → the model's recorded reply; a question about the code → the indexer's."""
    asked: dict[str, WantedDraft] = field(default_factory=dict)
    """By id, every draft that it has asked of a coding agent."""

    wanted: tuple[str, ...] = ()
    """Those that it waited for last."""

    answer: events.DraftAnswered | None = None
    """The reply that it is checking."""

    refusals: dict[tuple[str, Hash], tuple[str, ...]] = field(default_factory=dict)
    """Draft id and reply → its faults."""

    usage: Usage = field(default_factory=Usage)
    proposal: Hash | None = None
    rejections: list[tuple[Issue, ...]] = field(default_factory=list)
    unchanged: bool = False
    interventions: list[events.InterventionNeeded] = field(default_factory=list)
    published: Publication | Edition | None = None
    done: events.AgentDone | None = None
    resumed_as: str | None = None
    traceparent: str | None = None
    """Of the request that began it."""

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

    @property
    def worth_repair(self) -> bool:
        """Only a model can write a different draft, and only of the content."""
        issues = self.rejections[-1]
        by_model = self.started is not None and self.started.engine != "rules"
        repairs = sum(earlier[0].rule != OVERTAKEN for earlier in self.rejections)
        return issues[0].rule == OVERTAKEN or (by_model and repairs <= limits.REPAIRS and all(i.step for i in issues))

    @property
    def open_drafts(self) -> list[WantedDraft]:
        return [] if self.done else [self.asked[key] for key in self.wanted if not self.reply_to(key)]

    def reply_to(self, draft_id: str) -> Hash | None:
        """The one that was accepted."""
        return self.drafts.get(self.asked[draft_id].prompt_hash)

    def wait_for_drafts(self, event: events.DraftRequested, record: events.Record) -> None:
        self.asked |= {draft.id: draft for draft in event.drafts}
        self.wanted, self.answer = tuple(draft.id for draft in event.drafts), None
        if refused := event.refused:
            self.refusals[refused.draft_id, refused.reply_hash] = refused.faults
        self.enter("waiting", record)

    def start_over(self, record: events.Record) -> None:
        """Withdraws its open drafts. It asks again for those that it still needs."""
        self.wanted = ()
        self.enter("drafting", record)

    def enter(self, phase: Phase, record: events.Record) -> None:
        self.phase, self.phase_seq = phase, record.seq

    def inherit(self, failed: "Job") -> None:
        # After a rejection, the same drafts would break the same rules.
        self.drafts = {} if failed.rejections else dict(failed.drafts)


@dataclass
class Run(Job):
    agent = "pm"
    request: events.Request
    published: Publication | None = None
    recalled: tuple[MemoryUse, ...] | None = None
    recorded: tuple[MemoryUse, ...] = ()
    assessment: Hash | None = None
    partial: bool = False
    dismissed: bool = False
    """It failed, and a person has chosen to leave it so."""


class Base(NamedTuple):
    """The design that a run found."""

    rev: int = 0
    prd_rev: int = 0
    units: int = 0


@dataclass
class DesignRun(Job):
    agent = "architect"
    request: events.DesignRequest
    published: Edition | None = None
    prd: Prd = field(default_factory=Prd)
    """What it designs for. It is let go when the run ends."""
    prd_rev: int = 0
    link: Link | None = None
    """As it stood when the run began."""
    base: Base = field(default_factory=Base)
    demoted: list[events.StoryDemoted] = field(default_factory=list)
    unmet: events.HandoffAccepted | None = None
    """What the failed run before it was asked."""

    @property
    def wish(self) -> events.DesignRequest:
        """Its request, with any study that was asked for and never done."""
        if not (self.unmet and isinstance(self.request, events.HandoffAccepted | events.DesignRequested)):
            return self.request
        asked = {name: value for name, value in self.request if value and name != "type"}
        methods = self.unmet.methods | asked.get("methods", {})
        return self.unmet.model_copy(update=asked | {"methods": methods})

    @property
    def is_edit(self) -> bool:
        return isinstance(self.request, events.ModuleMapEdited | events.UnitEdited | events.RepositoryLinked)
