"""The MCP route. The SDK takes a second to import, so the first request loads it, in a thread."""

import asyncio
from typing import TYPE_CHECKING, Any

from litestar import Litestar, Request, asgi
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.handlers import ASGIRouteHandler
from litestar.types import Receive, ReceiveMessage, Scope, Send

if TYPE_CHECKING:
    from devloop_gateway.mcp_endpoint import Endpoint


def route(most_bytes: int) -> ASGIRouteHandler:
    endpoint: Endpoint | None = None
    loading = asyncio.Lock()

    def load(app: Litestar) -> "Endpoint":
        from devloop_gateway.mcp_endpoint import Endpoint

        return Endpoint(app, most_bytes)

    @asgi("/mcp", opt={"operation": "mcp"}, copy_scope=True)
    async def mcp(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal endpoint
        request: Request[Any, Any, Any] = Request(scope)
        receive = await _read_ahead(receive, most_bytes)
        async with loading:
            endpoint = endpoint or await asyncio.to_thread(load, request.app)
        await endpoint.serve(request.query_params.get("project"), scope, receive, send)

    return mcp


async def _read_ahead(receive: Receive, most_bytes: int) -> Receive:
    """The SDK's own refusal of a large body does not name the limit."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message["body"]
        if len(body) > most_bytes:
            raise RequestEntityTooLarge
        if not message["more_body"]:
            message["body"] = bytes(body)
            break
    unread: list[ReceiveMessage] = [message]

    async def again() -> ReceiveMessage:
        return unread.pop() if unread else await receive()

    return again
