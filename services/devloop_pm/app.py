"""Wires the PM to the bus."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial

from devloop.agents.journal import open_journal
from devloop.agents.task import runs
from devloop.bus.connection import Bus
from devloop.bus.worker import jobs
from devloop.contracts.status import CheckEngine
from devloop.models.checking import check_engine
from devloop.models.clients import open_client
from devloop.project.errors import Invalid, Refused, TooLarge
from devloop.project.pending import for_pm
from devloop.runtime.settings import Settings
from devloop_pm.closing import close
from devloop_pm.model.engine import ModelEngine
from devloop_pm.redraft import NeedsModel
from devloop_pm.reporter import Reporter
from devloop_pm.rules.engine import RulesEngine
from devloop_pm.run import draft
from devloop_pm.sweep import sweep

SLOTS = 8
CODES: dict[type[Exception], str] = {
    NeedsModel: "needs_model",
    TooLarge: "too_many_requirements",
    Refused: "stale_edit",
    Invalid: "unclear_answer",
}


@asynccontextmanager
async def service(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    client = open_client(settings)

    async def drafting(reporter: Reporter) -> None:
        journal = open_journal(reporter, client, settings)
        await draft(reporter, ModelEngine(journal) if journal else RulesEngine())

    task = runs(for_pm, partial(Reporter, bus), drafting, close, CODES)
    sweeping = asyncio.create_task(sweep(bus, timedelta(days=settings.idle_days)))
    try:
        await bus.answer(CheckEngine, partial(check_engine, settings))
        await bus.work("pm", jobs(bus, "pm", task, slots=SLOTS), ack_wait=settings.ack_wait)
        yield
    finally:
        sweeping.cancel()
        if client:
            await client.close()
