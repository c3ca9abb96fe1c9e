"""A project's link to a repository, and what was read there."""

from typing import Literal

from devloop.contracts.events.base import BaseEvent, RunEvent
from devloop.contracts.fields import Hash
from devloop.contracts.repository import CodeFile


class RepositoryUnlinked(BaseEvent):
    """The project's repository was unlinked."""

    owner = "gateway"
    type: Literal["repository.unlinked"] = "repository.unlinked"
    by: str


class CodeConsulted(RunEvent):
    """The Architect asked the indexer about the linked repository.

    A run that starts again takes the answer from here, whatever the code now says.
    """

    owner = "architect"
    type: Literal["design.code_consulted"] = "design.code_consulted"
    question_hash: Hash
    answer_hash: Hash


class UnitTraced(BaseEvent):
    """The files that a unit's passed work changed."""

    owner = "indexer"
    type: Literal["unit.traced"] = "unit.traced"
    unit_id: str
    commit: str
    files: tuple[CodeFile, ...]
    deleted: tuple[str, ...] = ()
    more: int = 0
    """How many did not fit in the event."""
