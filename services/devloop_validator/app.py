"""Wires the validator to the bus."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from devloop.bus.connection import Bus
from devloop.bus.worker import work
from devloop.runtime.settings import Settings
from devloop_validator.verdict import give_up, judge

SLOTS = 2


@asynccontextmanager
async def service(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    await work(bus, "validator", partial(judge, bus), partial(give_up, bus), ack_wait=settings.ack_wait, slots=SLOTS)
    yield
