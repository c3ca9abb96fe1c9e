"""Writes a backup into an empty bus, with each event at the sequence that it had."""

import asyncio
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import get_args

import nats.errors
from nats.js import JetStreamContext
from nats.js.api import PubAck, StreamConfig

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.contracts.events import Service
from devloop.project.errors import Refused, Unavailable
from devloop_cli.backups.file import PARTS, Entry, Reader
from devloop_cli.backups.scanning import STREAMS
from devloop_cli.backups.summary import Summary

RESTORING = "restoring"
"""In the log stream's metadata from before the first write until after the last."""
AGAIN = "Run the same `devloop restore` again."
# No id starts with an underscore, so it is no project's.
FILLER = f"{subjects.LOG}._gap._gap"
WINDOW, WINDOW_BYTES = 512, 8 * 1024 * 1024
PATIENCE = 60


def check_whole(log: StreamConfig) -> None:
    if RESTORING in (log.metadata or {}):
        raise Refused("A restore into this installation has not finished.", remedy=f"If it was stopped: {AGAIN}")


async def restore(bus: Bus, backup: Reader, summary: Summary, where: str) -> None:
    """`summary` is of an earlier reading of the whole backup."""
    js = bus.client.jetstream(timeout=PATIENCE)
    configs = await _empty_streams(js, where)
    if summary.largest > (limit := bus.client.max_payload):
        cause = f"The backup has a message of {summary.largest:,} bytes, and the bus takes {limit:,}."
        raise Refused(cause, remedy="Raise max_payload in the server's configuration.")
    await _check_no_service(bus)
    log, *others = configs
    whole = {name: value for name, value in (log.metadata or {}).items() if name != RESTORING}
    marked = replace(log, metadata=whole | {RESTORING: "true"})
    await js.update_stream(marked)
    # New streams start at sequence 1, and have no consumers. So a webhook's is made later, and tells of nothing old.
    for config in (*others, marked):
        await js.delete_stream(config.name or "")
        await js.add_stream(config)
    for _, entries in groupby(_with_gaps_filled(backup), lambda entry: entry.part):
        await _write(js, entries)
    await js.purge_stream(subjects.LOG_STREAM, subject=FILLER)
    await _check_no_service(bus)
    for part in PARTS:
        if (await js.stream_info(STREAMS[part])).state.messages != summary.counts[part]:
            raise _disturbed()
    await js.update_stream(replace(log, metadata=whole))


async def _empty_streams(js: JetStreamContext, where: str) -> list[StreamConfig]:
    """Their settings, which an operator may have chosen. What an unfinished restore has left counts as nothing."""
    streams = {part: await js.stream_info(STREAMS[part]) for part in PARTS}
    held = [f"{stream.state.messages:,} in its {part}" for part, stream in streams.items() if stream.state.messages]
    if held and RESTORING not in (streams["log"].config.metadata or {}):
        raise Refused(
            f"{where} is not empty: of stored messages, it has {', '.join(held)}.",
            remedy="Restore into a new --data-dir, or a bus with new storage. Nothing was changed.",
        )
    return [stream.config for stream in streams.values()]


async def _check_no_service(bus: Bus) -> None:
    """One that saw half of a log would do again what the other half records."""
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


async def _write(js: JetStreamContext, entries: Iterable[Entry]) -> None:
    """Many are on their way at once. Each must land at its own place, which shows a loss or another writer."""
    sent: deque[tuple[asyncio.Future[PubAck], int, int]] = deque()
    unanswered = 0

    async def settle(most: int, most_bytes: int) -> None:
        nonlocal unanswered
        while len(sent) > most or unanswered > most_bytes:
            answer, place, size = sent[0]
            if not (answer.done() or (await asyncio.wait([answer], timeout=PATIENCE))[0]):
                raise nats.errors.TimeoutError
            if answer.result().seq != place:
                raise _disturbed()
            sent.popleft()
            unanswered -= size

    try:
        for place, entry in enumerate(entries, 1):
            answer = await js.publish_async(entry.subject, entry.body, headers=entry.headers or None)
            sent.append((answer, place, len(entry.body)))
            unanswered += len(entry.body)
            if len(sent) > WINDOW or unanswered > WINDOW_BYTES:
                await settle(WINDOW // 2, WINDOW_BYTES // 2)
        await settle(0, 0)
    finally:
        for answer, _, _ in sent:
            answer.cancel() or answer.exception()


def _disturbed() -> Unavailable:
    return Unavailable("A write was lost, or something else wrote to the bus, during the restore.", remedy=AGAIN)
