"""A company's tokens, and a browser's sign-in."""

from typing import Any

from litestar import Request, Response, delete, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody

from devloop.bus.tokens import TokenStore
from devloop.contracts.access import Caller, IssuedToken, NewToken, Token
from devloop.contracts.queries import Listing
from devloop_gateway import credentials
from devloop_gateway.access import caller, company, no_token
from devloop_gateway.revocation import OpenRequests
from devloop_gateway.routes.common import GivenCompany, GivenWindow


@post("/tokens", operation_id="create_token")
async def create_token(tokens: NamedDependency[TokenStore], data: JSONBody[NewToken]) -> IssuedToken:
    """Makes a token for one's own company. This answer is the only place that ever holds its secret."""
    return await tokens.create(company(data.company_id), data, by=caller().user)


@get("/tokens", operation_id="list_tokens")
async def list_tokens(tokens: NamedDependency[TokenStore], cid: GivenCompany, window: GivenWindow) -> Listing[Token]:
    """Oldest first, with the revoked and the expired."""
    return window.of(await tokens.all(cid))


@delete("/tokens/{token_id:str}", operation_id="revoke_token")
async def revoke_token(
    tokens: NamedDependency[TokenStore],
    open_requests: NamedDependency[OpenRequests],
    cid: GivenCompany,
    token_id: FromPath[str],
) -> None:
    """Takes effect at once on every gateway, and ends the token's streams and waits. It is safe to repeat."""
    open_requests.spare_this(token_id)
    await tokens.revoke(token_id, cid, by=caller().user)


@get("/me", operation_id="get_me")
async def get_me() -> Caller:
    """The company, user and role that this request has."""
    return caller()


@post("/sign-in", operation_id="sign_in", status_code=200)
async def sign_in(request: Request[Any, Any, Any]) -> Response[Caller]:
    """Puts the token of the Authorization header in a cookie, for pages and server-sent events."""
    if (credential := credentials.presented(request.headers)) is None:
        raise no_token()
    return Response(caller(), cookies=[credentials.cookie(request.headers, credential.secret)])


@post("/sign-out", operation_id="sign_out", status_code=204)
async def sign_out(request: Request[Any, Any, Any]) -> Response[None]:
    """Drops the cookie. The token stays good."""
    return Response(None, cookies=[credentials.cookie(request.headers, None)])


ROUTES = (create_token, list_tokens, revoke_token, get_me, sign_in, sign_out)
