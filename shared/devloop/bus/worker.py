"""Durable consumers of the log, with heartbeats, delayed retries and a cap on failures.

A delivery is a wake-up: the worker asks the project what is pending. Only the delivery of the event that left the
work does it, so JetStream's pending acknowledgement is also the lease that keeps two replicas off one job.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

import nats.errors
from faststream import AckPolicy
from faststream.nats import JStream, NatsMessage, PullSub
from nats.aio.msg import Msg
from nats.js import api

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.contracts.events import Service
from devloop.project.errors import Superseded
from devloop.project.pending import LEAVE_NO_WORK
from devloop.project.state import Project

logger = logging.getLogger(__name__)

DELIVERIES = 5
LONGEST_DELAY = 30
WATCH_SECONDS = 0.5


class NotYet(Exception):
    """Has the event delivered again later."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


async def consume(
    bus: Bus, name: str, handle: Callable[[Msg], Awaitable[None]], *, ack_wait: float, slots: int = 1
) -> None:
    """Hands every event to `handle` until it returns without an error. With one slot, in order across all replicas."""
    config = api.ConsumerConfig(
        durable_name=name,
        filter_subject=f"{subjects.LOG}.*.*",
        ack_policy=api.AckPolicy.EXPLICIT,
        ack_wait=ack_wait,
        max_ack_pending=1 if slots == 1 else -1,
    )
    # FastStream would leave an existing consumer with its old settings.
    await bus.client.jetstream().add_consumer(subjects.LOG_STREAM, config)

    async def beat(message: Msg) -> None:
        while True:
            await asyncio.sleep(ack_wait / 4)
            with suppress(nats.errors.Error):
                await message.in_progress()

    async def deliver(delivery: NatsMessage) -> None:
        message = delivery.raw_message
        heartbeat = asyncio.create_task(beat(message))
        try:
            await handle(message)
        except asyncio.CancelledError:
            # Shutting down. The delay outlasts this process's other pull requests, which would swallow the job.
            with suppress(nats.errors.Error):
                await asyncio.shield(message.nak(delay=0.5))
            raise
        except NotYet as later:
            await message.nak(delay=later.seconds)
        except Exception:
            logger.exception("%s failed on %s, and will try again", name, message.subject)
            await message.nak(delay=min(0.1 * 2 ** min(message.metadata.num_delivered, 10), LONGEST_DELAY))
        else:
            await message.ack()
        finally:
            heartbeat.cancel()

    # One subscriber a slot: with `max_workers`, prefetched jobs get no heartbeat and run twice.
    for _ in range(slots):
        bus.broker.subscriber(
            config.filter_subject or "",
            durable=name,
            stream=JStream(subjects.LOG_STREAM, declare=False),
            pull_sub=PullSub(batch_size=1, timeout=2),
            ack_policy=AckPolicy.MANUAL,
            no_reply=True,
        )(deliver)


class Task(NamedTuple):
    """`give_up` turns work that keeps failing, or keeps killing its worker, into a visible failure."""

    pending: Callable[[Project], int | None]
    """The sequence of the event that left work which is not done yet."""
    do: Callable[[Project], Awaitable[None]]
    give_up: Callable[[Project, str], Awaitable[None]] | None = None


async def work(bus: Bus, service: Service, *tasks: Task, ack_wait: float, slots: int) -> None:
    async def unless_withdrawn(task: Task, project: Project) -> None:
        """A cancelled run must stop paying for its model calls."""
        seq = task.pending(project)
        job = asyncio.ensure_future(task.do(project))
        try:
            while not (await asyncio.wait([job], timeout=WATCH_SECONDS))[0]:
                if task.pending(await bus.log.load(project.key)) != seq:
                    return
            job.result()
        finally:
            job.cancel()

    async def wake(message: Msg) -> None:
        if (message.headers or {})[subjects.TYPE_HEADER] in LEAVE_NO_WORK:
            return
        project = await bus.log.load(subjects.key_of(message.subject))
        for task in (task for task in tasks if task.pending(project) == message.metadata.sequence.stream):
            with suppress(Superseded):
                if task.give_up and message.metadata.num_delivered > DELIVERIES:
                    await task.give_up(project, f"The {service} failed {DELIVERIES} times. Its log has the cause.")
                else:
                    await unless_withdrawn(task, project)

    await consume(bus, service, wake, ack_wait=ack_wait, slots=slots)
    await bus.announce(service)
