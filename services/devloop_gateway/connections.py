"""What uvicorn leaves unbounded: a request's head, a slow sender, a client that stops reading, idle connections."""

import asyncio
import socket
from contextlib import suppress
from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from devloop_gateway import problems
from devloop_gateway.capacity import Capacity
from devloop_gateway.problems import ProblemDetails

HEAD_BYTES = 64 * 1024
PIECE_BYTES = 64 * 1024
"""A body moves if this much of it goes by within the gateway's patience."""
MOST_IDLE = 2048
MOST_PIPELINED = 32
LOOKS = 4
PARTING_SECONDS = 1

_LONG_HEAD = problems.stated(
    431, f"The request's address and headers are past the limit of {HEAD_BYTES // 1024} KB.", "Send less in them."
)
_NOT_HTTP = problems.stated(400, "The request is not valid HTTP.", "Percent-encode the address, and check the headers.")
_NO_ROOM = problems.stated(503, "The gateway has no room for a connection.", "Try again after Retry-After.")


def connection_class(capacity: Capacity, listener: socket.socket) -> type[HttpToolsProtocol]:
    # Or the kernel would take megabytes for each client that does not read, and hide the progress of a slow one.
    with suppress(AttributeError, OSError):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 2 * PIECE_BYTES)

    class Connection(_Connection):
        most, patience, idle = capacity.connections, capacity.gateway_patience, {}

    return Connection


class _Connection(HttpToolsProtocol):
    most: int
    patience: float
    idle: dict["_Connection", None]
    """Those with no request under way, oldest first."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._app, self.app = self.app, self._serve
        self._serving: set[asyncio.Task[Any]] = set()
        self._head_bytes = self._body_bytes = self._stalled = 0
        self._lost = False
        self._answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(self.patience / LOOKS, self._look)
        if self.idle and (len(self.connections) > self.most or len(self.idle) >= MOST_IDLE):
            next(iter(self.idle))._drop()
        elif len(self.connections) > self.most:
            self._refuse(_NO_ROOM)
        self.idle[self] = None

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._lost = True
        self.idle.pop(self, None)
        self._timer.cancel()
        if self._answering and not self._answering.response_complete:
            # uvicorn tells only the last of several pipelined requests.
            self._answering.disconnected = True
            self._answering.message_event.set()
        if self._serving:
            # A write may finish, but a wait for a run must not keep its place for nobody.
            self.loop.call_later(self.patience, self._give_up)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > HEAD_BYTES:
            self._refuse(_LONG_HEAD)

    def on_headers_complete(self) -> None:
        # The count so far takes in whatever came in one piece with the head.
        if (
            self._head_bytes > HEAD_BYTES
            and len(self.url) + sum(len(b"".join(one)) for one in self.headers) > HEAD_BYTES
        ):
            self._refuse(_LONG_HEAD)
        elif len(self.pipeline) >= MOST_PIPELINED:
            self._drop()
        if self.transport.is_closing():
            raise ConnectionAbortedError  # Nothing else stops the parser.
        self._head_bytes = self._body_bytes = 0
        self.idle.pop(self, None)
        super().on_headers_complete()
        if not self.pipeline:
            self._answering = self.cycle

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._body_bytes += len(body)
        # The rest of a body that was refused has one spell of patience to arrive in.
        if self._body_bytes >= PIECE_BYTES and not self.cycle.response_complete:
            self._body_bytes = self._stalled = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        self._stalled = 0
        if self.pipeline:
            self._answering = self.pipeline[-1][0]
        elif not self._lost:
            self.idle[self] = None
        super().on_response_complete()

    def resume_writing(self) -> None:
        self._stalled = 0
        super().resume_writing()

    def send_400_response(self, msg: str) -> None:
        self._refuse(_NOT_HTTP)

    def shutdown(self) -> None:
        super().shutdown()
        self.loop.call_later(PARTING_SECONDS, self._part)

    async def _serve(self, *arguments: Any) -> None:
        task = asyncio.current_task()
        assert task
        self._serving.add(task)
        try:
            await self._app(*arguments)
        except asyncio.CancelledError:
            if not self._lost:
                raise
        finally:
            self._serving.discard(task)

    def _waits_for_client(self) -> bool:
        if self.transport.get_write_buffer_size() or not (cycle := self.cycle) or cycle.response_complete:
            return True
        return cycle.more_body and not (self.flow.read_paused or cycle.waiting_for_100_continue)

    def _look(self) -> None:
        self._stalled = self._stalled + 1 if self._waits_for_client() else 0
        if self._stalled > LOOKS:
            self._drop()
        else:
            self._timer = self.loop.call_later(self.patience / LOOKS, self._look)

    def _part(self) -> None:
        if not self._lost and self._waits_for_client():
            self._drop()

    def _give_up(self) -> None:
        for task in self._serving:
            task.cancel()

    def _drop(self) -> None:
        """`close` would wait for the client to read."""
        self.idle.pop(self, None)
        self.transport.abort()

    def _refuse(self, problem: ProblemDetails) -> None:
        if self.transport.is_closing():
            return
        if self._answering and self._answering.response_started and not self._answering.response_complete:
            self._drop()
            return
        body = problem.model_dump_json().encode()
        headers = {"content-type": problems.MEDIA_TYPE, "content-length": len(body), "connection": "close"}
        lines = "".join(f"{name}: {value}\r\n" for name, value in (headers | problems.headers_of(problem)).items())
        self.transport.write(STATUS_LINE[problem.status] + lines.encode() + b"\r\n" + body)
        self.transport.close()
