"""The three things that we do with a stream."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from nats.js import JetStreamContext
from nats.js.api import Header
from nats.js.errors import APIError, NotFoundError

WRONG_LAST_SEQUENCE = {10071, 10164}


class Message(NamedTuple):
    seq: int
    headers: dict[str, str]
    body: bytes


class Stream:
    def __init__(self, js: JetStreamContext, name: str) -> None:
        self._js = js
        self._name = name

    async def append(self, subject: str, body: bytes, after: int | None, **headers: str) -> int | None:
        """The new sequence; or None if `after` is given and is not the subject's last."""
        if after is not None:
            headers[Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value] = str(after)
        try:
            return (await self._js.publish(subject, body, headers=headers or None)).seq
        except APIError as error:
            if error.err_code in WRONG_LAST_SEQUENCE:
                return None
            raise

    async def last(self, subject: str) -> bytes:
        return (await self._js.get_last_msg(self._name, subject)).data or b""

    async def read(self, subjects: str, after: int = 0) -> AsyncIterator[Message]:
        while True:
            try:
                message = await self._js.get_msg(self._name, after + 1, subjects, next=True)
            except NotFoundError:
                return
            assert message.seq is not None
            after = message.seq
            yield Message(after, message.headers or {}, message.data or b"")

    async def counts(self, subjects: str) -> dict[str, int]:
        return (await self._js.stream_info(self._name, subjects_filter=subjects)).state.subjects or {}

    async def erase(self, subjects: str, before: int | None = None) -> int:
        """Overwrites the messages on disk, and says how many. Newest first, so that what is left is a whole log."""
        doomed = [message.seq async for message in self.read(subjects) if before is None or message.seq < before]
        for seq in reversed(doomed):
            with suppress(NotFoundError):
                await self._js.delete_msg(self._name, seq)
        return len(doomed)
