"""Design revisions as OpenSpec changes, from validation to the archive."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import cast, get_args

from litestar import Response, get, post, put
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath, FromQuery, JSONBody

from devloop.bus.blobs import digest
from devloop.contracts.changes import (
    Artifact,
    ChangeView,
    MoveChange,
    RewriteArtifact,
    SpecChange,
    SpecUpdate,
    Step,
    SyncChange,
    Synced,
    Validated,
)
from devloop.contracts.commands import Signed
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing, Mirrored, SyncMirror
from devloop.project import changes
from devloop.project.errors import Invalid, NotFound, Superseded
from devloop.project.state import Project
from devloop.tree.design_files import snapshot
from devloop.tree.files import read_file
from devloop.tree.openspec.checking import check_sync, issues_of
from devloop.tree.openspec.content import content_of
from devloop.tree.openspec.folder import change_files
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import GivenDesk, GivenKey, GivenWindow, Loaded

ONE = "/changes/{change_id:str}"
FILE = f"{ONE}/files/{{path:path}}"


@get("/changes", operation_id="list_changes")
async def list_changes(project: Loaded, window: GivenWindow) -> Listing[ChangeView]:
    """Oldest first. One that was superseded or cancelled has no units and no count of deltas here."""
    page, project = window.of(list(project.work.changes.values())), snapshot(project)
    return Listing(items=await asyncio.to_thread(_listed, project, page.items), next=page.next)


@get(ONE, operation_id="get_change")
async def get_change(project: Loaded, change_id: FromPath[str]) -> ChangeView:
    return await _shown(project, change_id)


@post("/changes", operation_id="reopen_change", status_code=200)
async def reopen_change(desk: GivenDesk, key: GivenKey, data: JSONBody[Signed | None] = None) -> ChangeView:
    """After a cancellation, opens a change for the design as it stands."""
    project = await desk.do(key, partial(changes.reopen, by=(data or Signed()).origin))
    return await _shown(project, next(reversed(project.work.changes)))


@post(f"{ONE}/validate", operation_id="validate_change", status_code=200)
async def validate_change(
    desk: GivenDesk, project: Loaded, change_id: FromPath[str], data: JSONBody[MoveChange | None] = None
) -> Validated:
    """Runs OpenSpec's strict rules on its files, against the specs that it stands on."""
    command, project = data or MoveChange(), snapshot(project)
    change = changes.change_of(project, change_id)
    texts = {
        str(path): (await desk.bus.blobs.get(project.key, name)).decode() for path, name in change.rewritten.items()
    }
    issues = await asyncio.to_thread(issues_of, project, change, texts)
    command = command.model_copy(update={"content_hash": command.content_hash or change.content_hash})
    rule = partial(changes.record_validation, key=change_id, command=command, issues=issues)
    return Validated(**vars(await _shown(await desk.do(project.key, rule), change_id)), valid=not issues)


@post(f"{ONE}/sync", operation_id="sync_change", status_code=200)
async def sync_change(
    desk: GivenDesk,
    project: Loaded,
    change_id: FromPath[str],
    data: JSONBody[SyncChange | None] = None,
    dry_run: FromQuery[bool] = False,
) -> Synced:
    """Applies its deltas to the main specs. A dry run says what that would do, or is refused as the sync would be."""
    command, project, updates = data or SyncChange(), snapshot(project), []
    dry_run = dry_run or command.dry_run
    with suppress(Superseded):
        changes.move(project, change_id, "sync", command)
        change = changes.change_of(project, change_id)
        await asyncio.to_thread(check_sync, project, change)
        deltas = (await asyncio.to_thread(content_of, project, change)).deltas
        updates = [SpecUpdate(**one._asdict()) for one in deltas]
    view = await (_shown(project, change_id) if dry_run else _move(desk, project.key, change_id, "sync", command))
    return Synced(**vars(view), dry_run=dry_run, updates=updates)


