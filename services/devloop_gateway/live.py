"""Follows projects' events as they happen, with one subscription for the whole process."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator

from nats.aio.msg import Msg

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.bus.log import Stored
from devloop.contracts.fields import ProjectKey

BACKLOG = 256

Live = tuple[int, Stored]
"""An event, after the sequence of the project's event before it."""


class LiveEvents:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._followers: dict[ProjectKey, set[asyncio.Queue[Live | None]]] = defaultdict(set)
        self._closed = False

    async def start(self) -> "LiveEvents":
        await self._bus.client.subscribe(f"{subjects.LIVE}.>", cb=self._fan_out)
        return self

    def close(self) -> None:
        """Ends every `follow`, so that open streams do not hold up a shutdown."""
        self._closed = True
        for queues in self._followers.values():
            for queue in queues:
                _offer(queue, None)

    async def follow(self, key: ProjectKey, after: int, *, quiet: float) -> AsyncGenerator[Stored | None]:
        """Every event after `after`, once and in order; and None after each `quiet` seconds without one.

        Whatever the live feed misses, through a reconnect or a slow reader, comes from the log.
        """
        queue: asyncio.Queue[Live | None] = asyncio.Queue(BACKLOG)
        self._followers[key].add(queue)
        try:
            while not self._closed:
                async for stored in self._bus.log.read(key, after):
                    after = stored.seq
                    yield stored
                while True:
                    try:
                        async with asyncio.timeout(quiet):
                            live = await queue.get()
                    except TimeoutError:
                        yield None
                        break
                    if live is None:
                        return
                    previous, stored = live
                    if stored.seq <= after:
                        continue
                    if previous > after:
                        break
                    after = stored.seq
                    yield stored
        finally:
            # Litestar cancels any await here when the client has gone.
            self._followers[key].discard(queue)
            if not self._followers[key]:
                del self._followers[key]

    async def _fan_out(self, message: Msg) -> None:
        if not (queues := self._followers.get(subjects.key_of(message.subject))):
            return
        headers = message.headers or {}
        stored = Stored(int(headers["Nats-Sequence"]), headers[subjects.TYPE_HEADER], message.data)
        for queue in queues:
            _offer(queue, (int(headers["Nats-Last-Sequence"]), stored))


def _offer(queue: asyncio.Queue[Live | None], item: Live | None) -> None:
    if queue.full():
        # Drop the oldest: the reader then sees the gap at once, and replays from the log.
        queue.get_nowait()
    queue.put_nowait(item)
