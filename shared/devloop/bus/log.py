"""The event log: one subject a project, and one function that writes to it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from datetime import UTC, datetime
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from devloop.bus import subjects
from devloop.bus.blobs import BlobStore
from devloop.bus.streams import Stream
from devloop.contracts.design import DesignChange
from devloop.contracts.events import DesignUpdated, Envelope, Event, PrdUpdated, Record, Service
from devloop.contracts.fields import ProjectKey
from devloop.contracts.revision import Revision
from devloop.project.evolve import evolve
from devloop.project.state import Project

CACHED_PROJECTS = 256

Rule = Callable[[Project], Event]


class Stored(NamedTuple):
    seq: int
    type: str
    body: bytes


class EventLog:
    def __init__(self, stream: Stream, blobs: BlobStore) -> None:
        self._stream = stream
        self._blobs = blobs
        self._projects: LRUCache[ProjectKey, Project] = LRUCache(CACHED_PROJECTS)
        self._locks: WeakValueDictionary[ProjectKey, asyncio.Lock] = WeakValueDictionary()

    async def read(self, key: ProjectKey, after: int) -> AsyncIterator[Stored]:
        async for message in self._stream.read(f"{subjects.LOG}.{key}", after):
            yield Stored(message.seq, message.headers[subjects.TYPE_HEADER], message.body)

    async def event_counts(self, cid: str = "*") -> dict[ProjectKey, int]:
        """Every project, with the number of events that it has, without folding any."""
        counts = await self._stream.counts(f"{subjects.LOG}.{cid}.*")
        return {subjects.key_of(subject): count for subject, count in counts.items()}

    async def last(self, key: ProjectKey) -> Envelope:
        return Envelope.model_validate_json(await self._stream.last(f"{subjects.LOG}.{key}"))

    async def erase(self, key: ProjectKey, before: int) -> None:
        await self._stream.erase(f"{subjects.LOG}.{key}", before)

    async def load(self, key: ProjectKey) -> Project:
        """The project as it now stands. It is shared and goes on changing: take what you need before you await."""
        async with self._lock(key):
            return await self._catch_up(key)

    async def execute(
        self, service: Service, key: ProjectKey, command_id: str, rule: Rule, blobs: Iterable[bytes] = ()
    ) -> Project:
        """Load, decide, and append unless another writer came first. A command id takes effect once, for ever.

        `blobs` are stored only if the rule accepts the command.
        """
        async with self._lock(key):
            while command_id not in (project := await self._catch_up(key)).command_ids:
                event = rule(project)
                if event.writer != service:
                    raise PermissionError(f"Only the {event.writer} writes {event.type}, not the {service}.")
                await self._blobs.put_all(key, blobs)
                envelope = Envelope(
                    id=command_id,
                    source=f"devloop/{service}",
                    subject=f"{key.cid}/{key.pid}",
                    type=event.type,
                    time=datetime.now(UTC),
                    data=event,
                )
                if seq := await self._append(project, envelope):
                    await self._fold(project, seq, envelope)
                    break
            return project

    def _lock(self, key: ProjectKey) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    async def _append(self, project: Project, envelope: Envelope) -> int | None:
        subject, body = f"{subjects.LOG}.{project.key}", envelope.model_dump_json().encode()
        return await self._stream.append(subject, body, project.seq, **{subjects.TYPE_HEADER: envelope.type})

    async def _catch_up(self, key: ProjectKey) -> Project:
        project = self._projects.get(key) or Project(key)
        async for stored in self.read(key, project.seq):
            await self._fold(project, stored.seq, Envelope.model_validate_json(stored.body))
        return project

    async def _fold(self, project: Project, seq: int, envelope: Envelope) -> None:
        revision = design = None
        if isinstance(envelope.data, PrdUpdated):
            revision = Revision.model_validate_json(await self._blobs.get(project.key, envelope.data.revision_hash))
        elif isinstance(envelope.data, DesignUpdated):
            design = DesignChange.model_validate_json(await self._blobs.get(project.key, envelope.data.change_hash))
        evolve(project, Record(seq=seq, envelope=envelope, revision=revision, design=design))
        self._projects[project.key] = project
