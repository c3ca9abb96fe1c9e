"""Archives projects that nobody has spoken to for a while."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from secrets import token_hex

from nats.js.errors import NotFoundError
from pydantic import ValidationError

from devloop.bus.connection import Bus
from devloop.project.errors import Superseded, Unreadable
from devloop.project.requests import archive

logger = logging.getLogger(__name__)

# So that a start is no slower for its projects.
FIRST_PAUSE = timedelta(seconds=5)
LONGEST_PAUSE = timedelta(hours=1)
AT_REST = ("project.archived", "project.signed_off", "project.abandoned", "project.erased")


async def sweep(bus: Bus, idle: timedelta) -> None:
    pause = min(idle / 4, LONGEST_PAUSE)
    await asyncio.sleep(min(pause, FIRST_PAUSE).total_seconds())
    while True:
        try:
            await _sweep_once(bus, idle)
        except Exception:
            logger.exception("The sweep for idle projects failed, and will run again")
        await asyncio.sleep(pause.total_seconds())


async def _sweep_once(bus: Bus, idle: timedelta) -> None:
    for key in await bus.log.event_counts():
        # A project that cannot be read must not keep the sweep from the rest.
        with suppress(Superseded, Unreadable, ValidationError, NotFoundError):
            # The last event is enough to pass over most projects without folding them.
            last, now = await bus.log.last(key), datetime.now(UTC)
            if last.type not in AT_REST and now - last.time >= idle:
                await bus.log.execute("pm", key, f"archive/{token_hex(8)}", partial(archive, now=now, idle=idle))
