"""The event log: one subject a project, and one function that writes to it."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache
from nats.js.errors import NotFoundError

from devloop.bus import subjects
from devloop.bus.blobs import BlobStore
from devloop.bus.streams import Stream
from devloop.bus.tail import Question, Tail
from devloop.contracts.design import DesignChange
from devloop.contracts.events import (
    AgentDone,
    DesignUpdated,
    Envelope,
    Event,
    PrdUpdated,
    ProjectPurged,
    Record,
    Service,
)
from devloop.contracts.fields import ProjectKey
from devloop.contracts.prd import Requirement
from devloop.contracts.revision import read_revision
from devloop.project.errors import Problem, Superseded, Unreadable
from devloop.project.evolve import evolve
from devloop.project.state import Project
from devloop.runtime import metrics, traces

CACHED_RECORDS = 200_000
"""Events and requirements, of all the projects that are kept folded."""

Rule = Callable[[Project], Event]


class Stored(NamedTuple):
    seq: int
    type: str
    body: bytes


@dataclass
class _Folded:
    project: Project
    subject: str
    checked: int = 0
    """The tick at which we last asked for more, and there was none."""
    stretch: int = 0
    """The tail's, in which we did."""

    def weight(self) -> int:
        return min(10 + self.project.event_count + len(self.project.prd.all(Requirement)), CACHED_RECORDS // 8)


def _subject(key: ProjectKey) -> str:
    return f"{subjects.LOG}.{key}"


class EventLog:
    def __init__(self, stream: Stream, blobs: BlobStore) -> None:
        self._stream = stream
        self._blobs = blobs
        self._folded: LRUCache[ProjectKey, _Folded] = LRUCache(CACHED_RECORDS, _Folded.weight)
        self._ticks = count(1)
        self._locks: WeakValueDictionary[ProjectKey, asyncio.Lock] = WeakValueDictionary()
        self._tail: Tail | None = None

    def tail(self) -> Tail:
        """For a process that follows the live feed, and lets this hear all of it. Reads then cost less."""
        self._tail = self._tail or Tail(self._stream)
        return self._tail

    async def read(self, key: ProjectKey, after: int) -> AsyncIterator[Stored]:
        async for message in self._stream.read(_subject(key), after):
            yield Stored(message.seq, message.headers.get(subjects.TYPE_HEADER, ""), message.body)

    async def event_counts(self, cid: str = "*") -> dict[ProjectKey, int]:
        """Every project, with the number of events that it has, without folding any."""
        counts = await self._stream.counts(f"{subjects.LOG}.{cid}.*")
        return {subjects.key_of(subject): count for subject, count in counts.items()}

    async def last_seq(self) -> int:
        return (await self._stream.state()).last_seq

    async def last(self, key: ProjectKey) -> Envelope:
        return Envelope.model_validate_json(await self._stream.last(_subject(key)))

    async def erase(self, key: ProjectKey, before: int) -> None:
        await self._stream.erase(_subject(key), before)

    async def load(self, key: ProjectKey, through: int | None = None, asked: Question | None = None) -> Project:
        """The project as it now stands; or at least up to the event `through`, or to when the tail was `asked`.

        It is shared and goes on changing: take what you need before you await.
        """
        if project := self._reached(key, through):
            return project
        if self._tail and (folded := self._folded.get(key)) and self._is_quiet(folded):
            await self._tail.confirm(asked)
            if self._is_quiet(folded):
                return folded.project
        arrived = next(self._ticks)
        async with self._lock(key):
            # Readers that arrive together share one look at the log, if it was taken after they came.
            if (folded := self._folded.get(key)) and folded.checked > arrived:
                return folded.project
            # The live feed tells of an event before its writer, who held the lock, has folded it.
            return self._reached(key, through) or await self._catch_up(key)

    async def execute(
        self, service: Service, key: ProjectKey, command_id: str, rule: Rule, blobs: Iterable[bytes] = ()
    ) -> Project:
        """Load, decide, and append unless another writer came first. A command id takes effect once, for ever.

        `blobs` are stored only if the rule accepts the command.
        """
        blobs = list(blobs)
        async with self._lock(key):
            # An append proves that the state which it was decided on was current, which saves a read.
            # A refusal proves nothing, and blobs must not be stored for a project that is gone.
            folded = self._folded.get(key)
            if folded and command_id not in folded.project.command_ids and (not blobs or self._is_quiet(folded)):
                with suppress(Problem, Superseded):
                    if await self._append(service, folded.project, command_id, rule(folded.project), blobs):
                        return folded.project
            while command_id not in (project := await self._catch_up(key)).command_ids:
                if await self._append(service, project, command_id, rule(project), blobs):
                    break
            return project

    async def purge_unreadable(self, key: ProjectKey, command_id: str) -> None:
        """The one write that needs no fold, since nothing before a purge counts."""
        async with self._lock(key):
            blank = Project(key)
            while not await self._append("gateway", blank, command_id, ProjectPurged(), []):
                async for stored in self.read(key, blank.seq):
                    blank.seq = stored.seq

    def _lock(self, key: ProjectKey) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    def _reached(self, key: ProjectKey, seq: int | None) -> Project | None:
        return folded.project if seq and (folded := self._folded.get(key)) and folded.project.seq >= seq else None

    def _is_quiet(self, folded: _Folded) -> bool:
        """The live feed has shown nothing that it lacks."""
        return self._tail is not None and self._tail.is_quiet(folded.subject, folded.project.seq, folded.stretch)

    async def _append(
        self, service: Service, project: Project, command_id: str, event: Event, blobs: list[bytes]
    ) -> bool:
        if event.writer != service:
            raise PermissionError(f"Only the {event.writer} writes {event.type}, not the {service}.")
        await self._blobs.put_all(project.key, blobs)
        envelope = Envelope(
            id=command_id,
            source=f"devloop/{service}",
            subject=f"{project.key.cid}/{project.key.pid}",
            type=event.type,
            time=datetime.now(UTC),
            traceparent=traces.current(),
            data=event,
        )
        subject, body = _subject(project.key), envelope.model_dump_json().encode()
        if not (seq := await self._stream.append(subject, body, project.seq, **{subjects.TYPE_HEADER: event.type})):
            return False
        await self._fold(project, seq, envelope)
        if isinstance(event, AgentDone):
            labels: dict[str, str] = {"devloop.service": event.agent, "devloop.outcome": event.outcome}
            labels |= {"error.type": event.error.code} if event.error else {}
            metrics.RUN_DURATION.record(event.duration_ms / 1000, labels)
        return True

    async def _catch_up(self, key: ProjectKey) -> Project:
        project = folded.project if (folded := self._folded.get(key)) else Project(key)
        asked, stretch = next(self._ticks), self._tail.stretch if self._tail else 0
        try:
            async for stored in self.read(key, project.seq):
                await self._fold(project, stored.seq, stored.body)
                asked = next(self._ticks)
        except Unreadable as error:
            if (purge := await self._purge_after(key, error.seq)) is None:
                raise
            await self._fold(project, purge.seq, purge.body)
            return await self._catch_up(key)
        if folded := self._folded.get(key):
            folded.checked, folded.stretch = asked, stretch
        return project

    async def _purge_after(self, key: ProjectKey, seq: int) -> Stored | None:
        """A look at the last event spares a read of the rest: a purge has no sequel until what it voids is erased."""
        with suppress(ValueError, NotFoundError):
            if (await self.last(key)).type in ("project.purged", "project.erased"):
                return await anext((one async for one in self.read(key, seq) if one.type == "project.purged"), None)
        return None

    async def _fold(self, project: Project, seq: int, event: Envelope | bytes) -> None:
        try:
            record = await self._record(project.key, seq, event)
        except (ValueError, NotFoundError, zlib.error) as error:
            raise Unreadable(project.key.pid, seq) from error
        try:
            evolve(project, record)
        except Exception as error:
            # It may be half applied.
            if folded := self._folded.pop(project.key, None):
                folded.stretch = 0
            raise Unreadable(project.key.pid, seq) from error
        # Stored again, so that it is weighed again.
        self._folded[project.key] = self._folded.get(project.key) or _Folded(project, _subject(project.key))

    async def _record(self, key: ProjectKey, seq: int, event: Envelope | bytes) -> Record:
        envelope = event if isinstance(event, Envelope) else Envelope.model_validate_json(event)
        revision = design = None
        if isinstance(envelope.data, PrdUpdated):
            revision = read_revision(await self._blobs.get(key, envelope.data.revision_hash))
        elif isinstance(envelope.data, DesignUpdated):
            design = DesignChange.model_validate_json(await self._blobs.get(key, envelope.data.change_hash))
        return Record(seq=seq, envelope=envelope, revision=revision, design=design)
