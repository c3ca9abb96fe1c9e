"""The list of a company's projects."""

from devloop.bus.connection import Bus
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing, ListProjects, ProjectView
from devloop.project.views import project_view


class ProjectList:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._views: dict[ProjectKey, tuple[int, ProjectView]] = {}

    async def answer(self, query: ListProjects) -> Listing[ProjectView]:
        counts = await self._bus.log.event_counts(query.cid)
        keys = sorted(key for key in counts if key.pid > (query.after or ""))
        items = [await self._view(key, counts[key]) for key in keys[: query.limit]]
        return Listing[ProjectView](items=items, next=items[-1].pid if len(keys) > query.limit else None)

    async def _view(self, key: ProjectKey, event_count: int) -> ProjectView:
        if key not in self._views or self._views[key][0] != event_count:
            project = await self._bus.log.load(key)
            self._views[key] = project.event_count, project_view(project)
        return self._views[key][1]
