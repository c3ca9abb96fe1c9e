"""`devloop spec import`: an OpenSpec folder's main specs as a project's PRD."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Literal

from devloop.contracts.changes import MoveChange
from devloop.contracts.commands import CreateProject, SendDocument
from devloop.contracts.queries import SyncMirror
from devloop.openspec.contents import Contents, spec_path
from devloop.openspec.findings import Blocked
from devloop.openspec.folder import Folder, find_root
from devloop.project import changes
from devloop.project.errors import Invalid, NotFound
from devloop.runtime.settings import Settings
from devloop.tree.design_files import snapshot
from devloop.tree.openspec.checking import issues_of
from devloop_cli.drafts import runs
from devloop_cli.drafts.commands import one_run
from devloop_cli.options import Json
from devloop_cli.server.assembly import own_bus, services
from devloop_cli.server.data_folder import DRAFT, DataFolder
from devloop_cli.terminal.progress import Outcome
from devloop_gateway.desk import Desk
from devloop_gateway.documents import read_specs


def import_specs(
    directory: Path = Path(),
    /,
    *,
    out: Path,
    name: str | None = None,
    language: Literal["en", "zh"] | None = None,
    origin: str = "user",
    as_json: Json = False,
) -> int:
    """Make a PRD and its design of an OpenSpec folder's specs, or bring them up to date. No server is needed.

    Parameters
    ----------
    directory
        The project, its openspec folder, or any folder under them. It is only read.
    out
        Where to put the sites (OUT/prd, OUT/sdd), OUT/openspec and their log.
    name
        The product's name. By default, that of the project's folder.
    language
        The language of the site. By default, that of the specs.
    origin
        Who the specs are from.
    as_json
        Print the result as JSON.
    """
    if (root := find_root(directory)) is None:
        raise NotFound(f"There is no openspec folder at or above {directory}.", remedy="Name the project that has one.")
    try:
        contents = Contents(Folder(root))
        texts = {one: contents.files[spec_path(one)] for one in contents.capabilities}
    except Blocked as blocked:
        fault = blocked.findings[0]
        raise Invalid(f"{root / fault.path}: {fault.message}", remedy=fault.remedy) from None
    if not texts:
        raise NotFound(f"{root} has no specs/CAPABILITY/spec.md.", remedy="Archive one of its changes first.")
    brief = SendDocument(filename="openspec", text=read_specs(str(root), texts), origin=origin)
    project = CreateProject(pid=DRAFT.pid, name=name or root.parent.name or None, language=language)
    return one_run(_import, out, as_json, project, brief)


async def _import(settings: Settings, folder: DataFolder, project: CreateProject, brief: SendDocument) -> Outcome:
    outcome = await runs.draft(settings, folder, project, brief)
    async with own_bus(settings, folder) as bus, services(["indexer"], bus, settings, folder):
        await _archive(await Desk.open(bus), brief)
    return outcome


async def _archive(desk: Desk, brief: SendDocument) -> None:
    """These specs are in force already, so the change that holds them, and nothing else, needs no review."""
    project = snapshot(await desk.project(DRAFT))
    waiting = [one for one in changes.chain(project.work) if one.status != "archived"]
    if len(waiting) != 1 or (change := waiting[0]).rewritten or change.inherited:
        return
    since = project.editions[change.base_rev - 1].change.prd_rev if change.base_rev else 0
    if [one.revision.change.call_id for one in project.publications[since : change.prd_rev]] != [brief.call_id]:
        return
    command = MoveChange(origin=brief.origin, content_hash=change.content_hash, note="Imported from OpenSpec.")
    issues = await asyncio.to_thread(issues_of, project, change, {})
    await desk.do(DRAFT, partial(changes.record_validation, key=change.id, command=command, issues=issues))
    for step in () if issues else ("approve", "sync", "archive"):
        await desk.do(DRAFT, partial(changes.move, key=change.id, step=step, command=command))
    await desk.mirrored(SyncMirror(project=DRAFT))
