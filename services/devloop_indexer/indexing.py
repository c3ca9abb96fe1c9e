"""The indexer's work: after a revision, its search entries and then its folder; after a purge, the erasing."""

import asyncio
from collections.abc import Iterable
from functools import partial

from devloop.bus.blobs import digest
from devloop.bus.connection import Bus
from devloop.contracts.events import PrdIndexed, PrdIndexFailed
from devloop.project.decide import report_erased, report_index
from devloop.project.state import Project
from devloop.site.search import pack, page_entries
from devloop_indexer.mirror import Mirror


async def do_pending(bus: Bus, mirror: Mirror, project: Project) -> None:
    await (_erase if project.purge_seq else _index)(bus, mirror, project)


async def _index(bus: Bus, mirror: Mirror, project: Project) -> None:
    key, rev = project.key, project.prd_rev
    changes = [pair for one in project.publications[project.indexed_rev :] for pair in one.revision.pages.items()]
    try:
        pages = [
            (path, await bus.blobs.get(key, page.head), await bus.blobs.join(key, filter(None, [page.sections])))
            for path, page in changes
        ]
        entries = await asyncio.to_thread(_entries, pages)
        await mirror.sync(key)
    except Exception as error:
        # The run ends as partial, and the delivery comes again.
        cause = error.strerror if isinstance(error, OSError) else type(error).__name__
        failed = PrdIndexFailed(prd_rev=rev, message=f"The search index or the folder could not be written: {cause}.")
        await bus.log.execute("indexer", key, f"index/{rev}/failed", partial(report_index, event=failed))
        raise
    indexed = PrdIndexed(prd_rev=rev, entries_hash=digest(entries))
    await bus.log.execute("indexer", key, f"index/{rev}", partial(report_index, event=indexed), [entries])


def _entries(pages: Iterable[tuple[str, bytes, bytes]]) -> bytes:
    return pack(entry for path, head, added in pages for entry in page_entries(path, head.decode(), added.decode()))


async def _erase(bus: Bus, mirror: Mirror, project: Project) -> None:
    """The log goes before the blobs that it names."""
    key, seq = project.key, project.purge_seq or 0
    await bus.log.erase(key, seq)
    await bus.blobs.erase(key)
    await bus.memory.erase(key)
    await mirror.sync(key)
    await mirror.sync_memory(key.cid)
    await bus.log.execute("indexer", key, f"erased/{seq}", report_erased)
