"""Writes a backup into an empty bus, with each event at the sequence that it had."""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from itertools import groupby
from typing import get_args

import nats.errors
from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import StreamInfo

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.bus.provision import FORMAT, FORMAT_KEY
from devloop.contracts.events import Service
from devloop.project.errors import Refused, Unavailable
from devloop_cli.backups.file import PARTS, Entry, Reader
from devloop_cli.backups.mark import RESTORING
from devloop_cli.backups.scanning import STREAMS
from devloop_cli.backups.summary import Summary

AGAIN = "Run the same `devloop restore` again."
# No id starts with an underscore, so it is no project's.
FILLER = f"{subjects.LOG}._gap._gap"
WINDOW, WINDOW_BYTES = 512, 8 * 1024 * 1024
PATIENCE = 60


@asynccontextmanager
async def restored(
    bus: Bus, backup: Reader, summary: Summary, where: str, *, replace: bool = False
) -> AsyncIterator[None]:
    """It counts as finished when the block ends well. `summary` is of an earlier reading of the whole backup."""
    js = bus.client.jetstream(timeout=PATIENCE)
    log, *others = await _empty_streams(js, where, replace)
    if summary.largest > (limit := bus.client.max_payload):
        cause = f"The backup has a message of {summary.largest:,} bytes, and the bus takes {limit:,}."
        raise Refused(cause, remedy="Raise max_payload in the server's configuration.")
    await _check_no_service(bus)
    whole = {name: value for name, value in (log.config.metadata or {}).items() if name != RESTORING}
    whole[FORMAT_KEY] = str(FORMAT)
    marked = await js.update_stream(log.config.evolve(metadata=whole | {RESTORING: "true"}))
    # A new stream starts at sequence 1. The log goes last, since the mark goes with it for a moment.
    for stream in (*others, marked):
        if stream.state.last_seq or stream.state.consumer_count:
            await js.delete_stream(stream.config.name or "")
            await js.add_stream(stream.config)
    for _, entries in groupby(_with_gaps_filled(backup), lambda entry: entry.part):
        await _write(bus.client, entries)
    await js.purge_stream(subjects.LOG_STREAM, subject=FILLER)
    await _check_no_service(bus)
    for part in PARTS:
        if (await js.stream_info(STREAMS[part])).state.messages != summary.counts[part]:
            raise _disturbed()
    await _pass_over_relay(bus)
    yield
    await js.update_stream(log.config.evolve(metadata=whole))


async def _empty_streams(js: JetStreamContext, where: str, replace: bool) -> list[StreamInfo]:
    """What an unfinished restore has left counts as nothing, and with `replace` so does all else."""
    streams = {part: await js.stream_info(STREAMS[part]) for part in PARTS}
    held = [part for part, stream in streams.items() if stream.state.messages]
    if held and not replace and RESTORING not in (streams["log"].config.metadata or {}):
        raise Refused(
            f"{where} is not empty: it holds {'projects' if 'log' in held else ' and '.join(held)}.",
            remedy="Restore into a new --data-dir, or a bus with new storage. Nothing was changed.",
        )
    return list(streams.values())


async def _check_no_service(bus: Bus) -> None:
    running = [
        name for name in get_args(Service) if await (_has_gateway(bus) if name == "gateway" else bus.is_answering(name))
    ]
    if running:
        raise Refused(
            f"Services are connected to the bus: {', '.join(running)}.",
            remedy="Stop them all, leave NATS running, restore, and then start them.",
        )


async def _has_gateway(bus: Bus) -> bool:
    """A gateway refuses this request, and so shows itself."""
    try:
        await bus.client.request(f"{subjects.UNITS}._none._none.claim", timeout=2)
    except nats.errors.Error:
        return False
    return True


async def _pass_over_relay(bus: Bus) -> None:
    """Outside subscribers have heard of these events, so the relay's consumer takes them now, with nothing to do."""
    await bus.consume("indexer", "relay", ack_wait=PATIENCE / 4)
    await bus.start()
    js, left = bus.client.jetstream(), None
    try:
        async with asyncio.timeout(PATIENCE) as stalled:
            while left != 0:
                await asyncio.sleep(0.02)
                consumer = await js.consumer_info(subjects.LOG_STREAM, "indexer-relay")
                if left != (left := (consumer.num_pending or 0) + (consumer.num_ack_pending or 0)):
                    stalled.reschedule(asyncio.get_running_loop().time() + PATIENCE)
    except TimeoutError:
        raise nats.errors.TimeoutError from None
    finally:
        await bus.stop()


def _with_gaps_filled(backup: Reader) -> Iterator[Entry]:
    """A stream gives out every sequence in turn, so a gap is made by storing messages and then purging them."""
    filled, last = 0, backup.opening.last_sequence
    for entry in backup.entries():
        is_event = entry.part == "log"
        yield from _fillers(filled, entry.seq - 1 if is_event else last)
        filled = entry.seq if is_event else last
        yield entry
    yield from _fillers(filled, last)


def _fillers(after: int, through: int) -> Iterator[Entry]:
    return (Entry(seq, FILLER, {}, b"") for seq in range(after + 1, through + 1))


async def _write(client: Client, entries: Iterable[Entry]) -> None:
    """Many are on their way at once. Each must land at its own place, which shows a loss or another writer.

    nats-py's `publish_async` loses the server's refusals, so a full disk would look like silence.
    """
    answers = await client.subscribe(inbox := client.new_inbox())
    sizes: deque[int] = deque()
    unanswered = stored = 0

    async def settle(most: int, most_bytes: int) -> None:
        nonlocal unanswered, stored
        while len(sizes) > most or unanswered > most_bytes:
            answer = json.loads((await answers.next_msg(PATIENCE)).data or "{}")
            if error := answer.get("error"):
                remedy = f"Check that it has room, and all its nodes. {AGAIN}"
                raise Unavailable(f"The bus refused a write: {error.get('description')}.", remedy=remedy)
            if answer.get("seq") != (stored := stored + 1):
                raise _disturbed()
            unanswered -= sizes.popleft()

    for entry in entries:
        await client.publish(entry.subject, entry.body, reply=inbox, headers=entry.headers or None)
        sizes.append(len(entry.body))
        unanswered += len(entry.body)
        if len(sizes) > WINDOW or unanswered > WINDOW_BYTES:
            await settle(WINDOW // 2, WINDOW_BYTES // 2)
    await settle(0, 0)
    await answers.unsubscribe()


def _disturbed() -> Unavailable:
    return Unavailable("A write was lost, or something else wrote to the bus, during the restore.", remedy=AGAIN)
