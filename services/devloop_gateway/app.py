"""Wires the gateway to the bus and to a socket."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from math import ceil

import uvicorn
from litestar.types import ASGIApp

from devloop.bus.connection import Bus
from devloop.bus.tokens import TokenStore
from devloop_gateway.admission import Admission
from devloop_gateway.api import create_api
from devloop_gateway.capacity import Capacity
from devloop_gateway.connections import connection_class
from devloop_gateway.desk import Desk
from devloop_gateway.gate import Gate
from devloop_gateway.queue.requests import serve_queue
from devloop_gateway.revocation import OpenRequests
from devloop_gateway.tracing import traced


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the process, which may run other services too."""
        yield


@asynccontextmanager
async def service(
    bus: Bus, listener: socket.socket, require_tokens: bool, middleware: Callable[[ASGIApp], ASGIApp] | None = None
) -> AsyncIterator[None]:
    desk, tokens = await Desk.open(bus), TokenStore(bus)
    await serve_queue(desk)
    open_requests = OpenRequests(tokens)
    capacity = Capacity().within_open_files()
    api = create_api(desk, tokens, open_requests)
    app = traced(Gate(api, open_requests, require_tokens, Admission(capacity), bus.log.tail()))
    config = uvicorn.Config(
        middleware(app) if middleware else app,
        http=connection_class(capacity, listener),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        # Patience ends an idle connection first. uvicorn's 5 s is also many clients', whose next request would race it.
        timeout_keep_alive=ceil(2 * capacity.gateway_patience),
        timeout_graceful_shutdown=2,
    )
    server = _Server(config)
    async with open_requests.watching():
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            desk.live.close()
            await serving
