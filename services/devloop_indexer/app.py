"""Wires the indexer to the bus."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from devloop.bus.connection import Bus
from devloop.bus.worker import Task, consume, work
from devloop.contracts.code_queries import AskCode, ListRepositories
from devloop.contracts.queries import ListProjects, Search, SyncMemory, SyncMirror
from devloop.contracts.status import CheckStore
from devloop.project.pending import for_indexer
from devloop.runtime.settings import Settings
from devloop_indexer.checking import check_store
from devloop_indexer.indexing import do_pending
from devloop_indexer.linked.allowed import Allowed
from devloop_indexer.linked.librarian import Librarian
from devloop_indexer.linked.workers import PROCESSES, Workers
from devloop_indexer.mirror import Folders, Mirror
from devloop_indexer.projects import ProjectList
from devloop_indexer.relay import relay
from devloop_indexer.search import Searcher
from devloop_indexer.webhook import webhooks

SLOTS = 2
MIRROR_SLOTS = 4


@asynccontextmanager
async def service(
    bus: Bus, settings: Settings, folders: Folders, checkouts: Sequence[Path] = ()
) -> AsyncIterator[None]:
    mirror = Mirror(bus, folders)
    await bus.answer(SyncMirror, mirror.answer)
    await bus.answer(SyncMemory, mirror.answer)
    await bus.answer(ListProjects, ProjectList(bus).answer)
    await bus.answer(CheckStore, partial(check_store, bus, folders))
    await bus.answer(Search, Searcher(bus).answer)
    workers = Workers()
    librarian = Librarian(bus, Allowed(settings.code_dir, checkouts), workers)
    await bus.answer(ListRepositories, librarian.names)
    await bus.answer(AskCode, librarian.answer)
    await consume(bus, "code", librarian.follow, ack_wait=settings.ack_wait, slots=PROCESSES)
    await consume(bus, "relay", partial(relay, bus), ack_wait=settings.ack_wait)
    await consume(bus, "mirror", mirror.follow, ack_wait=settings.ack_wait, slots=MIRROR_SLOTS)
    await work(
        bus, "indexer", Task(for_indexer, partial(do_pending, bus, mirror)), ack_wait=settings.ack_wait, slots=SLOTS
    )
    rebuilding = asyncio.create_task(mirror.rebuild())
    try:
        async with webhooks(bus, settings):
            yield
    finally:
        rebuilding.cancel()
        workers.close()
