import mimetypes
from typing import Annotated, Any

from devloop.site.policy import CONTENT_SECURITY_POLICY
from litestar import Request, Response, get
from litestar.params import Parameter
from litestar.response import Redirect

from devloop.contracts.prd import Requirement, Story
from devloop.contracts.queries import Listing, Search, SearchHit
from devloop.project.errors import NotFound
from devloop.project.state import Project
from devloop.tree.export import export_zip
from devloop.tree.files import fingerprint, read_file, site_file
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import Window

# An answer must fit one NATS message.
MOST_HITS = 200


@get("/requirements", operation_id="list_requirements")
async def list_requirements(project: Project, window: Window) -> Listing[Requirement]:
    return window.of(project.prd.requirements if project.prd else ())


@get("/stories", operation_id="list_stories")
async def list_stories(project: Project, window: Window) -> Listing[Story]:
    return window.of(project.prd.stories if project.prd else ())


@get("/search", operation_id="search")
async def search(
    desk: Desk, project: Project, window: Window, q: Annotated[str, Parameter(min_length=1, max_length=200)]
) -> Listing[SearchHit]:
    """The parts of the PRD that hold every word of `q`, best first, up to 200 a page."""
    query = Search(project=project.key, text=q, offset=window.offset, limit=min(window.limit, MOST_HITS))
    return await desk.bus.ask(query, Listing[SearchHit])


@get("/prd", include_in_schema=False)
async def open_site(project: Project) -> Redirect:
    return Redirect(f"/api/devloop/projects/{project.key.pid}/prd/index.html")


@get("/prd/{path:path}", operation_id="get_prd_file", media_type="text/html")
async def get_prd_file(
    request: Request[Any, Any, Any], desk: Desk, project: Project, path: str, rev: int | None = None
) -> Response[bytes]:
    """A file of the PRD site; with `rev`, as that revision published it."""
    if rev is not None and not 1 <= rev <= project.prd_rev:
        raise NotFound(f"There is no revision {rev}.", remedy=f"The latest is {project.prd_rev}.")
    if (file := site_file(project, path.lstrip("/"))) is None:
        raise NotFound(f"The PRD has no {path[:200]}.", remedy="Start from prd/index.html, once a run has published.")
    headers = {
        "etag": f'"{fingerprint(file)}"',
        "cache-control": "private, no-cache",
        "content-security-policy": CONTENT_SECURITY_POLICY,
    }
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(b"", status_code=304, headers=headers)
    content = await read_file(desk.bus.blobs, project.key, file)
    return Response(content, media_type=mimetypes.guess_type(path)[0], headers=headers)


@get("/export", operation_id="export", media_type="application/zip")
async def export(desk: Desk, project: Project) -> Response[bytes]:
    """The project's folder, as a zip."""
    disposition = f'attachment; filename="{project.key.pid}.zip"'
    return Response(await export_zip(desk.bus.blobs, project), headers={"content-disposition": disposition})
