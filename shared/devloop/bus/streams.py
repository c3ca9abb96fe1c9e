"""What we do with a stream. Every call waits out a short outage, and then says that the bus is down."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable
from secrets import token_hex
from typing import NamedTuple, TypeVar

import msgspec
import nats.errors
from nats.aio.client import Client
from nats.js.api import Header
from nats.js.errors import APIError, NotFoundError

from devloop.runtime import metrics

T = TypeVar("T")

ATTEMPT_SECONDS = 3
RECONNECT_SECONDS = 1.5
ELECTION_SECONDS = 12
REFUSE_SECONDS = 0.25

UNSENT = (nats.errors.Error, OSError, RuntimeError)
"""Until nats-py has noticed that its socket is closed, it lets the event loop's own errors through."""

SILENT = "The bus's store does not answer."

WRONG_LAST_SEQUENCE = 10071
NO_MESSAGE = {10037, 10043}
NO_ROOM = {10002, 10023, 10028, 10047, 10077}
# A node that has just started knows no stream (10059), and a write in flight holds up another (10158, 10164).
NOT_NOW = {10008, 10009, 10039, 10059, 10076, 10118, 10158, 10164}


class BusDown(nats.errors.Error):
    """A write that ends in this may yet have been stored, so it is repeated under the same command id."""

    def __str__(self) -> str:
        return str(self.args[0])


class StorageFull(BusDown):
    pass


class Message(NamedTuple):
    seq: int
    headers: dict[str, str]
    body: bytes


class State(msgspec.Struct, frozen=True):
    messages: int = 0
    last_seq: int = 0
    subjects: dict[str, int] = {}


class _Error(msgspec.Struct):
    code: int = 0
    err_code: int = 0
    description: str = ""


class _Stored(msgspec.Struct):
    seq: int = 0
    hdrs: bytes = b""
    data: bytes = b""


class _Reply(msgspec.Struct):
    """nats-py's own readers cost several times the request."""

    error: _Error | None = None
    seq: int = 0
    message: _Stored | None = None
    state: State = State()
    total: int = 0


_decode = msgspec.json.Decoder(_Reply).decode


Outages = dict[str, tuple[float, float]]
"""Stream → the first and the latest failure since its last answer."""


class Stream:
    def __init__(self, client: Client, name: str, replicas: int = 1, outages: Outages | None = None) -> None:
        self._client = client
        self._name = name
        self._patience = ELECTION_SECONDS if replicas > 1 else RECONNECT_SECONDS
        self._outages = {} if outages is None else outages
        self._refuse_until = -float("inf")

    async def append(self, subject: str, body: bytes, after: int | None, **headers: str) -> int | None:
        """The new sequence; or None if `after` is given and is not the subject's last."""
        if after is not None:
            headers[Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value] = str(after)
        else:
            # An attempt that got no answer may have been stored, and the next must not store it again.
            headers[Header.MSG_ID.value] = token_hex(12)
        return (await self._request(subject, body, headers)).seq or None

    async def last(self, subject: str) -> bytes:
        if (message := (await self._api("MSG.GET", last_by_subj=subject)).message) is None:
            raise NotFoundError
        return message.data

    async def last_seq(self) -> int:
        """0 if there is no message, or the last was deleted. Unlike `state`, only a leader answers it."""
        message = (await self._api("MSG.GET", last_by_subj=">")).message
        return message.seq if message else 0

    async def read(self, subjects: str, after: int = 0) -> AsyncIterator[Message]:
        while message := (await self._api("MSG.GET", seq=after + 1, next_by_subj=subjects)).message:
            after = message.seq
            lines = (line.partition(": ") for line in message.hdrs.decode(errors="replace").split("\r\n"))
            yield Message(after, {name: value for name, colon, value in lines if colon}, message.data)

    async def state(self) -> State:
        return (await self._api("INFO")).state

    async def counts(self, subjects: str) -> dict[str, int]:
        counts: dict[str, int] = {}
        while True:
            reply = await self._api("INFO", subjects_filter=subjects, offset=len(counts))
            counts |= reply.state.subjects
            if len(counts) >= reply.total or not reply.state.subjects:
                return counts

    async def delete(self, seq: int) -> None:
        """Overwrites the message on disk."""
        await self._api("MSG.DELETE", seq=seq)

    async def erase(self, subjects: str, before: int | None = None) -> int:
        """Says how many it deleted. Newest first, so that what is left is a whole log."""
        doomed = [message.seq async for message in self.read(subjects) if before is None or message.seq < before]
        for seq in reversed(doomed):
            await self.delete(seq)
        return len(doomed)

    async def _api(self, verb: str, **fields: object) -> _Reply:
        return await self._request(f"$JS.API.STREAM.{verb}.{self._name}", msgspec.json.encode(fields))

    async def _request(self, subject: str, body: bytes, headers: dict[str, str] | None = None) -> _Reply:
        while True:
            if not self._client.is_connected:
                # nats-py would keep the write, and send it long after we had said that it failed.
                await self._wait("The bus is not reached.", RECONNECT_SECONDS)
                continue
            if time.monotonic() < self._refuse_until:
                raise _counted(BusDown(SILENT))
            try:
                answer = await cancellable(self._client.request(subject, body, ATTEMPT_SECONDS, headers=headers))
            except nats.errors.MaxPayloadError:
                raise
            except UNSENT as failure:
                try:
                    await self._wait(SILENT, self._patience)
                except BusDown:
                    if isinstance(failure, nats.errors.TimeoutError):
                        # Calls that queued behind this one would each wait as long again, one after another.
                        self._refuse_until = time.monotonic() + REFUSE_SECONDS
                    raise
                continue
            error = (reply := _decode(answer.data)).error
            if error and error.err_code in NOT_NOW:
                await self._wait(f"The bus's store is not ready: {error.description}.", self._patience)
                continue
            self._outages.pop(self._name, None)
            if error and error.err_code in NO_ROOM:
                raise _counted(StorageFull(f"The bus's storage is full: {error.description}."))
            if error and not _is_an_answer(error):
                raise APIError(error.code, error.description, err_code=error.err_code)
            return reply

    async def _wait(self, cause: str, patience: float) -> None:
        """Callers share their patience, so that once an outage has outlasted it, each is refused at once."""
        now = time.monotonic()
        first = min((first for first, latest in self._outages.values() if now - latest < ELECTION_SECONDS), default=now)
        self._outages[self._name] = first, now
        if now - first >= patience:
            raise _counted(BusDown(cause))
        await asyncio.sleep(min(0.25, 0.01 + now - first))


async def cancellable(call: Awaitable[T]) -> T:
    """nats-py waits with `wait_for`, which in Python 3.11 drops a cancellation that comes together with the answer."""
    task = asyncio.current_task()
    assert task
    before = task.cancelling()
    try:
        return await call
    finally:
        if task.cancelling() > before:
            raise asyncio.CancelledError


def _is_an_answer(error: _Error) -> bool:
    """10057 is any failure to delete, and only its words tell that the message was gone already."""
    if error.err_code == 10057:
        return "not found" in error.description or "no message" in error.description
    return error.err_code == WRONG_LAST_SEQUENCE or error.err_code in NO_MESSAGE


def _counted(error: BusDown) -> BusDown:
    metrics.BUS_FAILURES.add(1, {"error.type": type(error).__name__})
    return error
