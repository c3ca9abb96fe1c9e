"""Keeps each project's folders, and each company's memory folder, in step with their logs."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Protocol
from weakref import WeakValueDictionary

import nats.errors
from cachetools import LRUCache
from nats.aio.msg import Msg

from devloop.bus.connection import Bus
from devloop.bus.subjects import LIVE, TYPE_HEADER, key_of
from devloop.client.checkout import LocalProject
from devloop.client.own_files import kept_notes
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Mirrored, SyncMemory, SyncMirror
from devloop.tree.files import memory_files
from devloop.tree.mirror import edited_notes, read_manifest, remove_mirror, write_folder, write_mirror
from devloop.tree.repository_files import write_repository_files

logger = logging.getLogger(__name__)

# A run's events come in a burst. Whoever waits for its result asks for a sync, and does not wait for this.
GATHER_SECONDS = 0.25
# A large design's sync costs more, so it gathers for longer: a stream of reports must not keep the process busy.
GATHER_SECONDS_A_UNIT = 0.0002
FIRST_CHECK_SECONDS = 1
CHECK_SECONDS = 15
SLOTS = 4


class Folders(Protocol):
    def mirrors(self, key: ProjectKey) -> Sequence[Path]: ...

    def repository(self, key: ProjectKey) -> LocalProject | None: ...

    def memory(self, cid: str) -> Path: ...


class Mirror:
    def __init__(self, bus: Bus, folders: Folders) -> None:
        self._bus = bus
        self._folders = folders
        self._written: LRUCache[ProjectKey, int] = LRUCache(1024)
        self._gather: LRUCache[ProjectKey, float] = LRUCache(1024)
        self._locks: WeakValueDictionary[ProjectKey | str, asyncio.Lock] = WeakValueDictionary()
        """By project, and by company for its memory: an older sync must not write after a newer one."""
        self._slots = asyncio.Semaphore(SLOTS)
        self._due: dict[ProjectKey, asyncio.Task[None]] = {}
        self._latest: dict[ProjectKey, int] = {}
        self._remembered: set[ProjectKey] = set()

    async def sync(self, key: ProjectKey, up_to: int | None = None) -> None:
        """With `up_to`, nothing is done if a sync has covered that event meanwhile."""
        async with self._locks.setdefault(key, asyncio.Lock()):
            if up_to and self._written.get(key, 0) >= up_to:
                return
            project = await self._bus.log.load(key)
            seq = project.seq
            # Before the mirror, whose manifest tells a later check that nothing is behind.
            if local := self._folders.repository(key):
                await write_repository_files(self._bus.blobs, project, local)
            for folder in self._folders.mirrors(key):
                if project.created:
                    await write_mirror(self._bus.blobs, project, folder)
                else:
                    await asyncio.to_thread(remove_mirror, folder)
            self._written[key] = seq
            self._gather[key] = GATHER_SECONDS_A_UNIT * len(project.design.units)

    async def sync_memory(self, cid: str) -> None:
        async with self._locks.setdefault(cid, asyncio.Lock()):
            written = None
            # Another replica may have written something newer, which we then covered.
            while (files := memory_files(await self._bus.memory.all(cid))) != written:
                await asyncio.to_thread(write_folder, self._folders.memory(cid), written := files)

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        """Each replica follows every event, so that replicas may share a folder or each have their own."""
        live = await self._bus.client.subscribe(f"{LIVE}.>", cb=self._heard)
        checking = asyncio.create_task(self._keep_checking())
        try:
            yield
        finally:
            for task in (checking, *self._due.values()):
                task.cancel()
            with suppress(nats.errors.Error):
                await live.unsubscribe()

    async def answer(self, query: SyncMirror | SyncMemory) -> Mirrored:
        try:
            await (self.sync(query.project) if isinstance(query, SyncMirror) else self.sync_memory(query.cid))
        except OSError:
            return Mirrored(current=False)
        notes = await asyncio.to_thread(self._notes, query.project) if isinstance(query, SyncMirror) else ()
        return Mirrored(current=True, notes=notes)

    def _notes(self, key: ProjectKey) -> tuple[str, ...]:
        kept = kept_notes(local.data_dir) if (local := self._folders.repository(key)) else []
        return (*kept, *(note for folder in self._folders.mirrors(key) for note in edited_notes(folder)))

    async def _heard(self, message: Msg) -> None:
        key, headers = key_of(message.subject), message.headers or {}
        self._latest[key] = int(headers["Nats-Sequence"])
        if headers.get(TYPE_HEADER) == "memory.recorded":
            self._remembered.add(key)
        if key not in self._due:
            self._due[key] = asyncio.create_task(self._follow(key))

    async def _follow(self, key: ProjectKey) -> None:
        """A sync covers every event so far. What fails here is left to the next check."""
        try:
            while key in self._latest:
                await asyncio.sleep(max(GATHER_SECONDS, self._gather.get(key, 0)))
                async with self._slots:
                    await self.sync(key, up_to=self._latest.pop(key))
                    if key in self._remembered:
                        self._remembered.remove(key)
                        await self.sync_memory(key.cid)
        except Exception as error:
            logger.info("The folder of %s is behind: %r", key, error)
        finally:
            del self._due[key]

    async def _keep_checking(self) -> None:
        """Brings back folders that were deleted, or that fell behind while this process was away."""
        checked: dict[ProjectKey, int] = {}
        memory = None
        # So that a start is no slower for its projects.
        await asyncio.sleep(FIRST_CHECK_SECONDS)
        while True:
            with suppress(nats.errors.Error):
                counts = await self._bus.log.event_counts()
                for key, event_count in counts.items():
                    if checked.get(key) != event_count and key not in self._due and await self._check(key, event_count):
                        checked[key] = event_count
                if (state := await self._bus.memory.state()) != memory:
                    synced = [await self.answer(SyncMemory(cid=cid)) for cid in {key.cid for key in counts}]
                    memory = state if all(one.current for one in synced) else None
            await asyncio.sleep(CHECK_SECONDS)

    async def _check(self, key: ProjectKey, event_count: int) -> bool:
        """False if it is worth trying again before the project changes."""
        try:
            manifests = [await asyncio.to_thread(read_manifest, folder) for folder in self._folders.mirrors(key)]
            if any(manifest.event_count != event_count for manifest in manifests):
                await self.sync(key)
        except Exception as error:
            logger.exception("The folder of %s could not be written", key)
            return not isinstance(error, OSError | nats.errors.Error)
        return True
