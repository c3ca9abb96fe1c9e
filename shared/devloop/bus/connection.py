"""One process's connection to the bus."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import nats.errors
from faststream.nats import NatsBroker
from nats.aio.client import Client
from nats.aio.msg import Msg
from pydantic import BaseModel

from devloop.bus import subjects
from devloop.bus.blobs import BlobStore
from devloop.bus.log import EventLog
from devloop.bus.memory import MemoryStore
from devloop.bus.provision import provision
from devloop.bus.streams import Stream
from devloop.contracts.events import Service
from devloop.contracts.queries import Query
from devloop.project.errors import Unavailable

logger = logging.getLogger(__name__)

Q = TypeVar("Q", bound=Query)
A = TypeVar("A", bound=BaseModel)

CONNECT_SECONDS = 10
QUERY_SECONDS = 30
FAILED_HEADER = "Devloop-Failed"


@dataclass(frozen=True)
class Bus:
    broker: NatsBroker
    client: Client
    log: EventLog
    blobs: BlobStore
    memory: MemoryStore

    async def ask(self, query: Query, answer: type[A]) -> A:
        reply = await self.client.request(query.subject, query.model_dump_json().encode(), timeout=QUERY_SECONDS)
        if reply.headers and FAILED_HEADER in reply.headers:
            raise Unavailable(f"{query.subject} failed.", remedy="The log of its service has the cause. Try again.")
        return answer.model_validate_json(reply.data)

    async def answer(self, query: type[Q], handle: Callable[[Q], Awaitable[BaseModel]]) -> None:
        async def reply(message: Msg) -> None:
            try:
                answer = await handle(query.model_validate_json(message.data))
                await self.client.publish(message.reply, answer.model_dump_json().encode())
            except Exception:
                logger.exception("%s failed", query.subject)
                await self.client.publish(message.reply, headers={FAILED_HEADER: "1"})

        await self.serve(query.subject, reply)

    async def serve(self, subject: str, reply: Callable[[Msg], Coroutine[Any, Any, None]]) -> None:
        """Each request gets a task of its own, so that a slow one holds up no other."""
        running: set[asyncio.Task[None]] = set()

        async def receive(message: Msg) -> None:
            running.add(task := asyncio.create_task(reply(message)))
            task.add_done_callback(running.discard)

        await self.client.subscribe(subject, queue="devloop", cb=receive)

    async def announce(self, service: Service) -> None:
        async def pong(message: Msg) -> None:
            await self.client.publish(message.reply)

        await self.client.subscribe(f"{subjects.PING}.{service}", queue="devloop", cb=pong)

    async def stop_consuming(self) -> None:
        await asyncio.gather(*(subscriber.stop() for subscriber in self.broker.subscribers), return_exceptions=True)

    async def is_answering(self, service: Service) -> bool:
        try:
            await self.client.request(f"{subjects.PING}.{service}", timeout=2)
        except nats.errors.Error:
            return False
        return True


@asynccontextmanager
async def connect(url: str) -> AsyncIterator[Bus]:
    """Subscribers added to `broker` begin to consume with `broker.start()`."""

    async def complain(error: Exception) -> None:
        logger.info("Bus connection: %r", error)

    broker = NatsBroker(
        url.split(","),
        name="devloop",
        # When reconnects run out, a FastStream worker spins and never consumes again.
        max_reconnect_attempts=-1,
        reconnect_time_wait=1,
        # Unfinished work is delivered again, so there is nothing to wait for.
        graceful_timeout=0.01,
        error_cb=complain,
        logger=None,
    )
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            client = await broker.connect()
            js = client.jetstream()
            await provision(js)
    except (TimeoutError, OSError, nats.errors.Error) as error:
        raise Unavailable(
            f"NATS with JetStream did not answer ({type(error).__name__}).",
            remedy="Check that it runs, and the address and password in DEVLOOP_NATS_URL.",
        ) from error
    blobs = BlobStore(Stream(js, subjects.BLOB_STREAM))
    log = EventLog(Stream(js, subjects.LOG_STREAM), blobs)
    try:
        yield Bus(broker, client, log, blobs, MemoryStore(Stream(js, subjects.MEMORY_STREAM)))
    finally:
        with suppress(nats.errors.Error):
            await client.flush(1)
        with suppress(nats.errors.Error, OSError, RuntimeError):
            await client.close()
