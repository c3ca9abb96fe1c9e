"""One process's connection to the bus."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

import nats.errors
from faststream import AckPolicy
from faststream.nats import NatsBroker
from faststream.nats.message import NatsMessage
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.js import api
from nats.js.errors import BadRequestError, ServerError
from pydantic import BaseModel

from devloop.bus import subjects
from devloop.bus.blobs import BlobStore
from devloop.bus.deliveries import Consumer, Duty, NotYet
from devloop.bus.log import EventLog
from devloop.bus.memory import MemoryStore
from devloop.bus.provision import provision
from devloop.bus.security import security, servers
from devloop.bus.streams import UNSENT, BusDown, Stream, cancellable
from devloop.contracts.events import Service
from devloop.contracts.queries import Query
from devloop.project.errors import Unavailable
from devloop.runtime import traces
from devloop.runtime.settings import Settings

logger = logging.getLogger(__name__)

T = TypeVar("T")
Q = TypeVar("Q", bound=Query)
A = TypeVar("A", bound=BaseModel)

CONNECT_SECONDS = 10
SETTLE_SECONDS = 60
QUERY_SECONDS = 30
HELD_EVENTS = 10_000
REQUESTS = 256
FAILED_HEADER = "Devloop-Failed"


class Bus:
    def __init__(self, broker: NatsBroker, client: Client, log: api.StreamConfig, closed: asyncio.Event) -> None:
        self._broker = broker
        self._consumers: list[Consumer] = []
        self._served: list[Subscription] = []
        self._under_way: set[asyncio.Task[Any] | None] = set()
        self.client = client
        self.closed = closed
        """Set if the server ends the connection for good, as it does when a password is withdrawn."""
        self.working = False
        """From `start` until `stop`."""
        self.marks = log.metadata or {}
        """What was noted on the log stream when we connected."""
        self.stream: Callable[[str], Stream] = partial(Stream, client, replicas=log.num_replicas or 1, outages={})
        self.blobs = BlobStore(self.stream(subjects.BLOB_STREAM))
        self.log = EventLog(self.stream(subjects.LOG_STREAM), self.blobs)
        self.memory = MemoryStore(self.stream(subjects.MEMORY_STREAM))
        self.attempts = self.stream(subjects.ATTEMPT_STREAM)
        self.suspects = asyncio.Lock()

    async def ask(self, query: Query, answer: type[A]) -> A:
        headers = {"traceparent": parent} if (parent := traces.current()) else None
        body = query.model_dump_json().encode()
        try:
            reply = await cancellable(self.client.request(query.subject, body, QUERY_SECONDS, headers=headers))
        except nats.errors.Error:
            raise
        except UNSENT as error:
            raise BusDown("The bus is not reached.") from error
        if reply.headers and FAILED_HEADER in reply.headers:
            raise Unavailable(f"{query.subject} failed.", remedy="The log of its service has the cause. Try again.")
        return answer.model_validate_json(reply.data)

    async def answer(self, query: type[Q], handle: Callable[[Q], Awaitable[BaseModel]]) -> None:
        async def reply(message: Msg) -> None:
            try:
                with traces.span(query.subject, parent=(message.headers or {}).get("traceparent"), kind="SERVER"):
                    answer = await handle(query.model_validate_json(message.data))
                await self.client.publish(message.reply, answer.model_dump_json().encode())
            except Exception:
                logger.exception("%s failed", query.subject)
                await self.client.publish(message.reply, headers={FAILED_HEADER: "1"})

        await self.serve(query.subject, reply)

    async def serve(self, subject: str, reply: Callable[[Msg], Coroutine[Any, Any, None]]) -> None:
        """Each request gets a task of its own, so that a slow one holds up no other."""
        room = asyncio.Semaphore(REQUESTS)

        async def receive(message: Msg) -> None:
            await room.acquire()
            self._under_way.add(task := asyncio.create_task(reply(message)))
            task.add_done_callback(self._under_way.discard)
            task.add_done_callback(lambda _: room.release())

        self._served.append(await self.client.subscribe(subject, queue="devloop", cb=receive))

    async def work(self, service: Service, *duties: Duty, ack_wait: float) -> None:
        async def pong(message: Msg) -> None:
            await self.client.publish(message.reply)

        await self.consume(service, "work", *duties, ack_wait=ack_wait)
        await self.serve(f"{subjects.PING}.{service}", pong)

    async def consume(
        self, service: Service, name: str, *duties: Duty, ack_wait: float, in_order: bool = False
    ) -> None:
        """From `start` on, hands every event to the duties until none of them raises. Replicas share the events."""
        durable, subject = f"{service}-{name}", f"{subjects.DELIVER}.{service}.{name}"
        config = api.ConsumerConfig(
            durable_name=durable,
            deliver_subject=subject,
            deliver_group=service,
            ack_policy=api.AckPolicy.EXPLICIT,
            ack_wait=ack_wait,
            max_ack_pending=1 if in_order else HELD_EVENTS,
        )
        # FastStream would leave an existing consumer with its old settings.
        await _settled(partial(self.client.jetstream().add_consumer, subjects.LOG_STREAM, config))
        self._consumers.append(consumer := Consumer(durable, duties, ack_wait))
        self._broker.subscriber(
            subject, queue=service, parser=_wrap, decoder=_unwrap, ack_policy=AckPolicy.MANUAL, no_reply=True
        )(consumer.receive)

    async def consuming_since(self, service: Service, name: str) -> datetime:
        """Asked apart: after a restart, the answer to creating a consumer gives the time of the restart."""
        js = self.client.jetstream()
        info: api.ConsumerInfo = await _settled(partial(js.consumer_info, subjects.LOG_STREAM, f"{service}-{name}"))
        return info.created

    async def is_answering(self, service: Service) -> bool:
        try:
            await self.client.request(f"{subjects.PING}.{service}", timeout=2)
        except UNSENT:
            return False
        return True

    async def start(self) -> None:
        self.working = True
        await self._broker.start()

    @property
    def has_work_under_way(self) -> bool:
        return bool(self._under_way)

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Around work that a shutdown lets finish. None begins once one has."""
        if not self.working:
            raise NotYet(0)
        self._under_way.add(task := asyncio.current_task())
        try:
            yield
        finally:
            self._under_way.discard(task)

    async def stop(self, grace: float = 0) -> None:
        """Takes nothing new, lets what is under way finish for `grace` seconds, and hands back the rest."""
        self.working = False
        leaving = (*(one.stop() for one in self._broker.subscribers), *(one.unsubscribe() for one in self._served))
        await asyncio.gather(*leaving, return_exceptions=True)
        if grace and (tasks := list(filter(None, self._under_way))):
            await asyncio.wait(tasks, timeout=grace)
        await asyncio.gather(*(consumer.close() for consumer in self._consumers))


