"""Typed requests to the indexer about linked repositories. None of them holds a path that the indexer would open."""

from typing import Annotated, Literal

from pydantic import Field

from devloop.contracts.base import Model
from devloop.contracts.design import Module
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Query
from devloop.contracts.repository import CodeFile, RelevantFile


class ListRepositories(Query):
    subject = "devloop.query.repositories"
    cid: str


class Paged(Model):
    """Every list at the top of the answer is cut to this window."""

    offset: int = 0
    limit: int = 1000


class Summarise(Paged):
    kind: Literal["summary"] = "summary"


class SearchCode(Paged):
    kind: Literal["search"] = "search"
    text: str


class AboutChange(Paged):
    """Of one of: a requirement's text, a unit, or a git range, which is empty for the checkout's own changes."""

    kind: Literal["impact", "tests", "context"]
    requirement: str | None = None
    unit_id: str | None = None
    diff: str | None = None
    budget: int = 0
    markdown: bool = False


class Diagnose(Paged):
    kind: Literal["diagnose"] = "diagnose"
    output: str


class CheckDrift(Paged):
    kind: Literal["drift"] = "drift"


class ReadPage(Model):
    kind: Literal["page"] = "page"
    path: str


class FilesOfUnit(Model):
    kind: Literal["files"] = "files"
    unit_id: str


class UnitFiles(Model):
    files: tuple[RelevantFile, ...]


class FindModules(Model):
    """`known` is the map so far, as name → paths. With none, the answer has the repository's own modules."""

    kind: Literal["modules"] = "modules"
    known: dict[str, tuple[str, ...]]


class FoundModules(Model):
    modules: tuple[Module, ...] = ()
    paths: dict[str, tuple[str, ...]] = {}  # noqa: RUF012


class Topic(Model):
    id: str
    feature: str
    text: str


class LocateTopics(Model):
    """Where the code for each requirement is, and which of `modules`, as name → paths, holds it."""

    kind: Literal["topics"] = "topics"
    topics: tuple[Topic, ...]
    modules: dict[str, tuple[str, ...]] = {}  # noqa: RUF012


class Located(Model):
    files: dict[str, tuple[CodeFile, ...]]
    modules: dict[str, str]


Question = (
    Summarise | SearchCode | AboutChange | Diagnose | CheckDrift | ReadPage | FilesOfUnit | FindModules | LocateTopics
)


class AskCode(Query):
    subject = "devloop.query.code"
    project: ProjectKey
    question: Annotated[Question, Field(discriminator="kind")]
    checkout: bool = False
    """Read the checkout, even if the last pass is ahead of it."""
    patience: float = 25
    """Seconds after which the answer is `busy`. It is less than the bus waits."""


class Fault(Model):
    kind: Literal["busy", "Invalid", "NotFound", "Refused", "TooLarge", "Unavailable"]
    cause: str
    remedy: str


class CodeAnswer(Model):
    packed: str = ""
    """Compressed, in base64."""
    fault: Fault | None = None
