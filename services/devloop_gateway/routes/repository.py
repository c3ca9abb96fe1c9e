"""The repositories that a company may link, and a project's link."""

from functools import partial

from litestar import delete, get, put
from litestar.params import JSONBody

from devloop.contracts.commands import Signed
from devloop.contracts.queries import Listing
from devloop.contracts.repository import Link, LinkRepository, RepositoryName
from devloop.project import repository
from devloop.project.errors import Unavailable
from devloop.project.state import Project
from devloop_gateway.routes.common import GivenCompany, GivenDesk, GivenKey, GivenWindow, Loaded


@get("/repositories", operation_id="list_repositories")
async def list_repositories(desk: GivenDesk, cid: GivenCompany, window: GivenWindow) -> Listing[RepositoryName]:
    """Those that the operator allows the company to link."""
    return window.of(await desk.repositories(cid))


@get("/repository", operation_id="get_repository")
async def get_repository(project: Loaded) -> Link:
    """404 if none is linked."""
    return _view(project)


@put("/repository", operation_id="link_repository")
async def link_repository(desk: GivenDesk, key: GivenKey, data: JSONBody[LinkRepository]) -> Link:
    """Links one of GET /repositories. If there is a design, it answers once the modules are matched to the code."""
    project = await desk.link(key, data)
    if project.find_job(data.call_id) and (error := (await desk.result(key, data.call_id)).error):
        raise Unavailable(f"It is linked, but no module was matched to it. {error.message}", remedy="Link it again.")
    return _view(project)


@delete("/repository", operation_id="unlink_repository")
async def unlink_repository(desk: GivenDesk, key: GivenKey, data: JSONBody[Signed | None] = None) -> None:
    """The modules keep their paths."""
    await desk.do(key, partial(repository.unlink, by=(data or Signed()).origin))


def _view(project: Project) -> Link:
    return Link(**vars(repository.link_of(project)))


ROUTES = (get_repository, link_repository, unlink_repository)
