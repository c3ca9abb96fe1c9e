"""The unit queue as a runner uses it, through a gateway that may be away for a while."""

import asyncio
import os
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Never, TypeVar

from devloop.client.api import Api
from devloop.contracts.commands import new_call_id
from devloop.contracts.context import Claim
from devloop.contracts.design_views import UnitView
from devloop.contracts.queries import ProjectView
from devloop.contracts.queue import ClaimUnit, Evidence, QueueView, ReportUnit
from devloop.project.errors import NotFound, Problem, Refused, Unavailable
from devloop_cli.terminal.output import say

T = TypeVar("T")

POLL_SECONDS = 1.0
REPLY_SECONDS = 30
FAREWELL_SECONDS = 5
PATIENCE_SECONDS = 15 * 60


class LeaseLost(Exception):
    """The unit changed, was cancelled or removed, or its lease ran out."""


class Gateway:
    def __init__(self, api: Api, pid: str, lease_seconds: float, *, for_ever: bool) -> None:
        self._api, self._project = api, ("projects", pid)
        self._lease_seconds, self._for_ever = lease_seconds, for_ever
        self._executor = f"devloop work on {socket.gethostname()[:100]}, process {os.getpid()}"
        self._claims = 0
        self._is_away = False

    async def project(self) -> ProjectView:
        return ProjectView.model_validate(await self._call("GET"))

    async def queue(self) -> QueueView:
        return QueueView.model_validate(await self._call("GET", "queue"))

    async def unit(self, key: str) -> UnitView:
        return UnitView.model_validate(await self._call("GET", "units", key))

    async def units(self) -> list[UnitView]:
        listed = await self._patiently(lambda: self._api.items(*self._project, "units"))
        return list(map(UnitView.model_validate, listed))

    async def claim(self) -> Claim | None:
        try:
            found = await self._ask_for_unit()
        except Refused:
            # The request was repeated after an outage, and the lease that it first got has ended since.
            found = await self._ask_for_unit()
        self._claims += bool(found)
        return Claim.model_validate(found) if found else None

    async def renew(self, claim: Claim) -> None:
        await self._as_holder(claim, "heartbeat", {"lease": claim.lease})

    async def hold(self, claim: Claim) -> Never:
        """Raises LeaseLost. A heartbeat is a write to the log, so between them it only looks."""
        due = time.monotonic() + self._lease_seconds / 3
        while True:
            await asyncio.sleep(min(POLL_SECONDS, self._lease_seconds / 3))
            if time.monotonic() >= due or not await self._looks_held(claim):
                due = time.monotonic() + self._lease_seconds / 3
                await self.renew(claim)

    async def report(self, claim: Claim, status: str, detail: str, evidence: Evidence | None) -> None:
        fields = {"status": status, "detail": detail, "evidence": evidence, "origin": self._executor}
        body = ReportUnit(contract_hash=claim.unit.contract_hash, lease=claim.lease, **fields)
        await self._as_holder(claim, "status", body.model_dump(mode="json", exclude_none=True))

    async def give_back(self, claim: Claim) -> bool:
        """False if the lease may still stand."""
        with suppress(Problem, TimeoutError):
            with suppress(LeaseLost):
                async with asyncio.timeout(FAREWELL_SECONDS):
                    await self.report(claim, "pending", claim.unit.detail, claim.unit.evidence)
            return True
        return False

    async def _ask_for_unit(self) -> Any:
        # A name for each claim, so that a job sees when its unit has gone to another job of this runner.
        executor = f"{self._executor}, job {self._claims + 1}"
        body = ClaimUnit(executor=executor, lease_seconds=self._lease_seconds, call_id=new_call_id())
        return await self._call("POST", "units", "claim", body=body.model_dump())

    async def _looks_held(self, claim: Claim) -> bool:
        with suppress(NotFound):
            return (await self.unit(claim.unit.id)).executor == claim.unit.executor
        return False

    async def _as_holder(self, claim: Claim, action: str, body: object) -> None:
        try:
            await self._call("POST", "units", claim.unit.id, action, body=body)
        except (Refused, NotFound) as error:
            raise LeaseLost(error.cause) from None

    async def _call(self, method: str, *path: str, body: object = None) -> Any:
        return await self._patiently(lambda: self._api.call(method, *self._project, *path, body=body))

    async def _patiently(self, request: Callable[[], Awaitable[T]]) -> T:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                answer = await promptly(request())
            except Unavailable as error:
                if time.monotonic() > deadline and not self._for_ever:
                    raise
                if not self._is_away:
                    self._is_away = True
                    say(f"{error.cause} The work goes on, and is reported when it is back.")
                await asyncio.sleep(POLL_SECONDS)
            else:
                if self._is_away:
                    self._is_away = False
                    say("DevLoop answers again.")
                return answer


async def promptly(request: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(REPLY_SECONDS):
            return await request
    except TimeoutError:
        raise Unavailable(f"DevLoop did not answer in {REPLY_SECONDS} s.", remedy="Check the server.") from None