def _step(step: Step, description: str) -> HTTPRouteHandler:
    @post(
        f"{ONE}/{step}", operation_id=f"{step}_change", summary=step.title(), description=description, status_code=200
    )
    async def take(
        desk: GivenDesk, key: GivenKey, change_id: FromPath[str], data: JSONBody[MoveChange | None] = None
    ) -> ChangeView:
        return await _move(desk, key, change_id, step, data or MoveChange())

    return take


@get(FILE, operation_id="get_change_file", media_type="text/plain")
async def get_change_file(
    desk: GivenDesk, project: Loaded, change_id: FromPath[str], path: FromPath[str]
) -> Response[bytes]:
    files = await asyncio.to_thread(change_files, snapshot(project), changes.change_of(project, change_id))
    if (file := files.get(path := path.lstrip("/"))) is None:
        raise NotFound(f"{change_id} has no file {path[:200]}.", remedy="Read the change for its `files`.")
    return Response(await read_file(desk.bus.blobs, project.key, file), media_type="text/plain")


@put(FILE, operation_id="rewrite_change_file")
async def rewrite_change_file(
    desk: GivenDesk, key: GivenKey, change_id: FromPath[str], path: FromPath[str], data: JSONBody[RewriteArtifact]
) -> ChangeView:
    """Replaces proposal.md or design.md, which voids the change's validation and its approval."""
    if (path := path.lstrip("/")) not in get_args(Artifact):
        remedy = "The specs follow the PRD, and the tasks the units: change those."
        raise Invalid(f"Only proposal.md and design.md can be rewritten, not {path[:200]}.", remedy=remedy)
    content = f"{data.text}\n".encode()
    rule = partial(
        changes.rewrite, key=change_id, artifact=cast("Artifact", path), text_hash=digest(content), command=data
    )
    return await _shown(await desk.do(key, rule, [content]), change_id)


@get("/folder", operation_id="get_folder")
async def get_folder(desk: GivenDesk, project: Loaded) -> Mirrored:
    """Waits until the project's folder is up to date. `notes` say where the files that a person edited are."""
    return await desk.mirrored(SyncMirror(project=project.key))


async def _move(desk: Desk, key: ProjectKey, change_id: str, step: Step, command: MoveChange) -> ChangeView:
    view = await _shown(await desk.do(key, partial(changes.move, key=change_id, step=step, command=command)), change_id)
    if step in ("sync", "archive"):
        # Whoever asked will look at the folder next.
        await desk.mirrored(SyncMirror(project=key))
    return view


async def _shown(project: Project, change_id: str) -> ChangeView:
    return await asyncio.to_thread(_whole, snapshot(project), changes.change_of(project, change_id))


def _whole(project: Project, change: SpecChange) -> ChangeView:
    files = sorted(content_of(project, change).files(project, change))
    return _view(project, change).model_copy(update={"files": tuple(files)})


def _listed(project: Project, listed: Sequence[SpecChange]) -> list[ChangeView]:
    """Working out what each dropped change held would cost as much as drawing it."""
    return [
        ChangeView(**vars(one), unit_ids=(), deltas=None) if one.status in changes.DROPPED else _view(project, one)
        for one in listed
    ]


def _view(project: Project, change: SpecChange) -> ChangeView:
    content = content_of(project, change)
    return ChangeView(
        **vars(change),
        unit_ids=content.unit_ids(project),
        deltas=sum(
            len({*one.added, *one.modified, *one.renamed.values()}) + len(one.removed) for one in content.deltas
        ),
    )


ROUTES = (
    *(list_changes, get_change, reopen_change, validate_change, sync_change, get_change_file, rewrite_change_file),
    get_folder,
    _step("approve", "Lets its units be claimed. With `content_hash`, 409 if it has been revised since."),
    _step("implement", "Marks the work as begun. A claim of one of its units does the same."),
    _step("verify", "409 until all of its units have passed. `note` is the evidence."),
    _step("archive", "Moves a synced change to `changes/archive/`, after those that it stands on."),
    _step("fail", "Takes its units out of the queue until it is validated and approved again."),
    _step("cancel", "Drops it. The next change takes in what it held."),
)
