"""Immutable content, stored by its hash. Projects share none of it."""

import asyncio
import hashlib
import zlib
from collections.abc import Iterable

from cachetools import LRUCache

from devloop.bus import subjects
from devloop.bus.streams import Stream
from devloop.contracts.events import Request
from devloop.contracts.fields import Hash, ProjectKey

# Well under max_payload (1 MiB), even once the server has encoded it as base64 for a reply.
PIECE_BYTES = 512 * 1024
CACHE_BYTES = 64 * 1024 * 1024
IN_FLIGHT = 32


def digest(content: bytes) -> Hash:
    return hashlib.sha256(content).hexdigest()


def _subject(key: ProjectKey, name: Hash, piece: int) -> str:
    return f"{subjects.BLOBS}.{key}.{name}.{piece}"


class BlobStore:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._cache: LRUCache[tuple[ProjectKey, Hash], bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
        self._slots = asyncio.Semaphore(IN_FLIGHT)

    async def put(self, key: ProjectKey, content: bytes) -> Hash:
        """Nothing may name the hash before this returns, so no reader meets a blob with pieces missing."""
        name = digest(content)
        packed = zlib.compress(content, 1)
        for number, start in enumerate(range(0, len(packed), PIECE_BYTES)):
            async with self._slots:
                await self._stream.append(_subject(key, name, number), packed[start : start + PIECE_BYTES], 0)
        self._remember(key, name, content)
        return name

    async def put_all(self, key: ProjectKey, contents: Iterable[bytes]) -> None:
        puts = [self.put(key, content) for content in contents]
        # Most commands have one, which needs no task.
        await (puts[0] if len(puts) == 1 else asyncio.gather(*puts))

    async def get(self, key: ProjectKey, name: Hash) -> bytes:
        try:
            return self._cache[key, name]
        except KeyError:
            pass
        unpacker = zlib.decompressobj()
        pieces: list[bytes] = []
        while not unpacker.eof:
            async with self._slots:
                piece = await self._stream.last(_subject(key, name, len(pieces)))
            pieces.append(unpacker.decompress(piece))
        content = b"".join(pieces)
        self._remember(key, name, content)
        return content

    async def text_of(self, key: ProjectKey, request: Request) -> str:
        return (await self.get(key, request.text_hash)).decode() if request.text is None else request.text

    async def join(self, key: ProjectKey, names: Iterable[Hash]) -> bytes:
        return b"".join([await self.get(key, name) for name in names])

    async def erase(self, key: ProjectKey) -> None:
        # A writer that has not yet heard of the purge may still be storing.
        while await self._stream.erase(f"{subjects.BLOBS}.{key}.>"):
            pass
        for cached in [cached for cached in self._cache if cached[0] == key]:
            del self._cache[cached]

    def _remember(self, key: ProjectKey, name: Hash, content: bytes) -> None:
        if len(content) <= CACHE_BYTES:
            self._cache[key, name] = content
