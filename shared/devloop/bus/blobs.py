"""Immutable content, stored by its hash. Projects share none of it."""

import asyncio
import hashlib
import zlib
from collections.abc import Iterable

from cachetools import LRUCache
from nats.js.kv import KeyValue

from devloop.contracts.fields import Hash, ProjectKey

# Well under max_payload (1 MiB), even once the server has encoded it as base64 for a reply.
PIECE_BYTES = 512 * 1024
CACHE_BYTES = 64 * 1024 * 1024
IN_FLIGHT = 32


def digest(content: bytes) -> Hash:
    return hashlib.sha256(content).hexdigest()


class BlobStore:
    def __init__(self, bucket: KeyValue) -> None:
        self._bucket = bucket
        self._cache: LRUCache[tuple[ProjectKey, Hash], bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
        self._slots = asyncio.Semaphore(IN_FLIGHT)

    async def put(self, key: ProjectKey, content: bytes) -> Hash:
        """Nothing may name the hash before this returns, so no reader meets a blob with pieces missing."""
        name = digest(content)
        packed = zlib.compress(content, 1)
        for number, start in enumerate(range(0, len(packed), PIECE_BYTES)):
            async with self._slots:
                await self._bucket.put(f"{key}.{name}.{number}", packed[start : start + PIECE_BYTES])
        self._remember(key, name, content)
        return name

    async def put_all(self, key: ProjectKey, contents: Iterable[bytes]) -> None:
        await asyncio.gather(*(self.put(key, content) for content in contents))

    async def get(self, key: ProjectKey, name: Hash) -> bytes:
        if (content := self._cache.get((key, name))) is not None:
            return content
        unpacker = zlib.decompressobj()
        pieces: list[bytes] = []
        while not unpacker.eof:
            async with self._slots:
                entry = await self._bucket.get(f"{key}.{name}.{len(pieces)}")
            pieces.append(unpacker.decompress(entry.value or b""))
        content = b"".join(pieces)
        self._remember(key, name, content)
        return content

    async def join(self, key: ProjectKey, names: Iterable[Hash]) -> bytes:
        return b"".join([await self.get(key, name) for name in names])

    def _remember(self, key: ProjectKey, name: Hash, content: bytes) -> None:
        if len(content) <= CACHE_BYTES:
            self._cache[key, name] = content
