"""Ends the streams and waits of a token that is revoked or expires while they are open."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime

import nats.errors

from devloop.bus.tokens import ASK_AGAIN, TokenStore, id_of
from devloop.contracts.access import Token
from devloop.project.errors import Unauthenticated

SWEEP_SECONDS = 5

_DEADLINE: ContextVar[asyncio.Timeout] = ContextVar("deadline")


class OpenRequests:
    def __init__(self, tokens: TokenStore) -> None:
        self._tokens = tokens
        self._deadlines: dict[str, set[asyncio.Timeout]] = defaultdict(set)

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        await self._tokens.on_change(self._check_again)
        sweeping = asyncio.create_task(self._sweep())
        try:
            yield
        finally:
            sweeping.cancel()

    @asynccontextmanager
    async def while_valid(self, secret: str) -> AsyncIterator[Token]:
        """Raises Unauthenticated if the token is not good, or at the moment when it stops being so."""
        token_id, deadline = id_of(secret), asyncio.timeout(None)
        try:
            async with deadline:
                # Listed before it is checked, so that no revocation falls between the two.
                self._deadlines[token_id].add(deadline)
                _DEADLINE.set(deadline)
                token = await self._tokens.check(secret)
                if token.expires_at and deadline.when() is None:
                    _end(deadline, after=(token.expires_at - datetime.now(UTC)).total_seconds())
                yield token
        except TimeoutError:
            if not deadline.expired():
                raise
            raise Unauthenticated("The token was revoked, or expired, during the request.", remedy=ASK_AGAIN) from None
        finally:
            self._deadlines[token_id].discard(deadline)
            if not self._deadlines[token_id]:
                del self._deadlines[token_id]

    def spare_this(self, token_id: str) -> None:
        """A request that revokes its own token must live to say so."""
        self._deadlines.get(token_id, set()).discard(_DEADLINE.get(None))

    async def _check_again(self, token_id: str) -> None:
        with suppress(nats.errors.Error):
            if token_id in self._deadlines and not await self._tokens.is_active(token_id):
                for deadline in self._deadlines.get(token_id, ()):
                    _end(deadline, after=0)

    async def _sweep(self) -> None:
        """For the notices that were lost while the bus was away."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for token_id in list(self._deadlines):
                await self._check_again(token_id)


def _end(deadline: asyncio.Timeout, after: float) -> None:
    if not deadline.expired():
        deadline.reschedule(asyncio.get_running_loop().time() + after)
