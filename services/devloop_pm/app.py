"""Wires the PM to the bus."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial

from devloop.agents.journal import Journal
from devloop.bus.connection import Bus
from devloop.bus.worker import Task, jobs
from devloop.contracts.runs import Failure
from devloop.contracts.status import CheckEngine
from devloop.models.calls import ModelError
from devloop.models.checking import check_engine
from devloop.models.clients import open_client
from devloop.project.errors import Invalid, Problem, Refused, TooLarge
from devloop.project.pending import for_pm
from devloop.project.state import Project
from devloop.runtime.settings import Settings
from devloop_pm.closing import close
from devloop_pm.engine import Engine
from devloop_pm.model.engine import ModelEngine
from devloop_pm.reporter import Reporter
from devloop_pm.rules.engine import RulesEngine
from devloop_pm.run import draft
from devloop_pm.sweep import sweep

SLOTS = 8
CODES: dict[type[Problem], str] = {TooLarge: "too_many_requirements", Refused: "stale_edit", Invalid: "unclear_answer"}


@asynccontextmanager
async def service(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    client = open_client(settings)

    async def do(project: Project) -> None:
        reporter = Reporter(bus, project)
        if reporter.run.phase == "closing":
            return await close(reporter)
        engine: Engine = ModelEngine(Journal(client, reporter, settings)) if client else RulesEngine()
        try:
            return await draft(reporter, engine, settings.engine)
        except ModelError as error:
            return await reporter.end(Failure(code=error.code, message=str(error)))
        except (TooLarge, Refused, Invalid) as error:
            return await reporter.end(Failure(code=CODES[type(error)], message=str(error)))

    async def give_up(project: Project, cause: str) -> None:
        await Reporter(bus, project).end(Failure(code="internal_error", message=cause))

    sweeping = asyncio.create_task(sweep(bus, timedelta(days=settings.idle_days)))
    try:
        await bus.answer(CheckEngine, partial(check_engine, settings))
        await bus.work("pm", jobs(bus, "pm", Task(for_pm, do, give_up), slots=SLOTS), ack_wait=settings.ack_wait)
        yield
    finally:
        sweeping.cancel()
        if client:
            await client.close()
