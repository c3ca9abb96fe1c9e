"""Learns who is calling. It wraps the whole application, since Litestar's middleware does not see unknown routes."""

from dataclasses import dataclass
from functools import lru_cache

import nats.errors
from litestar.datastructures import Headers
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, ReceiveMessage, Scope, Send

from devloop.bus.tail import Tail
from devloop.contracts.access import CALLER, DEFAULT_COMPANY, Caller
from devloop.project.errors import Problem, Unauthenticated
from devloop_gateway import access, credentials, problems
from devloop_gateway.admission import TICKET, Admission, Ticket
from devloop_gateway.connections import PIECE_BYTES
from devloop_gateway.dashboard import files as dashboard
from devloop_gateway.revocation import OpenRequests
from devloop_gateway.routes.common import checked_id

PROBES = ("/healthz", "/readyz")
READS = ("GET", "HEAD", "OPTIONS")
_HEADERS = [
    # A foreign page sends no Origin when it embeds our search index as a script. This stops it.
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"SAMEORIGIN"),
    (b"referrer-policy", b"same-origin"),
]


class _Reply:
    """Adds our headers to a response, knows how far it has got, and keeps a large one on the ticket until it is out."""

    def __init__(self, send: Send, ticket: Ticket, refusable: bool) -> None:
        self._send, self._ticket, self._refusable = send, ticket, refusable
        self.started = self.streaming = False
        self.withheld: Problem | None = None

    async def send(self, message: Message) -> None:
        if self.withheld:
            return
        if message["type"] == "http.response.start":
            given = dict(headers := list(message["headers"]))
            if (size := int(given.get(b"content-length", 0))) > PIECE_BYTES:
                try:
                    self._ticket.buffer(size, refusable=self._refusable)
                except Problem as problem:
                    # Litestar takes the response for started, and could not send another.
                    self.withheld = problem
                    return
            # A shared cache does not know that a cookie makes an answer private.
            private = [] if b"cache-control" in given else [(b"cache-control", b"no-store")]
            message["headers"] = [*headers, *private, *_HEADERS]
            self.started, self.streaming = True, b"content-length" not in given
        elif message["type"] == "http.response.body" and len(body := message.get("body", b"")) > PIECE_BYTES:
            *firsts, last = range(0, len(body), PIECE_BYTES)
            for start in firsts:
                await self._send({**message, "body": body[start : start + PIECE_BYTES], "more_body": True})
            message["body"] = body[last:]
        await self._send(message)
        if message["type"] == "http.response.body" and not message.get("more_body"):
            self.streaming = False


@dataclass(frozen=True)
class Gate:
    app: ASGIApp
    requests: OpenRequests
    require_tokens: bool
    admission: Admission
    tail: Tail

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, ticket = Headers.from_scope(scope), Ticket(self.admission)
        # A write has taken effect by the time that it is answered.
        reply = _Reply(send, ticket, refusable=scope.get("method") == "GET")
        TICKET.set(ticket)
        # A request can inherit the context of the one before it on its connection.
        CALLER.set(None)
        try:
            await self._admit(headers, scope, receive, reply.send)
            if problem := reply.withheld:
                reply.withheld = None
                raise problem
        except (Problem, nats.errors.Error) as error:
            if not reply.started:
                await _refusal(error, headers, scope)(scope, receive, reply.send)
            elif reply.streaming:
                await send({"type": "http.response.body", "body": b"", "more_body": False})
        finally:
            ticket.release()

    async def _admit(self, headers: Headers, scope: Scope, receive: Receive, send: Send) -> None:
        if not self.require_tokens:
            credentials.check_loopback(headers)
        if scope.get("method") == "GET" and (file := dashboard.response(scope["path"], headers.get("if-none-match"))):
            return await file(scope, receive, send)
        named = headers.get("x-company-id")
        if (credential := credentials.presented(headers)) is None:
            CALLER.set(self._without_token(headers, scope, named))
            return await self.app(scope, _admitted(headers, scope, receive), send)
        if credential.in_cookie and scope.get("method") not in READS:
            credentials.check_own_page(headers)
        # The token and the project each take a question to the bus. This one need not wait for the other's answer.
        scope["state"]["asked"] = self.tail.ask()
        async with self.requests.while_valid(credential.secret) as token:
            CALLER.set(Caller(**vars(token), token_id=token.id))
            access.company(named)
            return await self.app(scope, _admitted(headers, scope, receive), send)

    def _without_token(self, headers: Headers, scope: Scope, named: str | None) -> Caller | None:
        # A proxy in front of loopback would otherwise make an owner of everyone who reaches it.
        if not (self.require_tokens or credentials.was_forwarded(headers)):
            return _owner(named)
        if scope["path"] in PROBES and scope.get("method") == "GET":
            return None
        raise access.no_token()


@lru_cache(maxsize=4096)
def _owner(named: str | None) -> Caller:
    return Caller(company_id=DEFAULT_COMPANY if named is None else checked_id("X-Company-Id", named), role="owner")


def _admitted(headers: Headers, scope: Scope, receive: Receive) -> Receive:
    """Takes a place for the request, and puts a large body on its ticket as it arrives."""
    # A gateway that is full is still alive.
    if scope["path"] in PROBES and scope.get("method") == "GET":
        return receive
    (ticket := TICKET.get()).admit(access.caller().company_id)
    if "transfer-encoding" not in headers and int(headers.get("content-length", 0)) <= PIECE_BYTES:
        return receive

    async def counted() -> ReceiveMessage:
        if (message := await receive())["type"] == "http.request" and message["body"]:
            ticket.buffer(len(message["body"]))
        return message

    return counted


def _refusal(error: Exception, headers: Headers, scope: Scope) -> ASGIResponse:
    problem = problems.describe(error)
    body, media_type = problem.model_dump_json(), problems.MEDIA_TYPE
    extra = problems.headers_of(problem)
    if isinstance(error, Unauthenticated):
        if scope.get("method") == "GET" and "text/html" in headers.get("accept", ""):
            body, media_type = dashboard.page(), "text/html"
            extra |= dashboard.page_headers()
        if credentials.COOKIE in headers.get("cookie", "") and "authorization" not in headers:
            # On loopback a dead cookie would lock its browser out of what needs no token.
            extra["set-cookie"] = credentials.cookie(headers, None).to_header(header="").strip()
    return ASGIResponse(body=body, status_code=problem.status, media_type=media_type, headers=extra)
