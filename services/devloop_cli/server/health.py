"""The two probes of a container's health check, for services that have no HTTP of their own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from devloop.bus.connection import Bus
from devloop_cli.server.listening import Address, listen


@asynccontextmanager
async def probes(bus: Bus, host: str, port: int) -> AsyncIterator[None]:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, asyncio.LimitOverrunError):
            async with asyncio.timeout(5):
                request = await reader.readuntil(b"\r\n\r\n")
            if request.startswith(b"GET /readyz "):
                status = "200 OK" if bus.client.is_connected and bus.working else "503 Service Unavailable"
            else:
                status = "200 OK" if request.startswith(b"GET /healthz ") else "404 Not Found"
            writer.write(f"HTTP/1.1 {status}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n".encode())

    with (
        listen(Address(host, port, require_tokens=False)) as listener,
        closing(await asyncio.start_server(answer, sock=listener.socket.dup())),
    ):
        yield
