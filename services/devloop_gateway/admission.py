"""Back-pressure: what each company has under way in this gateway, and the refusal of more."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from weakref import WeakValueDictionary

from devloop.project.errors import Unavailable
from devloop_gateway.capacity import Capacity

_REMEDY = "Try again after the seconds in Retry-After, or do less at once. The operator's limit is {setting}."


class OverShare(Unavailable):
    """The gateway has room, but not for this company."""


class Pool:
    """A company gets more only while it holds less than is free: half if it is alone, and never the last place."""

    def __init__(self, size: int, what: str, setting: str) -> None:
        self._free, self._what, self._remedy = size, what, _REMEDY.format(setting=f"DEVLOOP_GATEWAY_{setting.upper()}")
        self._held: dict[str, int] = {}

    def check(self, cid: str) -> None:
        if (held := self._held.get(cid, 0)) < self._free:
            return
        if held:
            raise OverShare(f"The company has its full share of {self._what} under way.", remedy=self._remedy)
        raise Unavailable(f"The gateway has no room for more {self._what}.", remedy=self._remedy)

    def add(self, cid: str, amount: int) -> None:
        self._free -= amount
        if held := self._held.pop(cid, 0) + amount:
            self._held[cid] = held


class Admission:
    def __init__(self, capacity: Capacity) -> None:
        self.places = {name: Pool(size, name, name) for name, size in capacity.places.items()}
        self.buffer = Pool(capacity.gateway_buffer_mb * 2**20, "large bodies", "buffer_mb")


class Ticket:
    """What one request holds: a place, and memory. Until it is admitted for a company it holds nothing."""

    __slots__ = ("_admission", "_bytes", "_cid", "_place")

    def __init__(self, admission: Admission) -> None:
        self._admission, self._cid, self._bytes = admission, "", 0
        self._place: Pool | None = None

    def admit(self, cid: str) -> None:
        self._cid = cid
        self.move("requests")

    def move(self, name: str) -> None:
        if (place := self._admission.places[name]) is not self._place:
            place.check(self._cid)
            place.add(self._cid, 1)
            if self._place:
                self._place.add(self._cid, -1)
            self._place = place

    def buffer(self, size: int, *, refusable: bool = True) -> None:
        if self._place:
            if refusable:
                self._admission.buffer.check(self._cid)
            self._admission.buffer.add(self._cid, size)
            self._bytes += size

    def release(self) -> None:
        if self._place:
            self._place.add(self._cid, -1)
        if self._bytes:
            self._admission.buffer.add(self._cid, -self._bytes)


TICKET: ContextVar[Ticket] = ContextVar("ticket")


class Lanes:
    """For work that takes much memory or time: three at once, of which one company has two at most."""

    AT_ONCE = 3

    def __init__(self) -> None:
        self._all = asyncio.Semaphore(self.AT_ONCE)
        self._own: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def of(self, cid: str) -> AsyncIterator[None]:
        async with self._own.setdefault(cid, asyncio.Semaphore(self.AT_ONCE - 1)), self._all:
            yield
