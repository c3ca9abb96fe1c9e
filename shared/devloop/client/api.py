"""Requests to a gateway. A refusal comes back as the error that the gateway raised."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import httpx2

from devloop.client import wire
from devloop.client.local_transport import LocalTransport
from devloop.client.settings import API_ROOT, ClientSettings, LocalSettings
from devloop.client.wire import given
from devloop.contracts import limits
from devloop.project.errors import Problem

ROOT = API_ROOT
# A call that waits for a run takes as long as the model does.
TIMEOUT = httpx2.Timeout(10, read=None)


class Api:
    def __init__(self, http: httpx2.AsyncClient) -> None:
        self._http = http

    async def send(
        self, method: str, *path: str, body: object = None, form: Mapping[str, Any] | None = None, **query: Any
    ) -> httpx2.Response:
        """Each part of `path` is one segment, whatever it holds. `form` is multipart: name → (filename, content)."""
        with self._reaching():
            response = await self._http.request(
                method, wire.api_path(path), json=body, files=form, params=given(**query)
            )
        if not response.is_success:
            raise _problem(response)
        return response

    @asynccontextmanager
    async def events(self, *path: str, **query: Any) -> AsyncIterator[httpx2.EventSource]:
        """Server-sent events, until either side closes the stream."""
        with self._reaching():
            async with self._http.sse(wire.api_path(path), params=given(**query), max_event_size=None) as source:
                if not source.response.is_success:
                    await source.response.aread()
                    raise _problem(source.response)
                yield source

    async def call(self, method: str, *path: str, body: object = None, **query: Any) -> Any:
        """The answer's JSON, or None for a 204."""
        response = await self.send(method, *path, body=body, **query)
        return wire.json_of(response.status_code, response.content)

    async def items(self, *path: str, **query: Any) -> list[Any]:
        """Every page of a list."""
        found, after = [], None
        while True:
            page = await self.call("GET", *path, limit=limits.PAGE_SIZE, after=after, **query)
            found += page["items"]
            if (after := page["next"]) is None:
                return found

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx2.TransportError as error:
            raise wire.unreached(str(self._http.base_url), error) from None


@asynccontextmanager
async def connect(settings: ClientSettings) -> AsyncIterator[Api]:
    base, proxied = settings.url.rstrip("/").removesuffix(ROOT), wire.is_remote(settings.url)
    transport = LocalTransport(settings) if isinstance(settings, LocalSettings) else None
    async with httpx2.AsyncClient(
        base_url=base, headers=wire.headers_of(settings), timeout=TIMEOUT, trust_env=proxied, transport=transport
    ) as http:
        yield Api(http)


def _problem(response: httpx2.Response) -> Problem:
    return wire.refusal(response.status_code, response.headers.get("content-type", ""), response.content)
