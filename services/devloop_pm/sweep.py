"""Archives projects that nobody has spoken to for a while."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from secrets import token_hex

from devloop.bus.connection import Bus
from devloop.project.errors import Superseded
from devloop.project.requests import archive

logger = logging.getLogger(__name__)

LONGEST_PAUSE = timedelta(hours=1)
AT_REST = ("project.archived", "project.signed_off", "project.abandoned", "project.erased")


async def sweep(bus: Bus, idle: timedelta) -> None:
    while True:
        try:
            await _sweep_once(bus, idle)
        except Exception:
            logger.exception("The sweep for idle projects failed, and will run again")
        await asyncio.sleep(min(idle / 4, LONGEST_PAUSE).total_seconds())


async def _sweep_once(bus: Bus, idle: timedelta) -> None:
    for key in await bus.log.event_counts():
        # The last event is enough to pass over most projects without folding them.
        last, now = await bus.log.last(key), datetime.now(UTC)
        if last.type not in AT_REST and now - last.time >= idle:
            with suppress(Superseded):
                await bus.log.execute("pm", key, f"archive/{token_hex(8)}", partial(archive, now=now, idle=idle))
