"""Typed requests to the indexer, and their answers."""

from typing import ClassVar, Generic, Literal, TypeVar

from devloop.contracts.base import Language, Model
from devloop.contracts.fields import ProjectKey
from devloop.contracts.site import SearchEntry

T = TypeVar("T")


class Listing(Model, Generic[T]):
    items: list[T]
    next: str | None
    """Pass it as `after` for the next page. Null on the last."""


class ProjectView(Model):
    pid: str
    name: str
    status: Literal["active"]
    language: Language | None
    handoff: Literal["manual", "auto"]
    prd_rev: int
    design_rev: int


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


class Mirrored(Model):
    current: bool
