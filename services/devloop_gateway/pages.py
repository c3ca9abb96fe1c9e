"""A file of a project's sites, as a response."""

import asyncio
import mimetypes
from contextlib import suppress
from typing import Any

from cachetools import LRUCache
from litestar import Response
from litestar.response.base import ASGIResponse

from devloop.bus.blobs import BlobStore
from devloop.contracts.fields import ProjectKey
from devloop.tree.files import File, fingerprint, read_file
from devloop_gateway.routes.common import page_headers

CACHE_BYTES = 32 * 1024 * 1024
OVERHEAD_BYTES = 2048


class _Page(Response[bytes]):
    """It is encoded once, however often it is sent."""

    _encoded: ASGIResponse | None = None

    def to_asgi_response(self, *arguments: Any, **named: Any) -> ASGIResponse:
        self._encoded = self._encoded or super().to_asgi_response(*arguments, **named)
        return self._encoded


_stored: LRUCache[tuple[ProjectKey, str, File], _Page] = LRUCache(
    CACHE_BYTES, lambda page: OVERHEAD_BYTES + len(page.content)
)
"""Files that are made of blobs. Their hashes are in the key, so none can be out of date."""


async def serve(blobs: BlobStore, key: ProjectKey, path: str, file: File, known: str | None) -> Response[bytes]:
    """`known` is the version that the browser holds."""
    page = _stored.get((key, path, file)) if isinstance(file, tuple) else None
    headers = page.headers if page else page_headers(await asyncio.to_thread(fingerprint, file))
    if known == headers["etag"]:
        return Response(b"", status_code=304, headers=headers)
    if not page:
        # Markdown goes as plain text, which every browser shows and none runs.
        media_type = "text/plain" if path.endswith(".md") else mimetypes.guess_type(path)[0]
        page = _Page(await read_file(blobs, key, file), media_type=media_type, headers=headers)
        if isinstance(file, tuple):
            # It may be larger than the cache.
            with suppress(ValueError):
                _stored[key, path, file] = page
    return page
