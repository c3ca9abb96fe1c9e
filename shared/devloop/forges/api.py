"""One repository's HTTP calls: pacing, rate limits, and errors that give nothing away."""

import asyncio
import math
import time
from collections.abc import Container, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from devloop.forges.errors import ForgeError, Rejected

TIMEOUT = 30
USUAL_WAIT, LONGEST_WAIT = 60, 3600

_REMEDIES = {
    401: "Its token is wrong or has expired: the operator must set a new one.",
    403: "The token needs the right to write contents and pull requests, in a repository that is not archived.",
    404: "Check the repository's url and kind, that the token can see it, and that it takes pull requests.",
    423: "The repository is archived: restore it, or set another.",
}
_REJECTED = "Check the repository's rules for branches and commits, and that the branch differs from its base."


class Api:
    def __init__(self, name: str, url: str, headers: Mapping[str, str], write_gap: float) -> None:
        self._name, self._url, self._write_gap = name, url, write_gap
        # A client of its own, so that no cookie passes between companies. No redirect is followed: it could lead the
        # token to another host, or a write to another's repository.
        self._client = httpx2.AsyncClient(headers={"User-Agent": "DevLoop", **headers}, timeout=None)
        self._next_write = self._limited_until = 0.0

    async def close(self) -> None:
        await self._client.aclose()

    async def call(
        self, to: str, method: str, path: str, *, allow: Container[int] = (), **options: Any
    ) -> httpx2.Response:
        """`to` completes "asked to …" in an error. The statuses in `allow` are no errors."""
        if (wait := self._limited_until - time.monotonic()) > 0:
            raise self._limited(wait)
        if method != "GET":
            await asyncio.sleep(max(0, self._next_write - time.monotonic()))
        try:
            async with asyncio.timeout(TIMEOUT):
                reply = await self._client.request(method, self._url + path, **options)
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            raise ForgeError(
                f"{self._name} did not answer when asked to {to} ({type(error).__name__}).",
                remedy="Check that it is up, its address, and that its certificate is trusted.",
                transient=True,
            ) from None
        finally:
            if method != "GET":
                self._next_write = time.monotonic() + self._write_gap
        if reply.is_success or reply.status_code in allow:
            return reply
        raise self._error(to, reply)

    async def json(self, to: str, method: str, path: str, **options: Any) -> Any:
        return (await self.call(to, method, path, **options)).json()

    async def find(self, to: str, path: str, *, absent: Container[int] = (404,), **params: str) -> Any:
        """None if it is not there."""
        reply = await self.call(to, "GET", path, allow=absent, params=params)
        return reply.json() if reply.is_success else None

    def _error(self, to: str, reply: httpx2.Response) -> ForgeError:
        status, wait = reply.status_code, _asked_wait(reply.headers)
        if status == 429 or (status == 403 and (wait is not None or "rate limit" in reply.text.lower())):
            wait = USUAL_WAIT if wait is None else wait
            self._limited_until = time.monotonic() + wait
            return self._limited(wait)
        cause = f"{self._name} answered {status} when asked to {to}."
        if status >= 500 or status == 408:
            return ForgeError(cause, remedy="Check that it is up.", transient=True, wait=wait)
        if status < 400:
            return ForgeError(cause, remedy="Redirects are not followed: set the repository's present url.")
        if status in _REMEDIES:
            return ForgeError(cause, remedy=_REMEDIES[status])
        return Rejected(cause, remedy=_REJECTED)

    def _limited(self, wait: float) -> ForgeError:
        cause = f"{self._name}'s rate limit is reached."
        return ForgeError(cause, remedy=f"It lifts in {math.ceil(wait):,} s.", transient=True, wait=wait)


def _asked_wait(headers: httpx2.Headers) -> float | None:
    with suppress(ValueError, OverflowError):
        if after := headers.get("retry-after"):
            seconds = int(after) if after.isdigit() else parsedate_to_datetime(after).timestamp() - time.time()
            return min(max(seconds, 0), LONGEST_WAIT)
        for prefix in ("x-ratelimit", "ratelimit"):
            if headers.get(f"{prefix}-remaining") == "0":
                # At least a second, in case our clock is ahead of theirs.
                return min(max(int(headers.get(f"{prefix}-reset", "")) - time.time(), 1), LONGEST_WAIT)
    return None
