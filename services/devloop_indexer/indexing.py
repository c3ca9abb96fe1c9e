"""The indexer's work: after a revision, its search entries and then its folder; after a purge, the erasing."""

import asyncio
from collections.abc import Iterable
from functools import partial

from devloop.bus.blobs import digest
from devloop.bus.connection import Bus
from devloop.bus.deliveries import NotYet
from devloop.contracts.events import PrdIndexed, PrdIndexFailed
from devloop.project.decide import report_erased, report_index
from devloop.project.state import Project
from devloop.site.search import pack, page_entries
from devloop_indexer.linked.allowed import Allowed
from devloop_indexer.linked.copies import drop_copy
from devloop_indexer.mirror import Mirror

RETRY_SECONDS = 3


async def give_up(bus: Bus, project: Project, cause: str) -> None:
    """The next revision's index covers this one's pages."""
    await _failed(bus, project, project.prd_rev, cause)


async def _failed(bus: Bus, project: Project, rev: int, cause: str) -> None:
    failed = PrdIndexFailed(prd_rev=rev, message=f"The search index or the folder could not be written: {cause}")
    await bus.log.execute("indexer", project.key, f"index/{rev}/failed", partial(report_index, event=failed))


async def index(bus: Bus, mirror: Mirror, project: Project) -> None:
    key, rev = project.key, project.prd_rev
    changes = [pair for one in project.publications[project.indexed_rev :] for pair in one.revision.pages.items()]
    try:
        pages = [
            (path, await bus.blobs.get(key, page.head), await bus.blobs.join(key, filter(None, [page.sections])))
            for path, page in changes
        ]
        entries = await asyncio.to_thread(_entries, pages)
        await mirror.sync(key)
    except OSError as error:
        # The run ends as partial. The fault is not the job's, so it is tried for as long as it takes.
        await _failed(bus, project, rev, f"{error.strerror}.")
        raise NotYet(RETRY_SECONDS) from error
    indexed = PrdIndexed(prd_rev=rev, entries_hash=digest(entries))
    await bus.log.execute("indexer", key, f"index/{rev}", partial(report_index, event=indexed), [entries])


def _entries(pages: Iterable[tuple[str, bytes, bytes]]) -> bytes:
    return pack(entry for path, head, added in pages for entry in page_entries(path, head.decode(), added.decode()))


async def erase(bus: Bus, mirror: Mirror, allowed: Allowed, project: Project) -> None:
    """The log goes before the blobs that it names."""
    key, seq = project.key, project.purge_seq or 0
    await bus.log.erase(key, seq)
    await bus.blobs.erase(key)
    await bus.memory.erase(key)
    for root in (await asyncio.to_thread(allowed.of, key.cid)).values():
        await asyncio.to_thread(drop_copy, root, key)
    await mirror.sync(key)
    await mirror.sync_memory(key.cid)
    await bus.log.execute("indexer", key, f"erased/{seq}", report_erased)
