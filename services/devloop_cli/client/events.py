"""A project's events, across a gateway's restarts."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from functools import partial
from typing import Any, TypeVar

from devloop.project.errors import Unavailable
from devloop_cli.client.session import Session
from devloop_cli.terminal.output import note

T = TypeVar("T")

Event = dict[str, Any]

PATIENCE_SECONDS = 60
PAUSE_SECONDS = 0.5


class _Outage:
    def __init__(self) -> None:
        self._since: float | None = None

    async def pause(self, error: Unavailable) -> None:
        if self._since is None:
            self._since = time.monotonic()
            note("The server went away. Waiting for it…")
        elif time.monotonic() - self._since > PATIENCE_SECONDS:
            raise error
        await asyncio.sleep(PAUSE_SECONDS)


class Patient(Session):
    """Its reads wait for a gateway that has gone away, as the events do. For a command that has reached one."""

    async def get(self, *path: str, **query: Any) -> Any:
        return await _patiently(partial(super().get, *path, **query))

    async def items(self, *path: str, **query: Any) -> list[Any]:
        return await _patiently(partial(super().items, *path, **query))


async def _patiently(ask: Callable[[], Awaitable[T]]) -> T:
    outage = _Outage()
    while True:
        try:
            return await ask()
        except Unavailable as error:
            await outage.pause(error)


@asynccontextmanager
async def following(project: Session, after: int | None = None) -> AsyncIterator[AsyncIterator[Event]]:
    """Each event's data, after a sequence or else from when the block begins."""
    async with aclosing(_stream(project, after)) as events:
        await anext(events)
        yield events


async def _stream(project: Session, after: int | None) -> AsyncGenerator[Event]:
    """The first item is empty, and says that the stream is open."""
    opened, outage = False, _Outage()
    while True:
        try:
            async with project.api.events(*project.under, "events", after=after) as source:
                outage = _Outage()
                if not opened:
                    opened = True
                    yield {}
                async for one in source:
                    if one.data:
                        after = int(one.id)
                        yield json.loads(one.data)["data"]
            raise Unavailable("The server went away.", remedy="See what it took in with `devloop timeline`.")
        except Unavailable as error:
            # With no sequence to go on from, events would be missed.
            if after is None:
                raise
            await outage.pause(error)