@asynccontextmanager
async def connect(url: str, settings: Settings | None = None, name: str = "admin") -> AsyncIterator[Bus]:
    """`settings` has the credentials and TLS files, if `url` does not say all."""
    settings = settings or Settings.model_construct()
    closed, complaint = asyncio.Event(), "no answer"

    async def complain(error: Exception) -> None:
        nonlocal complaint
        logger.log(logging.ERROR if "permissions" in str(error) else logging.INFO, "Bus connection: %r", error)
        complaint = str(error) or type(error).__name__

    async def note_closed() -> None:
        closed.set()

    broker = NatsBroker(
        servers(url),
        name=f"devloop-{name}",
        security=security(url, settings),
        inbox_prefix=f"_INBOX.{name}",
        # When reconnects run out, a worker never consumes again.
        max_reconnect_attempts=-1,
        reconnect_time_wait=1,
        ping_interval=5,
        graceful_timeout=0.01,
        error_cb=complain,
        closed_cb=note_closed,
        logger=None,
        apply_types=False,
    )
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            client = await cancellable(broker.connect())
    except (TimeoutError, OSError, nats.errors.Error) as error:
        remedy = "Check that it runs, and DEVLOOP_NATS_URL and the other DEVLOOP_NATS_* settings."
        raise Unavailable(f"NATS with JetStream did not answer ({complaint}).", remedy=remedy) from error
    try:
        log = await _settled(partial(provision, client.jetstream(), settings.nats_replicas))
        yield Bus(broker, client, log, closed)
    finally:
        with suppress(*UNSENT):
            # A flush can overtake what is still buffered, so only the second proves that it has arrived.
            await client.flush(1)
            await client.flush(1)
        with suppress(*UNSENT):
            await client.close()


async def _wrap(message: Msg) -> NatsMessage:
    """FastStream's own parser would mark a pushed delivery as acknowledged."""
    return NatsMessage(message, b"", message_id="-", correlation_id="-")


async def _unwrap(message: Any) -> Any:
    return message.raw_message


async def _settled(call: Callable[[], Awaitable[T]]) -> T:
    """A cluster that is forming, or electing a leader, refuses for a while."""
    deadline = asyncio.get_running_loop().time() + SETTLE_SECONDS
    while True:
        try:
            return await cancellable(call())
        except UNSENT as error:
            # 10005: too few of the cluster's nodes are up for the replicas.
            hopeless = isinstance(error, BadRequestError | ServerError) and error.err_code != 10005
            if hopeless or asyncio.get_running_loop().time() > deadline:
                remedy = "Check that JetStream is on and has room, and DEVLOOP_NATS_REPLICAS against its nodes."
                raise Unavailable(f"NATS did not take DevLoop's streams ({error}).", remedy=remedy) from error
            logger.warning("Waiting for NATS: %s", error)
        await asyncio.sleep(1)
