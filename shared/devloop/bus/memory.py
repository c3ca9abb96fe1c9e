"""Company memory: a log of its own, with a subject for each convention and each project that stated it."""

from devloop.bus import subjects
from devloop.bus.streams import State, Stream
from devloop.contracts.fields import ProjectKey
from devloop.contracts.memory import Memory


class MemoryStore:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    async def record(self, key: ProjectKey, memory: Memory) -> None:
        await self._stream.append(f"{subjects.MEMORY}.{key}.{memory.id}", memory.model_dump_json().encode(), 0)

    async def all(self, cid: str) -> list[Memory]:
        """Newest first."""
        merged: dict[str, Memory] = {}
        async for message in self._stream.read(f"{subjects.MEMORY}.{cid}.*.*"):
            memory = Memory.model_validate_json(message.body)
            if earlier := merged.pop(memory.id, None):
                memory = memory.model_copy(update={"projects": earlier.projects + memory.projects})
            merged[memory.id] = memory
        return list(reversed(merged.values()))

    async def state(self) -> State:
        """It differs after any change."""
        return await self._stream.state()

    async def forget(self, cid: str, memory_id: str) -> bool:
        return bool(await self._stream.erase(f"{subjects.MEMORY}.{cid}.*.{memory_id}"))

    async def erase(self, key: ProjectKey) -> None:
        """What other projects stated too is kept."""
        await self._stream.erase(f"{subjects.MEMORY}.{key}.*")
