"""A unit's attempts, for as long as its lease holds."""

import asyncio
from contextlib import AsyncExitStack
from typing import BinaryIO

from devloop.contracts.context import Claim
from devloop_cli.terminal.output import say
from devloop_cli.work.attempts import Attempts, Result
from devloop_cli.work.gateway import LeaseLost
from devloop_cli.work.journal import Journal
from devloop_cli.work.repository import name_of
from devloop_cli.work.waiting import locked, to_the_end
from devloop_cli.work.workshop import Workshop
from devloop_cli.work.worktree import worktree


class Job:
    def __init__(self, shop: Workshop, claim: Claim, lock: BinaryIO | None = None) -> None:
        """With the journal's `lock`, the claim is one that an earlier runner left."""
        self._shop, self._claim, self._lock = shop, claim, lock
        self._name = name_of(claim.unit.id)
        self._journal = Journal(shop.repository.records, self._name)
        self._attempts: Attempts | None = None
        self.result: Result | None = None

    @property
    def command_is_at_fault(self) -> bool:
        last = self._attempts and self._attempts.standing.last
        return bool(self.result and self.result.status == "exhausted" and last and last.of_command)

    async def run(self) -> None:
        """However it ends, the agent is gone, its work is on the branch, and the unit is reported or given back."""
        say(f"{self._name} {'taken up again' if self._lock else 'claimed'}: {self._claim.unit.title}")
        async with AsyncExitStack() as stack:
            lost = None
            try:
                result = await self._while_held(asyncio.create_task(self._work(stack)))
                # Last, so that no crash leaves a passed unit outside the product. The next run repeats a lost report.
                await self._shop.gateway.report(self._claim, result.status, result.detail, result.evidence)
                self.result = result
                if result.status == "passed":
                    self._journal.forget_standing()
                else:
                    self._journal.forget_attempts()
            except LeaseLost as error:
                lost = error
            finally:
                await to_the_end(self._settle(lost))

    async def _while_held(self, work: asyncio.Task[Result]) -> Result:
        holding = asyncio.create_task(self._shop.gateway.hold(self._claim))
        try:
            await asyncio.wait([work, holding], return_when=asyncio.FIRST_COMPLETED)
            return await (work if work.done() else holding)
        finally:
            work.cancel()
            holding.cancel()
            await to_the_end(asyncio.gather(work, holding, return_exceptions=True))

    async def _work(self, stack: AsyncExitStack) -> Result:
        is_resumed = self._lock is not None
        self._lock = self._lock or await stack.enter_async_context(locked(self._journal.lock))
        stack.callback(self._lock.close)
        self._journal.keep(self._claim)
        self._attempts = Attempts(self._shop, self._claim, self._journal)
        async with worktree(self._shop.repository, self._name, afresh=self._attempts.is_first) as tree:
            if is_resumed:
                await self._shop.gateway.renew(self._claim)
            return await self._attempts.run(tree)

    async def _settle(self, lost: LeaseLost | None) -> None:
        unit, is_over = self._claim.unit, True
        if lost:
            self.result = Result(id=unit.id, title=unit.title, status="lost", detail=str(lost))
        elif self.result is None:
            is_over = await self._shop.gateway.give_back(self._claim)
            detail = "" if is_over else "DevLoop did not take it. The next run here takes it up again."
            self.result = Result(id=unit.id, title=unit.title, status="given_back", detail=detail)
        if is_over and self._lock:
            self._journal.forget_claim()
        detail = self.result.detail.partition("\n")[0]
        say(f"{self._name} {self.result.status.replace('_', ' ')}{'. ' * bool(detail)}{detail}")
