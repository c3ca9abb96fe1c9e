"""A span and a duration for each request. Paths and queries can hold people's text, so only the route is told."""

import time
from dataclasses import dataclass
from http import HTTPMethod

from litestar.datastructures import Headers
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from devloop.runtime import metrics, traces
from devloop.runtime.telemetry import is_exported
from devloop_gateway.gate import PROBES


def traced(app: ASGIApp) -> ASGIApp:
    return _Traced(app) if is_exported("TRACES") or is_exported("METRICS") else app


@dataclass(frozen=True)
class _Traced:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in PROBES:
            return await self.app(scope, receive, send)
        method = given if (given := str(scope.get("method"))) in HTTPMethod.__members__ else "_OTHER"
        began, status = time.monotonic(), 500

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        with traces.span(method, parent=Headers.from_scope(scope).get("traceparent"), kind="SERVER") as span:
            try:
                await self.app(scope, receive, sending)
            finally:
                labels: dict[str, str | int] = {"http.request.method": method, "http.response.status_code": status}
                if route := scope.get("path_template"):
                    labels["http.route"] = route
                    span.update_name(f"{method} {route}")
                if status >= 500:
                    traces.fail(span, str(status))
                span.set_attributes(labels)
                metrics.HTTP_DURATION.record(time.monotonic() - began, labels)
