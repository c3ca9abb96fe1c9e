"""Sends each request to the port that a repository's server has now, so a client may outlive the server."""

import asyncio

import httpx2

from devloop.client.settings import ClientSettings
from devloop.client.wire import server_lost


class LocalTransport(httpx2.AsyncHTTPTransport):
    def __init__(self, settings: ClientSettings) -> None:
        super().__init__(trust_env=False)
        self._settings = settings

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            try:
                return await self._send(request)
            except httpx2.ConnectError:
                # The server stopped a moment ago. Nothing was sent, so to send it again is safe.
                return await self._send(request)
        except httpx2.TransportError as error:
            raise server_lost(error) from None

    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        server = httpx2.URL(await asyncio.to_thread(self._settings.address))
        request.url = request.url.copy_with(host=server.host, port=server.port)
        request.headers["Host"] = server.netloc.decode()
        return await super().handle_async_request(request)
