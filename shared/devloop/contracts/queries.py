"""Typed requests to the indexer, and their answers."""

from typing import ClassVar, Generic, Literal, TypeVar

from devloop.contracts.base import Language, Model, ProjectEngine
from devloop.contracts.fields import ProjectKey
from devloop.contracts.prd import Requirement, Story
from devloop.contracts.runs import SectionDiff
from devloop.contracts.site import SearchEntry

T = TypeVar("T")


class Listing(Model, Generic[T]):
    items: list[T]
    next: str | None
    """Pass it as `after` for the next page. Null on the last."""


ProjectStatus = Literal["active", "archived", "shipped-final", "abandoned"]
DesignStatus = Literal["none", "offered", "designing", "held", "failed", "current"]
"""No PRD yet; the handoff waits for a person; under way; behind, for an open conflict; behind; up to date."""


class ProjectView(Model):
    pid: str
    name: str
    status: ProjectStatus | Literal["unreadable"]
    """Only a list has `unreadable`, for a project whose log cannot be folded."""
    language: Language | None
    handoff: Literal["manual", "auto"]
    engine: ProjectEngine | None = None
    """Null where the server's engine drafts."""
    created: str | None = None
    """When. It tells the project from an earlier one that had its id."""

    prd_rev: int
    design_rev: int
    design_status: DesignStatus
    waiting: int
    """How many things its inbox holds."""


class Difference(Model, Generic[T]):
    before: T
    after: T


class Differences(Model, Generic[T]):
    added: list[T]
    changed: list[Difference[T]]
    removed: list[T]


class RevisionView(Model):
    rev: int
    ts: str
    call_id: str
    origin: str
    summary: str


class DiffView(SectionDiff):
    from_rev: int
    to_rev: int
    revisions: list[RevisionView]
    requirements: Differences[Requirement]
    stories: Differences[Story]


class Query(Model):
    subject: ClassVar[str]


class ListProjects(Query):
    subject = "devloop.query.projects"
    cid: str
    after: str | None
    limit: int


class Search(Query):
    subject = "devloop.query.search"
    project: ProjectKey
    text: str
    offset: int
    limit: int


class SearchHit(SearchEntry):
    score: float


class SyncMirror(Query):
    subject = "devloop.query.mirror"
    project: ProjectKey


class SyncMemory(Query):
    subject = "devloop.query.memory"
    cid: str


class Mirrored(Model):
    current: bool
    notes: tuple[str, ...] = ()
    """About people's files: those in the repository that were left as they are, and those moved to `edited/`."""
