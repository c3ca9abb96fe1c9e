"""Reads a whole stream in bulk, while others write to it and erase from it."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from secrets import token_hex

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api
from nats.js.errors import NotFoundError

from devloop.bus import subjects
from devloop_cli.backups.file import Entry, Part, is_storable

STREAMS: dict[Part, str] = {
    "log": subjects.LOG_STREAM,
    "blobs": subjects.BLOB_STREAM,
    "memory": subjects.MEMORY_STREAM,
    "tokens": subjects.TOKEN_STREAM,
}
BATCH, BATCH_BYTES = 2000, 4 * 1024 * 1024
BATCH_SECONDS = 5
ATTEMPTS, PAUSE_SECONDS = 6, 2


async def scan(client: Client, stream: str, after: int = 0) -> AsyncGenerator[Entry, None]:
    """Every message after a sequence, in order, until there is no more. It outlasts a change of leader."""
    failures = 0
    while True:
        try:
            # Only the stream's leader knows that nothing follows: a consumer may be on a replica that lags.
            try:
                first = await client.jetstream().get_msg(stream, after + 1, ">", next=True)
            except NotFoundError:
                return
            assert first.seq
            after, failures = first.seq, 0
            yield _entry(after, first.subject or "", first.headers, first.data or b"")
            async with aclosing(_consumed(client, stream, after)) as entries:
                async for entry in entries:
                    after = entry.seq
                    yield entry
        except nats.errors.Error:
            if (failures := failures + 1) == ATTEMPTS:
                raise
            await asyncio.sleep(PAUSE_SECONDS)


async def _consumed(client: Client, stream: str, after: int) -> AsyncGenerator[Entry, None]:
    """It stops early if a delivery is lost. nats-py's `fetch` has no limit in bytes, and waits when nothing is left."""
    js, name, inbox = client.jetstream(), f"backup-{token_hex(8)}", client.new_inbox()
    config = api.ConsumerConfig(
        name=name,
        deliver_policy=api.DeliverPolicy.BY_START_SEQUENCE,
        opt_start_seq=after + 1,
        ack_policy=api.AckPolicy.NONE,
        inactive_threshold=60,
        mem_storage=True,
        num_replicas=1,
    )
    ask = json.dumps({"batch": BATCH, "max_bytes": BATCH_BYTES, "no_wait": True}).encode()
    batch: list[Msg] = []
    whole, delivered = asyncio.Event(), 0

    async def receive(message: Msg) -> None:
        # A status has no reply subject.
        if message.reply:
            batch.append(message)
        if not message.reply or len(batch) == BATCH:
            whole.set()

    await js.add_consumer(stream, config)
    subscription = await client.subscribe(inbox, cb=receive)
    try:
        while True:
            await client.publish(f"{api.DEFAULT_PREFIX}.CONSUMER.MSG.NEXT.{stream}.{name}", ask, reply=inbox)
            with suppress(TimeoutError):
                await asyncio.wait_for(whole.wait(), BATCH_SECONDS)
            arrived, batch[:] = batch[:], []
            whole.clear()
            for message in arrived:
                if (about := message.metadata).sequence.consumer != (delivered := delivered + 1):
                    return
                yield _entry(about.sequence.stream, message.subject, message.headers, message.data)
            if not arrived or not about.num_pending:
                return
    finally:
        with suppress(nats.errors.Error):
            await subscription.unsubscribe()
            await js.delete_consumer(stream, name)


def _entry(seq: int, subject: str, headers: dict[str, str] | None, body: bytes) -> Entry:
    """Without the headers that were instructions to the server, which would act on them again, or are damaged."""
    kept = dict(filter(is_storable, (headers or {}).items()))
    return Entry(seq, subject, kept, body)
