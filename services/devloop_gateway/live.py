"""Follows projects' events as they happen, with one subscription for the whole process."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import AsyncGenerator, Iterable

from nats.aio.msg import Msg

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.bus.log import Stored
from devloop.contracts.fields import ProjectKey

BACKLOG = 256
LONGEST_REST = 0.05

Live = tuple[int, Stored]
"""An event, after the sequence of the project's event before it."""


class _Follower:
    """What has arrived for one reader. A timer for each event would cost more than sending it, so it has one."""

    def __init__(self, quiet: float) -> None:
        # When it is full the oldest is dropped: the reader then sees the gap at once, and replays from the log.
        self._backlog: deque[Live] = deque(maxlen=BACKLOG)
        self.woken = asyncio.Event()
        self._quiet, self._loop = quiet, asyncio.get_running_loop()
        self._taken_at = self._loop.time()
        self.timer = self._loop.call_later(quiet, self._look)

    def offer(self, arrived: Iterable[Live]) -> None:
        self._backlog.extend(arrived)
        self.woken.set()

    def take(self) -> list[Live]:
        taken, self._taken_at = list(self._backlog), self._loop.time()
        self._backlog.clear()
        self.woken.clear()
        return taken

    def _look(self) -> None:
        if (left := self._taken_at + self._quiet - self._loop.time()) <= 0:
            self.woken.set()
        self.timer = self._loop.call_later(left if left > 0 else self._quiet, self._look)


class LiveEvents:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._tail = bus.log.tail()
        self._followers: dict[ProjectKey, set[_Follower]] = defaultdict(set)
        self._arrived: dict[ProjectKey, list[Live]] = {}
        self._fanning: set[asyncio.Task[None]] = set()
        self._closed = False

    async def start(self) -> "LiveEvents":
        await self._bus.client.subscribe(f"{subjects.LIVE}.>", cb=self._receive)
        return self

    def close(self) -> None:
        """Ends every `follow`, so that open streams do not hold up a shutdown."""
        self._closed = True
        for followers in self._followers.values():
            for follower in followers:
                follower.woken.set()

    async def follow(self, key: ProjectKey, after: int, *, quiet: float) -> AsyncGenerator[list[Stored]]:
        """Every event after `after`, once and in order, as many at a time as wait; none after `quiet` idle seconds.

        Whatever the live feed misses, through a reconnect or a slow reader, comes from the log.
        """
        self._followers[key].add(follower := _Follower(quiet))
        try:
            while not self._closed:
                async for stored in self._bus.log.read(key, after):
                    after = stored.seq
                    yield [stored]
                behind = False
                while not (behind or self._closed):
                    await follower.woken.wait()
                    events, behind = _following(after, arrived := follower.take())
                    after = events[-1].seq if events else after
                    if events or not arrived:
                        yield events
        finally:
            # Litestar cancels any await here when the client has gone.
            follower.timer.cancel()
            self._followers[key].discard(follower)
            if not self._followers[key]:
                del self._followers[key]

    async def _receive(self, message: Msg) -> None:
        self._tail.hear(message)
        if (key := subjects.key_of(message.subject)) not in self._followers:
            return
        headers = message.headers or {}
        stored = Stored(int(headers["Nats-Sequence"]), headers.get(subjects.TYPE_HEADER, ""), message.data)
        live = int(headers["Nats-Last-Sequence"]), stored
        if key in self._arrived:
            self._arrived[key].append(live)
        else:
            self._arrived[key] = [live]
            self._fanning.add(task := asyncio.create_task(self._fan_out(key)))
            task.add_done_callback(self._fanning.discard)

    async def _fan_out(self, key: ProjectKey) -> None:
        """Rests for as long as the readers took, so a crowd leaves time for writes, and gets a burst in one piece."""
        while arrived := self._arrived[key]:
            self._arrived[key], began = [], time.monotonic()
            for follower in self._followers.get(key, ()):
                follower.offer(arrived)
            await asyncio.sleep(0)
            await asyncio.sleep(min(time.monotonic() - began, LONGEST_REST))
        del self._arrived[key]


def _following(after: int, arrived: list[Live]) -> tuple[list[Stored], bool]:
    """Those that follow `after` with no gap; and whether the log may hold more, as it may after a silence."""
    events: list[Stored] = []
    for previous, stored in arrived:
        if previous > after:
            return events, True
        if stored.seq > after:
            events.append(stored)
            after = stored.seq
    return events, not arrived
