"""MCP over streamable HTTP. Its tools call this same application, in the process, as the request's caller."""

from contextvars import ContextVar
from typing import Any

import httpx2
from litestar.types import Receive, Scope, Send
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from devloop.client.api import Api
from devloop.mcp_tools.server import Tools, create_server

# The gate has checked Host and Origin, by rules that know whether tokens are required.
_GATED = TransportSecuritySettings(enable_dns_rebinding_protection=False)
_PROJECT: ContextVar[str | None] = ContextVar("project")


class Endpoint:
    def __init__(self, app: Any, most_bytes: int) -> None:
        http = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://gateway", trust_env=False)
        server = create_server(Tools(Api(http), _PROJECT.get))
        server.streamable_http_app()
        self._server, self._most_bytes = server.session_manager.app, most_bytes

    async def serve(self, project: str | None, scope: Scope, receive: Receive, send: Send) -> None:
        # With a manager of its own, a request's tools run inside it: they see its caller, and end with its token.
        manager = StreamableHTTPSessionManager(
            self._server,
            stateless=True,
            json_response=True,
            security_settings=_GATED,
            max_request_body_size=self._most_bytes,
        )
        _PROJECT.set(project)
        async with manager.run():
            await manager.handle_request(scope, receive, send)  # type: ignore[arg-type]
