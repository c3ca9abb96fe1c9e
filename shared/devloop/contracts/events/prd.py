"""From a person's words to a published PRD."""

from typing import Literal

from devloop.contracts.commands import LineAnswer, RequirementFields, StoryFields
from devloop.contracts.events.base import BaseEvent, RunEvent
from devloop.contracts.fields import Hash
from devloop.contracts.runs import Issue, MemoryUse
from devloop.contracts.statements import Sort


class BaseRequest(RunEvent):
    """Queues a PM run."""

    owner = "gateway"
    text_hash: Hash
    """Of the person's words, which may be none."""
    text: str | None = None
    """Those words if they are short, which saves a write. Else they are the blob of that hash."""
    excerpt: str
    origin: str
    iso_ts: str
    filename: str | None = None
    left_out: tuple[str, ...] = ()
    """What the file holds and its text does not, a line for each kind."""
    answers: str | None = None
    """The intervention that it resolves."""
    resumes: str | None = None
    """The call that it takes up again."""


class RequirementReceived(BaseRequest):
    """Feedback or a document arrived, which queues a PM run."""

    type: Literal["requirement.received"] = "requirement.received"


class DecisionReceived(BaseRequest):
    """A person answered a conflict or a question, which queues a PM run."""

    type: Literal["decision.received"] = "decision.received"
    option: str | None
    """None where the person answered in words, or line by line."""
    lines: tuple[LineAnswer, ...] = ()


class EditReceived(BaseRequest):
    """A person changed, confirmed or removed an item of the PRD, which queues a PM run."""

    type: Literal["edit.received"] = "edit.received"
    item_id: str
    base_rev: int
    action: Literal["change", "confirm", "remove"]
    requirement: RequirementFields | None = None
    story: StoryFields | None = None


class RedraftRequested(BaseRequest):
    """A person asked for all that no person wrote or confirmed to be drafted again, which queues a PM run."""

    type: Literal["redraft.requested"] = "redraft.requested"
    built: tuple[str, ...]
    """The requirements whose units had passed or were being built."""


class SortingReceived(BaseRequest):
    """A person said what some statements are, which queues a PM run."""

    type: Literal["sorting.received"] = "sorting.received"
    roles: dict[str, Sort]
    """By statement id."""


Request = RequirementReceived | DecisionReceived | EditReceived | RedraftRequested | SortingReceived


class MemoryUsed(RunEvent):
    """A run touched the company's memory.

    memory.recalled: A run drew on the company's memory.
    memory.recorded: A run added to the company's memory.
    """

    owner = "pm"
    type: Literal["memory.recalled", "memory.recorded"]
    items: tuple[MemoryUse, ...]


class InterventionOutdated(RunEvent):
    """A run changed a requirement that an open conflict cites."""

    owner = "pm"
    type: Literal["intervention.outdated"] = "intervention.outdated"
    id: str
    detail: str
    aside_hash: Hash
    moot: bool = False
    """The PRD now says all that it asked for, so it is closed."""


class PrdUnchanged(RunEvent):
    """A PM run has nothing to publish."""

    owner = "pm"
    type: Literal["prd.unchanged"] = "prd.unchanged"
    assessment_hash: Hash


class PrdProposed(RunEvent):
    """A PRD revision waits for the validator."""

    owner = "pm"
    type: Literal["prd.proposed"] = "prd.proposed"
    repairs: int
    revision_hash: Hash
    assessment_hash: Hash


class PrdRejected(RunEvent):
    """The validator returned a PRD revision, with its issues."""

    owner = "validator"
    type: Literal["prd.rejected"] = "prd.rejected"
    revision_hash: Hash
    issues: tuple[Issue, ...]


class PrdUpdated(RunEvent):
    """A PRD revision was published."""

    owner = "validator"
    type: Literal["prd.updated"] = "prd.updated"
    prd_rev: int
    summary: str
    revision_hash: Hash


class PrdIndexed(BaseEvent):
    """A PRD revision can be searched."""

    owner = "indexer"
    type: Literal["prd.indexed"] = "prd.indexed"
    prd_rev: int
    entries_hash: Hash
    """The search entries of every section published since the last such event."""


class PrdIndexFailed(BaseEvent):
    """A published revision could not be indexed, and is tried again."""

    owner = "indexer"
    type: Literal["prd.index_failed"] = "prd.index_failed"
    prd_rev: int
    message: str
