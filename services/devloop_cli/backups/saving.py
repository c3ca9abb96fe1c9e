"""Takes a backup of a running installation.

It holds each stream as it stood when the backup began. The log's end is noted first, and a blob is stored before the
event that names it, so no event lacks its blob. Only a purge takes anything away, and its event is in the log before
it does: so the log's tail, read last, names every project that may have been caught half erased.
"""

import math
from collections.abc import Callable
from contextlib import aclosing
from datetime import UTC, datetime
from typing import IO

from nats.aio.client import Client

from devloop.bus import subjects
from devloop.bus.provision import FORMAT
from devloop.contracts.fields import ProjectKey
from devloop_cli.backups.file import PARTS, Entry, Opening, Reader, Writer
from devloop_cli.backups.scanning import STREAMS, scan
from devloop_cli.backups.summary import PURGED, Summary


class _Purges:
    """What must be left out, as far as the log has been read."""

    def __init__(self) -> None:
        self._first: dict[ProjectKey, int] = {}
        self._purged_at: dict[ProjectKey, float] = {}
        self._standing: set[ProjectKey] = set()

    def see(self, event: Entry) -> None:
        key, kind = subjects.key_of(event.subject), event.headers.get(subjects.TYPE_HEADER)
        self._first.setdefault(key, event.seq)
        if kind == PURGED[0]:
            self._purged_at[key] = event.seq
        (self._standing.discard if kind in PURGED else self._standing.add)(key)

    def see_later(self, event: Entry) -> None:
        if event.headers.get(subjects.TYPE_HEADER) == PURGED[0]:
            self._purged_at[key := subjects.key_of(event.subject)] = math.inf
            self._standing.discard(key)

    def keeps(self, entry: Entry) -> bool:
        key = subjects.key_of(entry.subject)
        if entry.part == "log":
            return entry.seq >= self._purged_at.get(key, 0)
        return entry.part == "tokens" or key in self._standing

    @property
    def came_too_late(self) -> bool:
        """Whether something was written that is now known to be purged."""
        return any(self._first.get(key, math.inf) < seq for key, seq in self._purged_at.items())


async def save(client: Client, new_file: Callable[[], IO[bytes]], drafted: bool) -> tuple[IO[bytes], Summary]:
    """Gives the file that holds the backup. It takes a second one if a purge has to be taken out of the first."""
    js = client.jetstream()
    streams = {part: await js.stream_info(STREAMS[part]) for part in PARTS}
    opening = Opening(FORMAT, datetime.now(UTC), streams["log"].state.last_seq, drafted)
    purges, writer, summary = _Purges(), Writer(file := new_file(), opening), Summary(opening)
    for part, stream in streams.items():
        async with aclosing(scan(client, STREAMS[part])) as entries:
            async for entry in entries:
                if entry.seq > stream.state.last_seq:
                    break
                if part == "log":
                    purges.see(entry)
                if purges.keeps(entry):
                    writer.add(summary.count(entry))
    async for event in scan(client, subjects.LOG_STREAM, opening.last_sequence):
        purges.see_later(event)
    writer.seal()
    if purges.came_too_late:
        written, file = Reader(file, "The unfinished backup"), new_file()
        writer, summary = Writer(file, opening), Summary(opening)
        for entry in filter(purges.keeps, written.entries()):
            writer.add(summary.count(entry))
        writer.seal()
    return file, summary
