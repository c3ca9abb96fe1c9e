from collections.abc import AsyncIterator
from functools import partial
from typing import cast

from litestar import delete, get, patch, post
from litestar.params import FromQuery, JSONBody

from devloop.bus.log import Rule
from devloop.contracts.commands import ChooseEngine, CreateProject, Signed
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing, ListProjects, ProjectView, SyncMirror
from devloop.contracts.runs import TimelineEntry
from devloop.project import requests
from devloop.project.errors import Invalid
from devloop.project.views import project_view
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import GivenCompany, GivenDesk, GivenKey, GivenWindow, Limit, Loaded

# An answer must fit one NATS message, however long the names.
PROJECTS_AT_ONCE = 800


@post("/projects", operation_id="create_project")
async def create_project(
    desk: GivenDesk, cid: GivenCompany, data: JSONBody[CreateProject | None] = None
) -> ProjectView:
    """Creates an empty project."""
    return project_view(await desk.create(cid, data or CreateProject()))


@get("/projects", operation_id="list_projects")
async def list_projects(
    desk: GivenDesk, cid: GivenCompany, limit: Limit = 1000, after: FromQuery[str | None] = None
) -> Listing[ProjectView]:
    """The company's projects, by pid, less the abandoned ones."""
    items: list[ProjectView] = []
    async for view in projects_of(desk, cid, after or "", min(limit + 1, PROJECTS_AT_ONCE)):
        if len(items) == limit:
            return Listing(items=items, next=items[-1].pid)
        items.append(view)
    return Listing(items=items, next=None)


async def projects_of(
    desk: Desk, cid: str, after: str | None = "", at_once: int = PROJECTS_AT_ONCE
) -> AsyncIterator[ProjectView]:
    while after is not None:
        page = await desk.bus.ask(ListProjects(cid=cid, after=after, limit=at_once), Listing[ProjectView])
        for view in page.items:
            yield view
        after = page.next


@get("/", operation_id="get_project")
async def get_project(desk: GivenDesk, project: Loaded) -> ProjectView:
    # Litestar sends bytes as they are, and takes the schema from the annotation.
    return cast("ProjectView", desk.view_json(project))


@patch("/", operation_id="choose_engine")
async def choose_engine(desk: GivenDesk, key: GivenKey, data: JSONBody[ChooseEngine]) -> ProjectView:
    """Chooses what drafts the project from now on. A run that waits for a draft goes over to it."""
    return project_view(await desk.do(key, partial(requests.choose_engine, command=data)))


@post("/sign-off", operation_id="sign_off", status_code=200)
async def sign_off(desk: GivenDesk, key: GivenKey, data: JSONBody[Signed | None] = None) -> ProjectView:
    """Closes the project as shipped. This is final."""
    return await _close(desk, key, "sign-off", partial(requests.sign_off, by=(data or Signed()).origin))


@post("/abandon", operation_id="abandon", status_code=200)
async def abandon(desk: GivenDesk, key: GivenKey, data: JSONBody[Signed | None] = None) -> ProjectView:
    """Closes the project and cancels its runs. This is final, and deletes nothing."""
    return await _close(desk, key, "abandon", partial(requests.abandon, by=(data or Signed()).origin))


async def _close(desk: Desk, key: ProjectKey, command_id: str, rule: Rule) -> ProjectView:
    view = project_view(await desk.execute(key, command_id, rule))
    await desk.mirrored(SyncMirror(project=key))
    return view


@delete("/", operation_id="purge_project")
async def purge_project(desk: GivenDesk, key: GivenKey, confirm: FromQuery[str] = "") -> None:
    """Erases the project's log, files and folder, and the memory that only it gave. `confirm` must repeat the pid."""
    if confirm != key.pid:
        raise Invalid("A purge cannot be undone.", remedy=f"Add ?confirm={key.pid} if you mean it.")
    await desk.purge(key)


@get("/timeline", operation_id="get_timeline")
async def get_timeline(project: Loaded, window: GivenWindow) -> Listing[TimelineEntry]:
    """What has happened, oldest first."""
    return window.of(project.timeline)
