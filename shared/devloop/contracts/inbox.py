"""What waits for a person, and what an answer or an edit would reopen."""

from typing import Literal

from devloop.contracts.base import Model
from devloop.contracts.design_commands import StoryStatus, UnitStatus
from devloop.contracts.prd import Priority, Requirement
from devloop.contracts.runs import Agent, Option

InboxKind = Literal["draft", "conflict", "question", "unit", "handoff", "change", "action", "run", "statements"]
Operation = Literal["add", "reword", "retire", "reprioritise", "redefine", "answer"]


class Side(Model):
    """One statement in a conflict."""

    id: str | None
    """None for one that is not in the PRD."""
    text: str
    quote: str
    """The words that it was taken from."""
    origin: str
    ts: str
    definition: str = ""


class Wording(Model):
    id: str | None
    """Of a requirement, a term or a question. None for what is not in the PRD."""
    text: str
    priority: Priority = "unset"
    definition: str = ""
    """The SQL or API definition that a requirement imposes."""


class ReviewLine(Model):
    number: int
    operation: Operation
    before: tuple[Wording, ...]
    after: tuple[Wording, ...]
    why: str
    options: tuple[Option, ...]
    """`accept`, `refuse` and any other readings. A line also takes the text that it is to have."""


class Conflict(Model):
    says: tuple[Side, ...]
    """The PRD as it reads now; or, where a text contradicts itself, its earlier statements."""
    asked: tuple[Side, ...]
    """Empty where a revised document has dropped the requirement."""
    additions: tuple[str, ...]
    """What else the feedback adds. It lands with any of the options, and can be refused as a line."""

    origin: str
    ts: str
    why: str
    lines: tuple[ReviewLine, ...]
    """All that an answer would do, one change or addition a line."""
    outdated: tuple[str, ...]
    """The requirements that have changed or gone since it was raised. No option touches them."""


class InboxItem(Model):
    pid: str
    project_name: str
    id: str
    """That of the draft, intervention, change, action or run; `handoff` and `statements` for those."""
    kind: InboxKind
    title: str
    """In the project's language."""
    since: str
    status: str = "open"
    """A unit's `blocked` or `exhausted`; a change's or an action's own; a run's `paused` or `failed`."""
    detail: str = ""
    """An executor's question, a proposed answer, an error, or what a validation found."""
    questions: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    takes_text: bool = False
    """Whether it can be answered in a person's own words."""
    requirement_ids: tuple[str, ...] = ()
    unit_id: str | None = None
    adr_id: str | None = None
    agent: Agent | None = None
    """Of a run. The Architect's is taken up by accepting the handoff again."""
    call_id: str | None = None
    """Of the run that waits for a draft."""

    resume_token: str | None = None
    conflict: Conflict | None = None


class StoryAtStake(Model):
    id: str
    title: str
    status: StoryStatus


class UnitAtStake(Model):
    id: str
    title: str
    status: UnitStatus


class ReopenedUnit(UnitAtStake):
    effect: Literal["redo", "remove"]


class Cost(Model):
    """Each status is the present one."""

    stories: tuple[StoryAtStake, ...] = ()
    """Those that would be written again or retired."""
    units: tuple[ReopenedUnit, ...] = ()
    flagged: tuple[UnitAtStake, ...] = ()
    """The others that depend on one of `units`. They would keep their status."""
    passed: int = 0
    """How many of `units` have passed."""


class OptionCost(Cost, Option):
    pass


class LineCost(Cost):
    """Of accepting that line."""

    number: int


class DecisionCost(Model):
    id: str
    options: tuple[OptionCost, ...]
    lines: tuple[LineCost, ...] = ()


class RequirementVersion(Requirement):
    ts: str
    origin: str
    """Who made this version. `source.origin` is whose words it has."""
    call_id: str
    decision: str
    """What was chosen, if the revision settled a conflict."""


class Arrivals(Model):
    company_id: str
    pid: str
    items: tuple[InboxItem, ...]
    more: int
    """How many further items came with these. The inbox has them."""


class Notice(Model):
    """The body of a webhook."""

    type: Literal["inbox.waiting"] = "inbox.waiting"
    timestamp: str
    data: Arrivals
