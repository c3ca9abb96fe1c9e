"""Keeps each project's folders, and each company's memory folder, in step with their logs."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol
from weakref import WeakValueDictionary

from cachetools import LRUCache
from nats.aio.msg import Msg

from devloop.bus.connection import Bus
from devloop.bus.subjects import TYPE_HEADER, key_of
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Mirrored, SyncMemory, SyncMirror
from devloop.tree.files import memory_files
from devloop.tree.mirror import read_manifest, remove_mirror, write_folder, write_mirror

logger = logging.getLogger(__name__)

# A run's events come in a burst. Whoever waits for its result asks for a sync, and does not wait for this.
GATHER_SECONDS = 0.25
# A large design's sync costs more, so it gathers for longer: a stream of reports must not keep the process busy.
GATHER_SECONDS_A_UNIT = 0.0002


class Folders(Protocol):
    def mirrors(self, key: ProjectKey) -> Sequence[Path]: ...

    def memory(self, cid: str) -> Path: ...


class Mirror:
    def __init__(self, bus: Bus, folders: Folders) -> None:
        self._bus = bus
        self._folders = folders
        self._written: LRUCache[ProjectKey, int] = LRUCache(1024)
        self._gather: LRUCache[ProjectKey, float] = LRUCache(1024)
        self._locks: WeakValueDictionary[ProjectKey, asyncio.Lock] = WeakValueDictionary()

    async def sync(self, key: ProjectKey, up_to: int | None = None) -> None:
        """With `up_to`, nothing is done if a sync has covered that event meanwhile."""
        async with self._locks.setdefault(key, asyncio.Lock()):
            if up_to and self._written.get(key, 0) >= up_to:
                return
            project = await self._bus.log.load(key)
            seq = project.seq
            for folder in self._folders.mirrors(key):
                if project.created:
                    await write_mirror(self._bus.blobs, project, folder)
                else:
                    await asyncio.to_thread(remove_mirror, folder)
            self._written[key] = seq
            self._gather[key] = GATHER_SECONDS_A_UNIT * len(project.design.units)

    async def sync_memory(self, cid: str) -> None:
        await asyncio.to_thread(write_folder, self._folders.memory(cid), memory_files(await self._bus.memory.all(cid)))

    async def follow(self, message: Msg) -> None:
        """A sync covers every event so far."""
        key, seq = key_of(message.subject), message.metadata.sequence.stream
        if (message.headers or {})[TYPE_HEADER] == "memory.recorded":
            await self.sync_memory(key.cid)
        if self._written.get(key, 0) < seq:
            await asyncio.sleep(max(GATHER_SECONDS, self._gather.get(key, 0)))
            await self.sync(key, up_to=seq)

    async def answer(self, query: SyncMirror | SyncMemory) -> Mirrored:
        try:
            await (self.sync(query.project) if isinstance(query, SyncMirror) else self.sync_memory(query.cid))
        except OSError:
            return Mirrored(current=False)
        return Mirrored(current=True)

    async def rebuild(self) -> None:
        """Brings back folders that were deleted, or that fell behind while another process had the log."""
        counts = await self._bus.log.event_counts()
        for key, event_count in counts.items():
            try:
                manifests = [await asyncio.to_thread(read_manifest, folder) for folder in self._folders.mirrors(key)]
                if any(manifest.event_count != event_count for manifest in manifests):
                    await self.sync(key)
            except Exception:
                logger.exception("The folder of %s could not be rebuilt", key)
        for cid in {key.cid for key in counts}:
            await self.answer(SyncMemory(cid=cid))
