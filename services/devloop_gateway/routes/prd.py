import asyncio
from collections.abc import Mapping
from typing import Annotated, Any

from litestar import Request, Response, get
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery, QueryParameter
from litestar.response import Redirect

from devloop.contracts.queries import DiffView, Listing, Search, SearchHit
from devloop.project.errors import NotFound
from devloop.project.history import diff
from devloop.sdd.site import sdd_files
from devloop.tree.design_files import snapshot, unit_history
from devloop.tree.export import Format, export
from devloop.tree.files import File, history_files
from devloop.tree.handout.formats import POLICY
from devloop_gateway import pages
from devloop_gateway.admission import Lanes
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import FROM_ZERO, GivenDesk, GivenWindow, Loaded

# An answer must fit one NATS message.
MOST_HITS = 200
_EXPORTS = {
    "zip": (".zip", "application/zip"),
    "html": ("-prd.html", "text/html"),
    "markdown": ("-prd.md", "text/markdown"),
    "csv": ("-requirements.csv", "text/csv"),
}
_NO_PRD_FILE = "The PRD has no {path}.", "Start from prd/index.html, once a run has published."
_NO_SDD_FILE = "The design has no {path}.", "Start from sdd/index.html, once the handoff is accepted."
_NO_ARCHIVE = "No revision has left {path}.", "Take its name from `files_archived`, or from sdd/revisions.html."


@get("/search", operation_id="search")
async def search(
    desk: GivenDesk,
    project: Loaded,
    window: GivenWindow,
    q: Annotated[str, QueryParameter(min_length=1, max_length=200)],
) -> Listing[SearchHit]:
    """The parts of the PRD that hold every word of `q`, best first, up to 200 a page."""
    query = Search(project=project.key, text=q, offset=window.offset, limit=min(window.limit, MOST_HITS))
    return await desk.bus.ask(query, Listing[SearchHit])


@get("/diff", operation_id="get_diff")
async def get_diff(
    project: Loaded,
    start: Annotated[int | None, QueryParameter(name="from", **FROM_ZERO)] = None,
    end: Annotated[int | None, QueryParameter(name="to", **FROM_ZERO)] = None,
) -> DiffView:
    """What changed between two revisions. By default, what the latest changed."""
    return diff(project, start, end)


@get("/prd", operation_id="open_site", include_in_schema=False)
async def open_site(project: Loaded) -> Redirect:
    return Redirect(f"/api/devloop/projects/{project.key.pid}/prd/index.html")


@get("/prd/{path:path}", operation_id="get_prd_file", media_type="text/html")
async def get_prd_file(
    request: Request[Any, Any, Any],
    desk: GivenDesk,
    project: Loaded,
    path: FromPath[str],
    rev: FromQuery[int | None] = None,
) -> Response[bytes]:
    """A file of the PRD site; with `rev`, as that revision published it."""
    return await _serve(request, desk, project, desk.site(project, rev), path.lstrip("/"), _NO_PRD_FILE)


@get("/sdd", operation_id="open_sdd", include_in_schema=False)
async def open_sdd(project: Loaded) -> Redirect:
    return Redirect(f"/api/devloop/projects/{project.key.pid}/sdd/index.html")


@get("/sdd/{path:path}", operation_id="get_sdd_file", media_type="text/html")
async def get_sdd_file(
    request: Request[Any, Any, Any],
    desk: GivenDesk,
    project: Loaded,
    path: FromPath[str],
    rev: FromQuery[int | None] = None,
) -> Response[bytes]:
    """A file of the SDD site; with `rev`, as that design revision was published, without statuses."""
    files = await asyncio.to_thread(sdd_files, snapshot(project), rev)
    return await _serve(request, desk, project, files, path.lstrip("/"), _NO_SDD_FILE)


@get("/history/{path:path}", operation_id="get_archived_page", media_type="text/html")
async def get_archived_page(
    request: Request[Any, Any, Any], desk: GivenDesk, project: Loaded, path: FromPath[str]
) -> Response[bytes]:
    """A page that a revision replaced, by its name in `files_archived`; or a unit that one changed or removed."""
    files = history_files(project, project.publications) | unit_history(project)
    return await _serve(request, desk, project, files, f"history{path}", _NO_ARCHIVE)


@get("/export", operation_id="export", media_type="application/zip", opt={"place": "exports"})
async def get_export(
    desk: GivenDesk,
    exporters: NamedDependency[Lanes],
    project: Loaded,
    form: Annotated[Format, QueryParameter(name="format")] = "zip",
) -> Response[bytes]:
    """The project's folder as a zip; the PRD as one HTML or Markdown file; or its requirements as CSV."""
    ending, media_type = _EXPORTS[form]
    headers = {
        "content-disposition": f'attachment; filename="{project.key.pid}{ending}"',
        "content-security-policy": POLICY,
    }
    async with exporters.of(project.key.cid):
        return Response(await export(desk.bus.blobs, project, form), media_type=media_type, headers=headers)


async def _serve(
    request: Request[Any, Any, Any],
    desk: Desk,
    project: Loaded,
    files: Mapping[str, File],
    path: str,
    absent: tuple[str, str],
) -> Response[bytes]:
    if (file := files.get(path)) is None:
        raise NotFound(absent[0].format(path=path[:200]), remedy=absent[1])
    return await pages.serve(desk.bus.blobs, project.key, path, file, request.headers.get("if-none-match"))


ROUTES = (search, get_diff, open_site, get_prd_file, open_sdd, get_sdd_file, get_archived_page, get_export)
