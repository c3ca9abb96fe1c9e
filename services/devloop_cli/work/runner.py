"""Keeps the jobs busy until nothing more can be claimed."""

import asyncio
from collections.abc import Callable
from typing import BinaryIO

from devloop.contracts.context import Claim
from devloop.forges.forge import Forge
from devloop.project.errors import Problem
from devloop_cli.terminal.output import say
from devloop_cli.work.attempts import Result
from devloop_cli.work.gateway import POLL_SECONDS
from devloop_cli.work.gathering import gather
from devloop_cli.work.job import Job
from devloop_cli.work.journal import abandoned
from devloop_cli.work.pull_request import propose
from devloop_cli.work.summary import Reason, Summary, reasons_for, summarise
from devloop_cli.work.waiting import to_the_end
from devloop_cli.work.workshop import Workshop

# An agent that is signed out, or a mistyped --verify, would otherwise raise a question for every unit.
FAULTS_IN_A_ROW = 3


class Runner:
    def __init__(self, shop: Workshop, forge: Forge | None, show: Callable[[Summary], None]) -> None:
        self._shop, self._forge, self._show = shop, forge, show
        self._jobs: dict[asyncio.Task[None], Job] = {}
        self._claiming: asyncio.Task[bool] | None = None
        self._worked: list[Result] = []
        self._troubles: list[Reason] = []
        self._faults = 0

    async def run(self) -> Summary:
        """Cancel it to stop it: it gives its units back, and returns."""
        try:
            return await self._serve()
        except asyncio.CancelledError:
            reason = Reason("interrupted", "Stopped. The work so far is on the units' branches, for the next run.")
        except Problem as problem:
            reason = Reason("failed", str(problem))
        finally:
            await self._stop_jobs()
        return summarise([reason], **self._own)

    async def _serve(self) -> Summary:
        gateway, shown = self._shop.gateway, None
        while True:
            await self._work_off()
            project, queue = await gateway.project(), await gateway.queue()
            if self._troubles or not (queue.claimable or project.design_status == "designing"):
                if self._troubles or not self._shop.orders.watch:
                    return await self._take_stock()
                if self._worked or shown != (project, queue):
                    self._show(await self._take_stock())
                    self._worked, shown = [], (project, queue)
                    say("Watching for more.")
            await asyncio.sleep(POLL_SECONDS)

    async def _work_off(self) -> None:
        while True:
            while not self._troubles and len(self._jobs) < self._shop.orders.jobs and await self._take_one():
                pass
            if not self._jobs:
                return
            ended, _ = await asyncio.wait(self._jobs, timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            for task in ended:
                self._collect(task)

    async def _take_one(self) -> bool:
        if left := next(abandoned(self._shop.repository.records), None):
            self._start(*left)
            return True
        self._claiming = asyncio.create_task(self._claim())
        return await asyncio.shield(self._claiming)

    async def _claim(self) -> bool:
        if claim := await self._shop.gateway.claim():
            self._start(claim)
        return claim is not None

    def _start(self, claim: Claim, lock: BinaryIO | None = None) -> None:
        job = Job(self._shop, claim, lock)
        self._jobs[asyncio.create_task(job.run())] = job

    def _collect(self, task: asyncio.Task[None]) -> None:
        job = self._jobs.pop(task)
        self._worked += [job.result] if job.result else []
        self._faults = self._faults + 1 if job.command_is_at_fault else 0
        if self._faults == FAULTS_IN_A_ROW:
            what = "The agent itself, or the start of the verification,"
            self._trouble(f"{what} failed on {FAULTS_IN_A_ROW} units in a row. See the logs.")
        try:
            if not task.cancelled():
                task.result()
        except (Problem, OSError) as error:
            self._trouble(str(error))

    def _trouble(self, text: str) -> None:
        """It is no unit's fault, so the running jobs finish and no more begin."""
        if (reason := Reason("failed", text)) not in self._troubles:
            self._troubles.append(reason)
            if self._jobs:
                say(f"No more units are claimed. {text}")

    async def _stop_jobs(self) -> None:
        if self._claiming and not self._claiming.done():
            # The server may have granted it already.
            await asyncio.wait([self._claiming], timeout=POLL_SECONDS)
            self._claiming.cancel()
        # A job that is cancelled before its first step would not give its unit back.
        await asyncio.sleep(0)
        for task in self._jobs:
            task.cancel()
        await to_the_end(asyncio.gather(*self._jobs, return_exceptions=True))
        for task in list(self._jobs):
            self._collect(task)

    async def _take_stock(self) -> Summary:
        gateway = self._shop.gateway
        project, queue, units = await gateway.project(), await gateway.queue(), await gateway.units()
        product = await gather(self._shop, units)
        reasons, request = [*self._troubles, *reasons_for(project, queue, units, product)], None
        if self._forge and product.commit:
            holds = set(product.holds)
            held = [unit for unit in units if unit.id in holds]
            try:
                request = await propose(self._shop, self._forge, project.name, held, product.commit)
            except Problem as problem:
                reasons.insert(0, Reason("failed", f"The pull request is not up to date. {problem}"))
        outdated = [unit.id for unit in units if unit.status == "passed" and unit.flagged_by]
        return summarise(reasons, queue=queue, product=product, outdated=outdated, pull_request=request, **self._own)

    @property
    def _own(self) -> dict[str, object]:
        return {"worked": self._worked, "logs": str(self._shop.repository.home)}
