from litestar import get, post

from devloop.contracts.commands import CreateProject
from devloop.contracts.queries import Listing, ListProjects, ProjectView
from devloop.contracts.runs import TimelineEntry
from devloop.project.state import Project
from devloop.project.views import project_view
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import Limit, Window


@post("/projects", operation_id="create_project")
async def create_project(desk: Desk, cid: str, data: CreateProject | None = None) -> ProjectView:
    """Creates an empty project."""
    return project_view(await desk.create(cid, data or CreateProject()))


@get("/projects", operation_id="list_projects")
async def list_projects(desk: Desk, cid: str, limit: Limit = 1000, after: str | None = None) -> Listing[ProjectView]:
    """The company's projects, by pid."""
    return await desk.bus.ask(ListProjects(cid=cid, after=after, limit=limit), Listing[ProjectView])


@get("/", operation_id="get_project")
async def get_project(project: Project) -> ProjectView:
    return project_view(project)


@get("/timeline", operation_id="get_timeline")
async def get_timeline(project: Project, window: Window) -> Listing[TimelineEntry]:
    """What has happened, oldest first."""
    return window.of(project.timeline)
