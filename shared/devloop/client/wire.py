"""What goes to a gateway and what comes back, whichever HTTP library carries it."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlsplit

from devloop.client.settings import API_ROOT, ClientSettings
from devloop.project import errors
from devloop.project.errors import Invalid, Problem, Unavailable

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ERRORS: dict[int, type[Problem]] = {
    401: errors.Unauthenticated,
    403: errors.Forbidden,
    404: errors.NotFound,
    409: errors.Refused,
    413: errors.TooLarge,
    429: errors.Unavailable,
}


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def api_path(path: Sequence[str]) -> str:
    """Each part is one segment, whatever it holds."""
    if any(part in ("", ".", "..") or "/" in part for part in path):
        raise Invalid(f"{'/'.join(path)[:200]!r} holds something that is no id.", remedy="Check the id.")
    return "/".join([API_ROOT, *(quote(part, safe="") for part in path)])


def headers_of(settings: ClientSettings) -> dict[str, str]:
    headers = {"X-Company-Id": settings.company} if settings.company else {}
    if settings.token:
        # The HTTP library would refuse the header with an error that quotes it.
        if not re.fullmatch(r"[!-~]+", secret := settings.token.strip()):
            raise Invalid("DEVLOOP_TOKEN holds a space or a stray character.", remedy="Set it again.")
        headers["Authorization"] = f"Bearer {secret}"
    return headers


def is_remote(url: str) -> bool:
    """Only then may a proxy be used. It raises if `url` is not an address."""
    with suppress(ValueError):
        address = urlsplit(url)
        is_plain = url.isprintable() and " " not in url
        if is_plain and address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address.hostname.encode("idna").decode() not in _LOOPBACK
    raise Invalid("--url or DEVLOOP_URL is not an address.", remedy="Give one such as http://127.0.0.1:3010.")


def json_of(status: int, content: bytes) -> Any:
    """None for an empty answer."""
    try:
        return json.loads(content) if content else None
    except ValueError:
        raise _foreign(status) from None


def refusal(status: int, content_type: str, content: bytes) -> Problem:
    """The error that the gateway raised."""
    if "problem+json" not in content_type:
        return _foreign(status)
    try:
        told: Mapping[str, Any] = json.loads(content)
        remedy = told["remedy"] + " This client sends the token in DEVLOOP_TOKEN." * (status == 401)
        if "faults" in told:
            return errors.Faulty(told["detail"], remedy=remedy, faults=tuple(told["faults"]))
        return _ERRORS.get(status, Unavailable if status >= 500 else Invalid)(told["detail"], remedy=remedy)
    except (ValueError, KeyError, TypeError):
        return _foreign(status)


def unreached(url: str, error: BaseException) -> Problem:
    cause = f"No DevLoop answers at {urlsplit(url).netloc.rpartition('@')[2]} ({type(error).__name__})."
    return Unavailable(cause, remedy="Start it with `devloop up`, or check --url or DEVLOOP_URL.")


def server_lost(error: BaseException) -> Problem:
    cause = f"This repository's server did not answer ({type(error).__name__})."
    return Unavailable(cause, remedy="Try again: it starts by itself.")


def _foreign(status: int) -> Problem:
    return Unavailable(f"The server answered {status}, and not as DevLoop does.", remedy="Check --url or DEVLOOP_URL.")
