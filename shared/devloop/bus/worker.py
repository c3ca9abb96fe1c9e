"""A service's jobs: fair between companies, and given up visibly if they keep failing.

A delivery is a wake-up: the worker asks the project what is pending. Only the delivery of the event that left the
work does it, so two replicas are never on one job.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, nullcontext, suppress
from typing import NamedTuple

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.bus.deliveries import OUTAGE_DELAY, Delivery, Duty, Failed, NotYet
from devloop.bus.streams import BusDown
from devloop.bus.turns import Turns
from devloop.contracts.events import Envelope, Service
from devloop.project.errors import Superseded
from devloop.project.pending import LEAVE_NO_WORK, job_begun_by
from devloop.project.state import Project
from devloop.runtime import metrics, traces

logger = logging.getLogger(__name__)

ATTEMPTS = 5
SUSPECT_AFTER = 2
LOADS = 16
WATCH_SECONDS = 0.5
# After this long without a slot, a job is offered to the other replicas.
HOLD_SECONDS = 30


class Task(NamedTuple):
    """`give_up` turns work that keeps failing, or keeps killing its worker, into a visible failure."""

    pending: Callable[[Project], int | None]
    """The sequence of the event that left work which is not done yet."""
    do: Callable[[Project], Awaitable[None]]
    give_up: Callable[[Project, str], Awaitable[None]] | None = None


def jobs(bus: Bus, service: Service, *tasks: Task, slots: int) -> Duty:
    return Duty(lambda kind: kind not in LEAVE_NO_WORK, _Worker(bus, service, tasks, slots).wake)


class _Worker:
    def __init__(self, bus: Bus, service: Service, tasks: tuple[Task, ...], slots: int) -> None:
        self._bus, self._service, self._tasks = bus, service, tasks
        self._loads, self._slots = Turns(LOADS), Turns(slots)
        self._labels = {"devloop.service": service}

    async def wake(self, delivery: Delivery) -> None:
        for task in await self._left_by(delivery):
            async with AsyncExitStack() as stack:
                began = time.monotonic()
                try:
                    async with asyncio.timeout(HOLD_SECONDS):
                        await stack.enter_async_context(self._slots.slot(delivery.key.cid, delivery.seq))
                except TimeoutError:
                    raise NotYet(0) from None
                finally:
                    metrics.JOB_WAIT.record(time.monotonic() - began, self._labels)
                with suppress(Superseded), self._bus.under_way():
                    await self._attempt(task, delivery)

    async def _left_by(self, delivery: Delivery) -> list[Task]:
        async with self._loads.slot(delivery.key.cid, delivery.seq):
            project = await self._bus.log.load(delivery.key, through=delivery.seq)
        if project.seq < delivery.seq:
            # A cluster's new leader can be a moment behind the consumer. An erased event never arrives.
            if await self._bus.log.last_seq() < delivery.seq:
                raise NotYet(1)
            project = await self._bus.log.load(delivery.key)
        return [task for task in self._tasks if task.pending(project) == delivery.seq]

    async def _attempt(self, task: Task, delivery: Delivery) -> None:
        """A later attempt is marked before it begins, so that one which kills the process counts too."""
        if delivery.number == 1 or not task.give_up:
            return await self._run(task, delivery)
        marks, subject = self._bus.attempts, f"{subjects.ATTEMPTS}.{self._service}.{delivery.seq}"
        failed = 1 + (await marks.counts(subject)).get(subject, 0)
        if failed >= ATTEMPTS:
            if task.pending(project := await self._bus.log.load(delivery.key)) == delivery.seq:
                await task.give_up(project, f"The {self._service} failed {ATTEMPTS} times. Its log has the cause.")
            return None
        # Suspects run one at a time, or a job that kills the process would take its neighbours' attempts with it.
        async with self._bus.suspects if failed >= SUSPECT_AFTER else nullcontext():
            mark = await marks.append(subject, b"", None)
            try:
                return await self._run(task, delivery)
            except asyncio.CancelledError:
                with suppress(BusDown):
                    await marks.delete(mark or 0)
                raise
            except (BusDown, NotYet):
                await self._unmark(mark or 0)
                raise

    async def _unmark(self, mark: int) -> None:
        """It outlasts the outage that ended the attempt, or a few outages would fail a sound job."""
        while True:
            with suppress(BusDown):
                return await self._bus.attempts.delete(mark)
            await asyncio.sleep(OUTAGE_DELAY)

    async def _run(self, task: Task, delivery: Delivery) -> None:
        project = await self._bus.log.load(delivery.key)
        if task.pending(project) != delivery.seq:
            return
        job = job_begun_by(project, delivery.seq)
        # A queued run is woken by the end of the one before it, and belongs to its own request's trace.
        parent = (job or Envelope.model_validate_json(delivery.body)).traceparent
        about = {"devloop.company": delivery.key.cid, "devloop.project": delivery.key.pid}
        about |= {"devloop.call_id": job.call_id} if job else {}
        name = f"{self._service} {job.phase if job else delivery.type}"
        with traces.timed(name, metrics.JOB_DURATION, self._labels, about, parent=parent, kind="CONSUMER"):
            logger.info("%s: event %d of %s", name, delivery.seq, delivery.key)
            try:
                await self._unless_withdrawn(task, project, delivery.seq)
            except (BusDown, NotYet):
                raise
            except Exception as error:
                # Here, and not in the consumer, so that the line has the trace's id.
                logger.exception("%s failed on event %d of %s", name, delivery.seq, delivery.key)
                raise Failed(type(error).__name__) from error

    async def _unless_withdrawn(self, task: Task, project: Project, seq: int) -> None:
        """A cancelled run must stop paying for its model calls."""
        job = asyncio.ensure_future(task.do(project))
        try:
            while not (await asyncio.wait([job], timeout=WATCH_SECONDS))[0]:
                with suppress(BusDown):
                    if task.pending(await self._bus.log.load(project.key)) != seq:
                        return
            with suppress(Superseded):
                job.result()
        finally:
            job.cancel()
