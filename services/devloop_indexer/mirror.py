"""Keeps each project's folders in step with its log."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from cachetools import LRUCache
from nats.aio.msg import Msg

from devloop.bus.connection import Bus
from devloop.bus.subjects import key_of
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Mirrored, SyncMirror
from devloop.tree.mirror import read_manifest, write_mirror

logger = logging.getLogger(__name__)

Folders = Callable[[ProjectKey], Sequence[Path]]


class Mirror:
    def __init__(self, bus: Bus, folders: Folders) -> None:
        self._bus = bus
        self._folders = folders
        self._written: LRUCache[ProjectKey, int] = LRUCache(1024)

    async def sync(self, key: ProjectKey) -> None:
        project = (await self._bus.log.load(key)).existing()
        seq = project.seq
        for folder in self._folders(key):
            await write_mirror(self._bus.blobs, project, folder)
        self._written[key] = seq

    async def follow(self, message: Msg) -> None:
        """A sync covers every event so far, so a burst of events costs few writes."""
        key = key_of(message.subject)
        if self._written.get(key, 0) < message.metadata.sequence.stream:
            await self.sync(key)

    async def answer(self, query: SyncMirror) -> Mirrored:
        try:
            await self.sync(query.project)
        except OSError:
            return Mirrored(current=False)
        return Mirrored(current=True)

    async def rebuild(self) -> None:
        """Brings back folders that were deleted, or that fell behind while another process had the log."""
        for key, event_count in (await self._bus.log.event_counts()).items():
            try:
                manifests = [await asyncio.to_thread(read_manifest, folder) for folder in self._folders(key)]
                if any(manifest.event_count != event_count for manifest in manifests):
                    await self.sync(key)
            except Exception:
                logger.exception("The folder of %s could not be rebuilt", key)
