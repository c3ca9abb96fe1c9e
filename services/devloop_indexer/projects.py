"""The list of a company's projects."""

from devloop.bus.connection import Bus
from devloop.bus.summaries import Summaries
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing, ListProjects, ProjectView
from devloop.project.errors import Unreadable
from devloop.project.state import Project
from devloop.project.views import project_view

_UNREADABLE = ProjectView(
    pid="",
    name="",
    status="unreadable",
    language=None,
    handoff="manual",
    prd_rev=0,
    design_rev=0,
    design_status="none",
    waiting=0,
)


class ProjectList:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._views = Summaries(bus.log, _listed)

    async def answer(self, query: ListProjects) -> Listing[ProjectView]:
        items: list[ProjectView] = []
        for key in sorted(await self._bus.log.event_counts(query.cid)):
            if key.pid > (query.after or "") and (view := await self._view(key)):
                if len(items) == query.limit:
                    return Listing[ProjectView](items=items, next=items[-1].pid)
                items.append(view)
        return Listing[ProjectView](items=items, next=None)

    async def _view(self, key: ProjectKey) -> ProjectView | None:
        try:
            return await self._views.of(key)
        except Unreadable:
            return _UNREADABLE.model_copy(update={"pid": key.pid, "name": key.pid})


def _listed(project: Project) -> ProjectView | None:
    """None for one that is abandoned or purged."""
    return project_view(project) if project.created and project.status != "abandoned" else None
