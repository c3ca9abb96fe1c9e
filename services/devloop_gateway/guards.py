"""On loopback there is no token, so a page from elsewhere in the user's browser must reach nothing."""

import re

from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from devloop.project.errors import Forbidden
from devloop_gateway.problems import MEDIA_TYPE, describe

_LOOPBACK = re.compile(rb"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?")
_HEADERS = [
    # A foreign page sends no Origin when it embeds our search index as a script. This stops it.
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"SAMEORIGIN"),
    (b"referrer-policy", b"same-origin"),
]


def check_caller(headers: dict[bytes, bytes]) -> None:
    host = headers.get(b"host", b"").lower()
    if not _LOOPBACK.fullmatch(host):
        raise Forbidden("The Host header is not a loopback name.", remedy="Call localhost or 127.0.0.1.")
    if headers.get(b"origin", b"http://" + host).lower() != b"http://" + host:
        raise Forbidden("The Origin header names another site.", remedy="Call from this server's own pages.")


def loopback_only(app: ASGIApp) -> ASGIApp:
    """Wraps the whole application, since Litestar's own middleware does not see unknown routes."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            check_caller(dict(scope["headers"]))
        except Forbidden as error:
            refusal = ASGIResponse(body=describe(error).model_dump_json(), status_code=403, media_type=MEDIA_TYPE)
            return await refusal(scope, receive, send_guarded)
        return await app(scope, receive, send_guarded)

    return guarded
