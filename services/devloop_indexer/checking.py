"""Whether a company's stored projects are whole, and whether there is room for more."""

import asyncio
import logging
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nats.js.errors import NotFoundError

from devloop.bus import subjects
from devloop.bus.blobs import BlobStore
from devloop.bus.connection import Bus
from devloop.bus.log import EventLog
from devloop.contracts.fields import Hash, ProjectKey
from devloop.contracts.status import Check, Checks, CheckStore, Health
from devloop.project.errors import Unreadable
from devloop.project.state import Project
from devloop_indexer.mirror import Folders

logger = logging.getLogger(__name__)

# Less than a query may take.
SECONDS = 20
MOST_NAMED = 10
LOW_BYTES, FULL_BYTES = 10**9, 10**8


async def check_store(bus: Bus, folders: Folders, query: CheckStore) -> Checks:
    return Checks(checks=(await _projects(bus, query.cid), await _storage(bus, folders.memory(query.cid))))


async def _projects(bus: Bus, cid: str) -> Check:
    keys = sorted(await bus.log.event_counts(cid))
    faults: dict[str, str | None] = {}
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS):
            for key in keys:
                faults[key.pid] = await _fault(bus, key)
    if broken := [f"{pid}: {fault}" for pid, fault in faults.items() if fault]:
        detail = f"{len(broken):,} of {len(keys):,} are damaged. {'; '.join(broken[:MOST_NAMED])}."
        remedy = "Restore the bus's store from a backup. The project's folder still has what was last mirrored."
        return Check(name="projects", status="failed", detail=detail, remedy=remedy)
    if len(faults) < len(keys):
        detail = f"{len(faults):,} of {len(keys):,} were read in {SECONDS} s, and are whole."
        return Check(name="projects", status="warning", detail=detail, remedy="Ask again when the server is less busy.")
    return Check(name="projects", status="ok", detail=f"{len(keys):,} read from the start, with their stored files.")


async def _fault(bus: Bus, key: ProjectKey) -> str | None:
    """Read past this process's caches, which would hide a loss."""
    blobs = BlobStore(bus.stream(subjects.BLOB_STREAM))
    try:
        project = await EventLog(bus.stream(subjects.LOG_STREAM), blobs).load(key)
        for name in set(_named(project)):
            await blobs.get(key, name)
    except (NotFoundError, zlib.error):
        return "a stored file is missing or unreadable"
    except Unreadable as error:
        logger.exception("The log of %s does not fold", key)
        return f"event {error.seq} cannot be read"
    return None


def _named(project: Project) -> Iterator[Hash]:
    """The blobs that the fold does not read by itself."""
    for revision in (one.revision for one in project.publications):
        yield from revision.assets.values()
        for page in revision.pages.values():
            yield from filter(None, (page.head, page.sections, page.tail))
    for run in project.runs.values():
        if run.request.text is None:
            yield run.request.text_hash
        yield from filter(None, (run.assessment, *run.drafts.values()))
    yield from project.index.values()
    yield from (one.aside_hash for one in project.interventions.values() if one.aside_hash)
    yield from (name for change in project.work.changes.values() for name in change.rewritten.values())


async def _storage(bus: Bus, folder: Path) -> Check:
    free, where = await asyncio.to_thread(_free_bytes, folder), "on the data folder's disk"
    account = await bus.client.jetstream().account_info()
    if (limit := account.limits.max_storage) > 0 and limit - account.storage < free:
        free, where = limit - account.storage, "under the bus account's limit"
    status: Health = "failed" if free < FULL_BYTES else "warning" if free < LOW_BYTES else "ok"
    remedy = "" if status == "ok" else "Make room, or purge projects that are no longer needed."
    return Check(name="storage", status=status, detail=f"{free / 10**9:,.1f} GB free {where}.", remedy=remedy)


def _free_bytes(folder: Path) -> int:
    return shutil.disk_usage(next(one for one in (folder, *folder.parents) if one.exists())).free
