"""Wires the validator to the bus."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from operator import attrgetter

from devloop.bus.connection import Bus
from devloop.bus.worker import Task, jobs
from devloop.project.pending import design_to_validate, prd_to_validate
from devloop.runtime.settings import Settings
from devloop_validator.design_verdict import judge_design
from devloop_validator.verdict import give_up, judge

SLOTS = 2


@asynccontextmanager
async def service(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    prds = Task(prd_to_validate, partial(judge, bus), partial(give_up, bus, attrgetter("queue")))
    designs = Task(design_to_validate, partial(judge_design, bus), partial(give_up, bus, attrgetter("design_queue")))
    await bus.work("validator", jobs(bus, "validator", prds, designs, slots=SLOTS), ack_wait=settings.ack_wait)
    yield
