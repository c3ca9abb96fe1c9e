"""Wires the indexer to the bus."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from devloop.bus.connection import Bus
from devloop.bus.deliveries import Duty
from devloop.bus.worker import Task, jobs
from devloop.contracts.code_queries import AskCode, ListRepositories
from devloop.contracts.queries import ListProjects, Search, SyncMemory, SyncMirror
from devloop.contracts.status import CheckStore
from devloop.project.pending import to_erase, to_index
from devloop.runtime.settings import Settings
from devloop_indexer.checking import check_store
from devloop_indexer.indexing import erase, give_up, index
from devloop_indexer.linked.allowed import Allowed
from devloop_indexer.linked.librarian import Librarian
from devloop_indexer.linked.workers import PROCESSES, Workers
from devloop_indexer.mirror import Folders, Mirror
from devloop_indexer.projects import ProjectList
from devloop_indexer.rebuilding import answer_rebuilds
from devloop_indexer.relay import relaying
from devloop_indexer.search import Searcher
from devloop_indexer.webhook import webhooks

SLOTS = 2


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
    librarian = Librarian(bus, allowed := Allowed(settings.code_dir, checkouts), workers)
    await answer_rebuilds(bus, folders, allowed)
    await bus.answer(ListRepositories, librarian.names)
    await bus.answer(AskCode, librarian.answer)
    tracing = Duty(lambda kind: kind in ("unit.reported", "repository.linked"), librarian.follow, PROCESSES)
    tasks = (
        Task(to_index, partial(index, bus, mirror), partial(give_up, bus)),
        Task(to_erase, partial(erase, bus, mirror, allowed)),
    )
    await bus.work("indexer", jobs(bus, "indexer", *tasks, slots=SLOTS), tracing, ack_wait=settings.ack_wait)
    await bus.consume("indexer", "relay", relaying(bus), ack_wait=settings.ack_wait, in_order=True)
    try:
        async with mirror.following(), webhooks(bus, settings):
            yield
    finally:
        workers.close()
