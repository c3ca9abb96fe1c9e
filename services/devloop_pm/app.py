"""Wires the PM to the bus."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from devloop.bus.connection import Bus
from devloop.bus.worker import work
from devloop.contracts.runs import Failure
from devloop.models.calls import ModelClient, ModelError
from devloop.project.state import Project
from devloop.runtime.settings import Settings
from devloop_pm import run
from devloop_pm.engine import Engine
from devloop_pm.model.engine import ModelEngine
from devloop_pm.model.journal import Journal
from devloop_pm.reporter import Reporter
from devloop_pm.rules.engine import RulesEngine

SLOTS = 8


@asynccontextmanager
async def service(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    client = _model_client(settings)

    async def do(project: Project) -> None:
        reporter = Reporter(bus, project)
        if reporter.run.phase == "closing":
            return await run.close(reporter)
        engine: Engine = ModelEngine(Journal(client, reporter, settings)) if client else RulesEngine()
        try:
            return await run.draft(reporter, engine, settings.engine)
        except ModelError as error:
            return await reporter.end(Failure(code=error.code, message=str(error)))

    async def give_up(project: Project, cause: str) -> None:
        await Reporter(bus, project).end(Failure(code="internal_error", message=cause))

    try:
        await work(bus, "pm", do, give_up, ack_wait=settings.ack_wait, slots=SLOTS)
        yield
    finally:
        if client:
            await client.close()


def _model_client(settings: Settings) -> ModelClient | None:
    if settings.engine == "claude":
        from devloop.models.claude import Claude

        return Claude(settings)
    return None
