"""Wires the gateway to the bus and to a socket."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from devloop.bus.connection import Bus
from devloop_gateway.api import create_api
from devloop_gateway.desk import Desk
from devloop_gateway.guards import loopback_only


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the process, which may run other services too."""
        yield


@asynccontextmanager
async def service(bus: Bus, listener: socket.socket) -> AsyncIterator[None]:
    desk = await Desk.open(bus)
    config = uvicorn.Config(
        loopback_only(create_api(desk)),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        desk.live.close()
        await serving
