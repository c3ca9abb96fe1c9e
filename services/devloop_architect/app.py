"""Wires the Architect to the bus."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from devloop.agents.journal import open_journal
from devloop.agents.task import runs
from devloop.bus.connection import Bus
from devloop.bus.worker import Task, jobs
from devloop.contracts.commands import new_call_id
from devloop.models.clients import open_client
from devloop.project.design_requests import request_patch
from devloop.project.errors import Problem
from devloop.project.pending import design_due, for_architect
from devloop.project.state import Project
from devloop.runtime.settings import Settings
from devloop_architect.closing import close
from devloop_architect.existing import CodeAway
from devloop_architect.leases import watching_units
from devloop_architect.model.engine import ModelEngine
from devloop_architect.pull_requests.app import pull_requests
from devloop_architect.reporter import Reporter
from devloop_architect.rules.engine import RulesEngine
from devloop_architect.run import draft

SLOTS = 4
CODES: dict[type[Exception], str] = {CodeAway: "repository_unavailable", Problem: "stale_edit"}


@asynccontextmanager
async def service(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    client = open_client(settings)

    async def start(project: Project) -> None:
        call_id = new_call_id()
        await bus.log.execute("architect", project.key, f"{call_id}/requested", partial(request_patch, call_id=call_id))

    async def drafting(reporter: Reporter) -> None:
        journal = open_journal(reporter, client, settings)
        await draft(reporter, ModelEngine(journal) if journal else RulesEngine())

    task = runs(for_architect, partial(Reporter, bus), drafting, close, CODES)
    designing = jobs(bus, "architect", Task(design_due, start), task, slots=SLOTS)
    try:
        async with pull_requests(bus, settings) as approvals:
            await bus.work("architect", designing, watching_units(bus), approvals, ack_wait=settings.ack_wait)
            yield
    finally:
        if client:
            await client.close()
