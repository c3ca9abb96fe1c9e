"""A little about each of many projects, without keeping them all folded."""

from collections.abc import Callable
from typing import Generic, TypeVar

from devloop.bus.log import EventLog
from devloop.contracts.fields import ProjectKey
from devloop.project.state import Project

T = TypeVar("T")


class Summaries(Generic[T]):
    def __init__(self, log: EventLog, summarise: Callable[[Project], T]) -> None:
        self._log, self._summarise = log, summarise
        self._known: dict[ProjectKey, tuple[int, T]] = {}

    async def of(self, key: ProjectKey) -> T:
        """The project is folded only if its log has grown."""
        if key not in self._known or await anext(self._log.read(key, self._known[key][0]), None) is not None:
            project = await self._log.load(key)
            self._known[key] = project.seq, self._summarise(project)
        return self._known[key][1]
