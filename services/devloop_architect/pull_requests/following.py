"""Asks the forges what has become of pull requests. Any number of replicas may do so."""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from functools import partial
from itertools import count
from random import sample
from typing import TYPE_CHECKING

from devloop.bus.connection import Bus
from devloop.bus.summaries import Summaries
from devloop.contracts.design_views import Action
from devloop.contracts.fields import ProjectKey
from devloop.forges.directory import Forges
from devloop.forges.errors import ForgeError
from devloop.project import actions
from devloop.project.errors import Unreadable
from devloop_architect.pull_requests.opening import record

if TYPE_CHECKING:
    from devloop.forges.forge import Forge

logger = logging.getLogger(__name__)

CLOSED_EVERY = 10
"""Few closed requests are reopened, so only one sweep in this many looks at them."""


class Follower:
    def __init__(self, bus: Bus, forges: Forges) -> None:
        self._bus, self._forges = bus, forges
        self._followed = Summaries(bus.log, actions.followed)
        self._missing: set[tuple[ProjectKey, str]] = set()

    async def run(self, pause: float) -> None:
        for number in count() if self._forges.repositories else ():
            try:
                await self._sweep(closed_too=number % CLOSED_EVERY == 0)
            except Exception:
                logger.exception("The sweep of pull requests failed, and will run again")
            await asyncio.sleep(pause)

    async def _sweep(self, *, closed_too: bool) -> None:
        due: defaultdict[Forge, list[tuple[ProjectKey, Action]]] = defaultdict(list)
        for key in await self._bus.log.event_counts():
            if forge := self._forges.of(key):
                with suppress(Unreadable):
                    due[forge] += [(key, action) for action in await self._followed.of(key)]
        await asyncio.gather(*(self._ask(forge, asked, closed_too) for forge, asked in due.items()))

    async def _ask(self, forge: "Forge", asked: list[tuple[ProjectKey, Action]], closed_too: bool) -> None:
        # A failure ends the forge's turn, so the order varies: one bad request cannot hide the rest for ever.
        for key, action in sample(asked, len(asked)):
            if not (was := action.pull_request) or (was.state == "closed" and not closed_too):
                continue
            try:
                seen = await forge.look(was.number, action.branch)
            except ForgeError as error:
                logger.warning("%s of %s could not be followed. %s", action.id, key, error)
                return
            if seen is None and (key, action.branch) not in self._missing:
                self._missing.add((key, action.branch))
                logger.warning("The pull request of %s in %s is deleted, or out of the token's sight.", action.id, key)
            elif seen and seen != was:
                await record(self._bus, key, partial(actions.report_pull_request, was=action, seen=seen))
