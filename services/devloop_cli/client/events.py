"""A project's events, across a gateway's restarts."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

from devloop.project.errors import Unavailable
from devloop_cli.client.session import Session
from devloop_cli.terminal.output import note

Event = dict[str, Any]

PATIENCE_SECONDS = 60
PAUSE_SECONDS = 0.5


@asynccontextmanager
async def following(project: Session, after: int | None = None) -> AsyncIterator[AsyncIterator[Event]]:
    """Each event's data, after a sequence or else from when the block begins."""
    async with aclosing(_stream(project, after)) as events:
        await anext(events)
        yield events


async def _stream(project: Session, after: int | None) -> AsyncGenerator[Event]:
    """The first item is empty, and says that the stream is open."""
    opened, lost = False, None
    while True:
        try:
            async with project.api.events(*project.under, "events", after=after) as source:
                lost = None
                if not opened:
                    opened = True
                    yield {}
                async for one in source:
                    if one.data:
                        after = int(one.id)
                        yield json.loads(one.data)["data"]
        except Unavailable:
            if not opened or (lost and time.monotonic() - lost > PATIENCE_SECONDS):
                raise
        if after is None:
            raise Unavailable("The server went away.", remedy="See what it took in with `devloop timeline`.")
        if lost is None:
            lost = time.monotonic()
            note("The server went away. Waiting for it…")
        await asyncio.sleep(PAUSE_SECONDS)
