"""How a token travels, and which requests a page from elsewhere in the user's browser may have sent."""

import re
from typing import NamedTuple

from litestar.datastructures import Cookie, Headers

from devloop.project.errors import Forbidden, Unauthenticated

COOKIE = "devloop_token"
COOKIE_SECONDS = 30 * 24 * 3600

_LOOPBACK = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?")
_OUR_COOKIE = re.compile(rf"(?:^|;)\s*{COOKIE}=([^;\s]+)")
_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class Credential(NamedTuple):
    secret: str
    in_cookie: bool


def presented(headers: Headers) -> Credential | None:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return Credential(secret.strip(), in_cookie=False)
    # A proxy's own sign-in may have taken the header.
    if found := _OUR_COOKIE.search(";".join(headers.getall("cookie", []))):
        return Credential(found[1], in_cookie=True)
    if "authorization" in headers:
        raise Unauthenticated("The Authorization header holds no token.", remedy="Write it as `Bearer TOKEN`.")
    return None


def cookie(headers: Headers, secret: str | None) -> Cookie:
    """With no secret, the one that signs out."""
    secure = headers.get("origin", "").startswith("https:") or headers.get("x-forwarded-proto") == "https"
    lasts = COOKIE_SECONDS if secret else 0
    return Cookie(COOKIE, value=secret or "", max_age=lasts, httponly=True, samesite="strict", secure=secure)


def was_forwarded(headers: Headers) -> bool:
    return any(name in headers for name in _FORWARDED)


def check_loopback(headers: Headers) -> None:
    """Where no token is needed, a page from elsewhere must reach nothing."""
    host = headers.get("host", "").lower()
    if not _LOOPBACK.fullmatch(host):
        raise Forbidden(
            "The Host header is not a loopback name.",
            remedy="Call localhost or 127.0.0.1. Behind a proxy, start the gateway with --require-tokens.",
        )
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        raise Forbidden("The Origin header names another site.", remedy="Call from this server's own pages.")


def check_own_page(headers: Headers) -> None:
    """SameSite still lets a sibling domain, or another port, send the cookie."""
    if site := headers.get("sec-fetch-site"):
        ours = site == "same-origin"
    else:
        # Over plain HTTP, browsers send only Origin.
        host = headers.get("host", "").lower()
        ours = headers.get("origin", "").lower() in (f"http://{host}", f"https://{host}")
    if not ours:
        raise Forbidden(
            "The cookie authorises a write only from this server's own pages.",
            remedy="From anywhere else, send `Authorization: Bearer TOKEN`.",
        )
