"""A project's beginning and end."""

from typing import Literal

from devloop.contracts.base import Language
from devloop.contracts.events.base import BaseEvent


class ProjectCreated(BaseEvent):
    owner = "gateway"
    type: Literal["project.created"] = "project.created"
    name: str | None
    language: Language | None
    handoff: Literal["manual", "auto"]


class ProjectClosed(BaseEvent):
    owner = "gateway"
    type: Literal["project.signed_off", "project.abandoned"]
    by: str
    prd_rev: int


class ProjectArchived(BaseEvent):
    owner = "pm"
    type: Literal["project.archived"] = "project.archived"


class ProjectPurged(BaseEvent):
    """Everything before it is to be erased. It stays, so that every process drops what it has cached."""

    owner = "gateway"
    type: Literal["project.purged"] = "project.purged"


class ProjectErased(BaseEvent):
    owner = "indexer"
    type: Literal["project.erased"] = "project.erased"
