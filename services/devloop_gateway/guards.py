"""What is checked once the route is known, before its handler runs."""

from contextlib import suppress
from functools import cache
from typing import Any

from litestar import Request, Response
from litestar.exceptions import SerializationException
from litestar.handlers import BaseRouteHandler
from litestar.types import ASGIApp, Receive, Scope, Send

from devloop.contracts.fields import ProjectKey
from devloop.project.errors import Unreadable
from devloop_gateway import access
from devloop_gateway.admission import TICKET
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import checked_id


@cache
def operation_of(handler: BaseRouteHandler) -> str:
    """Its name in the table of roles. What Litestar or a mount serves has no operation id, so `opt` may name it."""
    if handler.handler_name == "options_handler":
        return "options"
    return str(getattr(handler, "operation_id", None) or handler.opt.get("operation") or handler.handler_name)


def guarded(app: ASGIApp, desk: Desk) -> ASGIApp:
    """Before the body is read. A middleware, since Litestar copies the handler for each call of a guard."""

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        # Streams, uploads and exports are counted apart from other requests.
        if place := scope["route_handler"].opt.get("place"):
            TICKET.get().move(place)
        operation = operation_of(scope["route_handler"])
        # The project comes first, so that another company's is a 404 whatever else is wrong.
        if (pid := scope["path_params"].get("pid")) is not None:
            key = ProjectKey(access.company(), checked_id("pid", pid))
            try:
                project = scope["state"]["project"] = await desk.bus.log.load(key, asked=scope["state"].get("asked"))
            except Unreadable:
                if operation != "purge_project":
                    raise
            else:
                # A purge that was interrupted may be asked for again.
                if not project.purge_seq:
                    project.existing()
        access.authorize(operation)
        await app(scope, receive, send)

    return check


async def before_handler(request: Request[Any, Any, Any]) -> Response[None] | None:
    await _check_named_company(request)
    return _options(request) if request.method == "OPTIONS" else None


def _options(request: Request[Any, Any, Any]) -> Response[None]:
    """Litestar's own answer names only the first of a path's handlers."""
    routes = (one for one in request.app.routes if one.path_format == request.scope["path_template"])
    methods = {method for route in routes for method in route.methods}
    return Response(None, status_code=204, headers={"allow": ", ".join(sorted(methods))})


async def _check_named_company(request: Request[Any, Any, Any]) -> None:
    """Most bodies have no `company_id`, and would drop it: the write would then go where it was not meant to."""
    if request.method == "GET" or request.content_type[0] == "multipart/form-data" or not await request.body():
        return
    with suppress(SerializationException):
        if isinstance(body := await request.json(), dict) and "company_id" in body:
            access.company(body["company_id"])
