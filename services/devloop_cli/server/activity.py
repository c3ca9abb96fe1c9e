"""How long a server has had nothing to do."""

import time

from litestar.types import ASGIApp, Receive, Scope, Send

from devloop.bus.connection import Bus


class Activity:
    """An open request or stream is activity, and so is a job. A run that waits for a draft or a person holds no job."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._open_requests = 0
        self._last_active = time.monotonic()

    def counting(self, app: ASGIApp) -> ASGIApp:
        async def counted(scope: Scope, receive: Receive, send: Send) -> None:
            self._open_requests += 1
            try:
                await app(scope, receive, send)
            finally:
                self._open_requests -= 1
                self._last_active = time.monotonic()

        return counted

    def idle_seconds(self) -> float:
        """Jobs are seen only when this is called, so call it often."""
        if self._open_requests or self._bus.has_work_under_way:
            self._last_active = time.monotonic()
        return time.monotonic() - self._last_active
