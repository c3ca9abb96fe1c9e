"""A durable consumer of the log. An unacknowledged delivery, kept alive by heartbeats, is a replica's lease."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from nats.aio.msg import Msg

from devloop.bus import subjects
from devloop.bus.streams import UNSENT, BusDown
from devloop.bus.turns import Turns
from devloop.contracts.fields import ProjectKey
from devloop.project.errors import Unreadable
from devloop.runtime import metrics

logger = logging.getLogger(__name__)

LONGEST_DELAY = 30
OUTAGE_DELAY = 2


class NotYet(Exception):
    """Has the event delivered again later."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Failed(Exception):
    """Its cause has been logged. `code` is what kind of error that was."""

    def __init__(self, code: str) -> None:
        self.code = code


class Delivery(NamedTuple):
    key: ProjectKey
    seq: int
    type: str
    body: bytes
    number: int
    """1, unless it was delivered before."""


class Duty(NamedTuple):
    """One thing that a service does about events. It must be safe to repeat, since duties share a delivery."""

    wants: Callable[[str], bool]
    """Given the event's type."""
    handle: Callable[[Delivery], Awaitable[None]]
    slots: int | None = None


@dataclass
class _Held:
    message: Msg
    task: asyncio.Task[None] = field(init=False)


class Consumer:
    def __init__(self, name: str, duties: Sequence[Duty], ack_wait: float) -> None:
        self._name = name
        self._duties = [(duty, Turns(duty.slots) if duty.slots else None) for duty in duties]
        self._held: dict[int, _Held] = {}
        self._heart = asyncio.create_task(self._beat(ack_wait / 4))
        self._backlog = 0
        metrics.BACKLOGS[name] = lambda: self._backlog + len(self._held)

    async def receive(self, message: Msg) -> None:
        """Returns at once, so that no company's backlog hides another's event."""
        kind, about = (message.headers or {}).get(subjects.TYPE_HEADER, ""), message.metadata
        seq, self._backlog = about.sequence.stream, about.num_pending
        if held := self._held.get(seq):
            # A heartbeat was lost, and the work is still under way here.
            held.message = message
        elif duties := [pair for pair in self._duties if pair[0].wants(kind)]:
            delivery = Delivery(subjects.key_of(message.subject), seq, kind, message.data, about.num_delivered)
            held = self._held[seq] = _Held(message)
            held.task = asyncio.create_task(self._hold(held, delivery, duties))
        else:
            await _tell(message.ack())

    async def close(self) -> None:
        """Hands back what is unfinished."""
        held = list(self._held.values())
        for task in (self._heart, *(one.task for one in held)):
            task.cancel()
        await asyncio.gather(*(one.task for one in held), return_exceptions=True)
        for one in (one for one in held if one.task.cancelled()):
            await _tell(one.message.nak())

    async def _hold(self, held: _Held, delivery: Delivery, duties: Sequence[tuple[Duty, Turns | None]]) -> None:
        try:
            delays = await asyncio.gather(*(self._do(duty, turns, delivery) for duty, turns in duties))
        finally:
            del self._held[delivery.seq]
        delay = min((one for one in delays if one is not None), default=None)
        await _tell(held.message.ack() if delay is None else held.message.nak(delay))

    async def _do(self, duty: Duty, turns: Turns | None, delivery: Delivery) -> float | None:
        """The seconds after which the event is wanted again."""
        try:
            async with turns.slot(delivery.key.cid, delivery.seq) if turns else nullcontext():
                await duty.handle(delivery)
        except NotYet as later:
            return later.seconds
        except BusDown as error:
            logger.warning("%s waits with %s. %s", self._name, delivery.key, error)
            return OUTAGE_DELAY
        except Exception as error:
            # A newer replica may read what this one cannot, so even an unreadable project's events come again.
            if not (isinstance(error, Failed) or (isinstance(error, Unreadable) and delivery.number > 1)):
                logger.exception(
                    "%s failed on event %d of %s, and will try again", self._name, delivery.seq, delivery.key
                )
            return min(0.1 * 2.0 ** min(delivery.number, 10), LONGEST_DELAY)
        return None

    async def _beat(self, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            for held in list(self._held.values()):
                await _tell(held.message.in_progress())


async def _tell(answer: Awaitable[None]) -> None:
    """If it is lost, the event comes again."""
    with suppress(*UNSENT):
        await answer
