import mimetypes
from collections.abc import Mapping
from typing import Annotated, Any

from litestar import Request, Response, get
from litestar.params import Parameter
from litestar.response import Redirect

from devloop.contracts.queries import DiffView, Listing, Search, SearchHit
from devloop.project.errors import NotFound
from devloop.project.history import diff
from devloop.site.policy import CONTENT_SECURITY_POLICY
from devloop.tree.export import export_zip
from devloop.tree.files import File, fingerprint, history_files, read_file, site_files
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import Loaded, Window

# An answer must fit one NATS message.
MOST_HITS = 200


@get("/search", operation_id="search")
async def search(
    desk: Desk, project: Loaded, window: Window, q: Annotated[str, Parameter(min_length=1, max_length=200)]
) -> Listing[SearchHit]:
    """The parts of the PRD that hold every word of `q`, best first, up to 200 a page."""
    query = Search(project=project.key, text=q, offset=window.offset, limit=min(window.limit, MOST_HITS))
    return await desk.bus.ask(query, Listing[SearchHit])


@get("/diff", operation_id="get_diff")
async def get_diff(
    project: Loaded,
    start: Annotated[int | None, Parameter(query="from", ge=0)] = None,
    end: Annotated[int | None, Parameter(query="to", ge=0)] = None,
) -> DiffView:
    """What changed between two revisions. By default, what the latest changed."""
    return diff(project, start, end)


@get("/prd", include_in_schema=False)
async def open_site(project: Loaded) -> Redirect:
    return Redirect(f"/api/devloop/projects/{project.key.pid}/prd/index.html")


@get("/prd/{path:path}", operation_id="get_prd_file", media_type="text/html")
async def get_prd_file(
    request: Request[Any, Any, Any], desk: Desk, project: Loaded, path: str, rev: int | None = None
) -> Response[bytes]:
    """A file of the PRD site; with `rev`, as that revision published it."""
    return await _serve(request, desk, project, site_files(project, rev), path.lstrip("/"))


@get("/history/{path:path}", operation_id="get_archived_page", media_type="text/html")
async def get_archived_page(request: Request[Any, Any, Any], desk: Desk, project: Loaded, path: str) -> Response[bytes]:
    """A page that a revision replaced, by its name in `files_archived`."""
    return await _serve(request, desk, project, history_files(project, project.publications), f"history{path}")


@get("/export", operation_id="export", media_type="application/zip")
async def export(desk: Desk, project: Loaded) -> Response[bytes]:
    """The project's folder, as a zip."""
    disposition = f'attachment; filename="{project.key.pid}.zip"'
    return Response(await export_zip(desk.bus.blobs, project), headers={"content-disposition": disposition})


async def _serve(
    request: Request[Any, Any, Any], desk: Desk, project: Loaded, files: Mapping[str, File], path: str
) -> Response[bytes]:
    if (file := files.get(path)) is None:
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


ROUTES = (search, get_diff, open_site, get_prd_file, get_archived_page, export)
