"""Requests to a gateway. A refusal comes back as the error that the gateway raised."""

import re
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any
from urllib.parse import quote

import httpx2

from devloop.client.local_transport import LocalTransport
from devloop.client.settings import API_ROOT, ClientSettings, LocalSettings
from devloop.contracts import limits
from devloop.project import errors
from devloop.project.errors import Invalid, Problem, Unavailable

ROOT = API_ROOT
# A call that waits for a run takes as long as the model does.
TIMEOUT = httpx2.Timeout(10, read=None)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ERRORS: dict[int, type[Problem]] = {
    401: errors.Unauthenticated,
    403: errors.Forbidden,
    404: errors.NotFound,
    409: errors.Refused,
    413: errors.TooLarge,
    429: errors.Unavailable,
}


class Api:
    def __init__(self, http: httpx2.AsyncClient) -> None:
        self._http = http

    async def send(
        self, method: str, *path: str, body: object = None, form: Mapping[str, Any] | None = None, **query: Any
    ) -> httpx2.Response:
        """Each part of `path` is one segment, whatever it holds. `form` is multipart: name → (filename, content)."""
        with self._reaching():
            response = await self._http.request(method, _url(path), json=body, files=form, params=given(**query))
        if not response.is_success:
            raise _problem(response)
        return response

    @asynccontextmanager
    async def events(self, *path: str, **query: Any) -> AsyncIterator[httpx2.EventSource]:
        """Server-sent events, until either side closes the stream."""
        with self._reaching():
            async with self._http.sse(_url(path), params=given(**query), max_event_size=None) as source:
                if not source.response.is_success:
                    await source.response.aread()
                    raise _problem(source.response)
                yield source

    async def call(self, method: str, *path: str, body: object = None, **query: Any) -> Any:
        """The answer's JSON, or None for a 204."""
        response = await self.send(method, *path, body=body, **query)
        try:
            return response.json() if response.content else None
        except ValueError:
            raise _foreign(response) from None

    async def items(self, *path: str, **query: Any) -> list[Any]:
        """Every page of a list."""
        found, after = [], None
        while True:
            page = await self.call("GET", *path, limit=limits.PAGE_SIZE, after=after, **query)
            found += page["items"]
            if (after := page["next"]) is None:
                return found

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx2.TransportError as error:
            cause = f"No DevLoop answers at {self._http.base_url.netloc.decode()} ({type(error).__name__})."
            raise Unavailable(cause, remedy="Start it with `devloop up`, or check --url or DEVLOOP_URL.") from None


@asynccontextmanager
async def connect(settings: ClientSettings) -> AsyncIterator[Api]:
    headers = {"X-Company-Id": settings.company} if settings.company else {}
    if settings.token:
        # The HTTP library would refuse the header with an error that quotes it.
        if not re.fullmatch(r"[!-~]+", secret := settings.token.strip()):
            raise Invalid("DEVLOOP_TOKEN holds a space or a stray character.", remedy="Set it again.")
        headers["Authorization"] = f"Bearer {secret}"
    base, proxied = settings.url.rstrip("/").removesuffix(ROOT), _host(settings.url) not in _LOOPBACK
    transport = LocalTransport(settings) if isinstance(settings, LocalSettings) else None
    async with httpx2.AsyncClient(
        base_url=base, headers=headers, timeout=TIMEOUT, trust_env=proxied, transport=transport
    ) as http:
        yield Api(http)


def _url(path: Sequence[str]) -> str:
    if any(part in ("", ".", "..") or "/" in part for part in path):
        raise Invalid(f"{'/'.join(path)[:200]!r} holds something that is no id.", remedy="Check the id.")
    return "/".join([ROOT, *(quote(part, safe="") for part in path)])


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _problem(response: httpx2.Response) -> Problem:
    status = response.status_code
    if "problem+json" not in response.headers.get("content-type", ""):
        return _foreign(response)
    try:
        told: Mapping[str, str] = response.json()
        remedy = told["remedy"] + " This client sends the token in DEVLOOP_TOKEN." * (status == 401)
        if "faults" in told:
            return errors.Faulty(told["detail"], remedy=remedy, faults=tuple(told["faults"]))
        return _ERRORS.get(status, Unavailable if status >= 500 else Invalid)(told["detail"], remedy=remedy)
    except (ValueError, KeyError, TypeError):
        return _foreign(response)


def _foreign(response: httpx2.Response) -> Problem:
    cause = f"The server answered {response.status_code}, and not as DevLoop does."
    return Unavailable(cause, remedy="Check --url or DEVLOOP_URL.")


def _host(url: str) -> str:
    with suppress(ValueError, httpx2.InvalidURL):
        address = httpx2.URL(url)
        if address.scheme in ("http", "https") and address.host and (address.port or 0) < 2**16:
            return address.host
    raise Invalid("--url or DEVLOOP_URL is not an address.", remedy="Give one such as http://127.0.0.1:3010.")
