"""A project's beginning and end."""

from typing import Literal

from devloop.contracts.base import Language, ProjectEngine
from devloop.contracts.events.base import BaseEvent


class ProjectCreated(BaseEvent):
    """A project began."""

    owner = "gateway"
    type: Literal["project.created"] = "project.created"
    name: str | None
    language: Language | None
    handoff: Literal["manual", "auto"]
    engine: ProjectEngine | None = None


class EngineChosen(BaseEvent):
    """A person chose what drafts the project from now on."""

    owner = "gateway"
    type: Literal["project.engine_chosen"] = "project.engine_chosen"
    engine: ProjectEngine | None
    """None for the server's."""

    by: str


class ProjectClosed(BaseEvent):
    """It takes no more feedback.

    project.signed_off: A person signed the project off, and it takes no more feedback.
    project.abandoned: A person abandoned the project, which stops its runs.
    """

    owner = "gateway"
    type: Literal["project.signed_off", "project.abandoned"]
    by: str
    prd_rev: int


class ProjectArchived(BaseEvent):
    """The project was archived for being idle."""

    owner = "pm"
    type: Literal["project.archived"] = "project.archived"


class ProjectPurged(BaseEvent):
    """A person asked for the project to be erased.

    Everything before it is to be erased. It stays, so that every process drops what it has cached.
    """

    owner = "gateway"
    type: Literal["project.purged"] = "project.purged"


class ProjectErased(BaseEvent):
    """A purged project's events, texts and files are gone."""

    owner = "indexer"
    type: Literal["project.erased"] = "project.erased"
