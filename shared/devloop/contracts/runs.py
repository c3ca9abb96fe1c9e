"""A run of the PM or of the Architect, as its events and its callers see it."""

from typing import Literal

from devloop.contracts.base import EngineName, Model
from devloop.contracts.design import UnitDiff

Agent = Literal["pm", "architect"]
Mode = Literal["init", "incremental", "resume"]
DesignMode = Literal["generate", "patch"]
Outcome = Literal["published", "unchanged", "conflict", "clarification", "awaiting_draft", "failed"]
RunStatus = Literal["queued", "running", "paused", "done", "failed"]
TodoStatus = Literal["pending", "doing", "done"]


class TodoItem(Model):
    id: str
    description: str
    status: TodoStatus = "pending"
    output_ref: str | None = None


class Usage(Model):
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0
    price_assumed: bool = False
    """The cost rests on an assumed price, since the model's own is neither known nor set."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost_usd=round(self.cost_usd + other.cost_usd, 6),
            price_assumed=self.price_assumed or other.price_assumed,
        )


class Issue(Model):
    """One broken rule, found by the validator."""

    rule: str
    message: str
    step: str | None = None
    """The drafting step that can mend it. None for a fault in markup, which is ours and not the model's."""
    about: str | None = None
    """The statement number, requirement id or view slug, where a step is drafted in several calls."""


class Option(Model):
    id: str
    label: str


class Intervention(Model):
    """Something that waits for a person."""

    id: str
    reason: Literal["prd_conflict", "clarification", "assumption", "design_question", "unit_blocked", "unit_exhausted"]
    detail: str = ""
    requirement_ids: tuple[str, ...] = ()
    unit_id: str | None = None
    options: tuple[Option, ...] = ()
    questions: tuple[str, ...] = ()


class Failure(Model):
    code: str
    message: str


class SectionDiff(Model):
    sections_added: tuple[str, ...] = ()
    sections_changed: tuple[str, ...] = ()
    sections_removed: tuple[str, ...] = ()


class MemoryUse(Model):
    id: str
    topic: str
    text: str
    relevance: float


class Validation(Model):
    ok: bool
    issues: tuple[str, ...]


class PMOutput(Model):
    ok: bool
    call_id: str
    mode: Mode
    outcome: Outcome
    prd_rev: int
    files_written: tuple[str, ...]
    files_archived: tuple[str, ...]
    change_summary: str
    diff: SectionDiff
    has_conflict: bool
    conflict_detail: str | None
    intervention: Intervention | None
    """The first of those that the run opened."""
    duplicates: tuple[str, ...]
    """The requirements that the text only repeated."""
    unsure: int = 0
    """How many of the PRD's statements waited to be sorted when the run ended. They order no work."""
    how_to_sort: str | None = None
    """Given if there are any."""
    left_out: tuple[str, ...] = ()
    """What the file holds and the run did not read, such as pictures and hidden rows: a line for each kind."""
    memory_used: tuple[MemoryUse, ...]
    memory_recorded: tuple[MemoryUse, ...]
    memory_departures: tuple[str, ...]
    validation: Validation
    partial: bool
    """The revision is published, but its search index or its folder is still being retried."""
    error: Failure | None
    resume_token: str | None
    engine: EngineName | None
    duration_ms: int
    tokens_used: int
    usage: Usage


class DesignOutput(Model):
    ok: bool
    call_id: str
    mode: DesignMode
    outcome: Outcome
    design_rev: int
    prd_rev: int
    change_summary: str
    diff: UnitDiff
    intervention: Intervention | None
    validation: Validation
    error: Failure | None
    """Accepting the handoff again takes up a failed run, and repeats no recorded model step."""
    engine: EngineName | None
    duration_ms: int
    tokens_used: int
    usage: Usage


class RunView(Model):
    call_id: str
    agent: Agent
    status: RunStatus
    todolist: tuple[TodoItem, ...]
    progress_pct: int
    result: PMOutput | DesignOutput | None


class TimelineEntry(Model):
    seq: int
    ts: str
    kind: str
    call_id: str | None
    ref: str
    summary: str
    by: str = ""
    """Who did it. With `state` and `text` it is the summary in parts, for a reader who words it in another language."""
    state: str = ""
    """A status, an outcome, an action or a mode."""
    text: str = ""
