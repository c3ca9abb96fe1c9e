"""Wires the Architect to the bus."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from devloop.agents.journal import Journal
from devloop.bus.connection import Bus
from devloop.bus.worker import Task, jobs
from devloop.contracts.commands import new_call_id
from devloop.contracts.runs import Failure
from devloop.models.calls import ModelError
from devloop.models.clients import open_client
from devloop.project.design_requests import request_patch
from devloop.project.errors import Problem
from devloop.project.pending import design_due, for_architect
from devloop.project.state import Project
from devloop.runtime.settings import Settings
from devloop_architect.closing import close
from devloop_architect.engine import Engine
from devloop_architect.existing import CodeAway
from devloop_architect.leases import watching_units
from devloop_architect.model.engine import ModelEngine
from devloop_architect.pull_requests.app import pull_requests
from devloop_architect.reporter import Reporter
from devloop_architect.rules.engine import RulesEngine
from devloop_architect.run import draft

SLOTS = 4


@asynccontextmanager
async def service(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    client = open_client(settings)

    async def start(project: Project) -> None:
        call_id = new_call_id()
        await bus.log.execute("architect", project.key, f"{call_id}/requested", partial(request_patch, call_id=call_id))

    async def do(project: Project) -> None:
        reporter = Reporter(bus, project)
        if reporter.run.phase == "closing":
            return await close(reporter)
        engine: Engine = ModelEngine(Journal(client, reporter, settings)) if client else RulesEngine()
        try:
            return await draft(reporter, engine, settings.engine)
        except ModelError as error:
            return await reporter.end(Failure(code=error.code, message=str(error)))
        except CodeAway as error:
            return await reporter.end(Failure(code="repository_unavailable", message=str(error)))
        except Problem as error:
            return await reporter.end(Failure(code="stale_edit", message=str(error)))

    async def give_up(project: Project, cause: str) -> None:
        await Reporter(bus, project).end(Failure(code="internal_error", message=cause))

    runs = jobs(bus, "architect", Task(design_due, start), Task(for_architect, do, give_up), slots=SLOTS)
    try:
        async with pull_requests(bus, settings) as approvals:
            await bus.work("architect", runs, watching_units(bus), approvals, ack_wait=settings.ack_wait)
            yield
    finally:
        if client:
            await client.close()
