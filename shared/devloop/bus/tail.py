"""Tells whether what was read of a subject still stands, with one question to the stream for all who ask together."""

import asyncio
from contextlib import suppress

from nats.aio.msg import Msg

from devloop.bus.streams import Stream

MOST_SUBJECTS = 50_000
LATE_SECONDS = 0.05

Question = asyncio.Future[Exception | None]
"""A failure is its result, since the asker may never come for it."""


class Tail:
    """The end of a stream, as its republished messages show it. They can be late or lost, so `confirm` checks them."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self.seq = 0
        self.stretch = 1
        """Changes whenever a message may have been missed. Note it before a read."""
        self._last: dict[str, int] = {}
        """By subject, within this stretch."""
        self._heard = asyncio.Event()
        self._waiting: list[Question] = []
        self._asking: asyncio.Task[None] | None = None

    def hear(self, message: Msg) -> None:
        headers = message.headers or {}
        if (seq := int(headers["Nats-Sequence"])) != self.seq + 1 or len(self._last) >= MOST_SUBJECTS:
            self._begin_at(seq)
        self.seq = self._last[headers["Nats-Subject"]] = seq
        self._heard.set()

    def is_quiet(self, subject: str, seq: int, stretch: int) -> bool:
        """Whether nothing is known to have followed a read that began in `stretch` and reached `seq`."""
        return stretch == self.stretch and self._last.get(subject, 0) <= seq

    def ask(self) -> Question:
        """For a caller with something else to wait for, before it needs `confirm`."""
        self._waiting.append(question := asyncio.get_running_loop().create_future())
        self._asking = self._asking or asyncio.create_task(self._answer())
        return question

    async def confirm(self, asked: Question | None = None) -> None:
        """`is_quiet` then allows for every message that was stored before the call, or before `asked`."""
        if error := await (asked or self.ask()):
            raise error

    async def _answer(self) -> None:
        # Those who come while a question is out wait for the next, since its answer may be older than they are.
        while waiting := self._waiting:
            self._waiting, failure = [], None
            try:
                await self._catch_up()
            except Exception as error:
                failure = error
            for one in waiting:
                if not one.done():
                    one.set_result(failure)
        self._asking = None

    async def _catch_up(self) -> None:
        before, last = self.seq, await self._stream.last_seq()
        if 0 < self.seq < last:
            with suppress(TimeoutError):
                async with asyncio.timeout(LATE_SECONDS):
                    while self.seq < last:
                        self._heard.clear()
                        await self._heard.wait()
        # A store that does not sync every write can come back from a crash with fewer messages.
        if not (last and before <= last <= self.seq):
            self._begin_at(last)

    def _begin_at(self, seq: int) -> None:
        self._last.clear()
        self.seq, self.stretch = seq, self.stretch + 1
