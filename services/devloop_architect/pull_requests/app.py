"""Wires the pull requests to the bus."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from devloop.bus.connection import Bus
from devloop.bus.deliveries import Duty
from devloop.contracts.forge_queries import LocatePullRequest, Location
from devloop.contracts.status import CheckForges
from devloop.forges.checking import check_forges
from devloop.forges.directory import Forges
from devloop.runtime.settings import Settings
from devloop_architect.pull_requests.following import Follower
from devloop_architect.pull_requests.opening import carry_out

SLOTS = 4


@asynccontextmanager
async def pull_requests(bus: Bus, settings: Settings) -> AsyncIterator[Duty]:
    forges = Forges(settings.repositories)

    async def locate(query: LocatePullRequest) -> Location:
        forge = forges.of(query.project)
        return Location(url=forge.page(query.number) if forge else None)

    await bus.answer(LocatePullRequest, locate)
    await bus.answer(CheckForges, partial(check_forges, forges))
    following = asyncio.create_task(Follower(bus, forges).run(settings.pull_request_poll))
    try:
        yield Duty(lambda kind: kind == "action.approved", partial(carry_out, bus, forges), SLOTS)
    finally:
        following.cancel()
        await forges.close()
