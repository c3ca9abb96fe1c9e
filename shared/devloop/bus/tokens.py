"""Tokens: a subject for each, whose last message is how it stands. Only the hash of a secret is stored."""

import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from hmac import compare_digest
from secrets import token_hex
from typing import NamedTuple

from cachetools import LRUCache
from nats.aio.msg import Msg
from nats.js.errors import NotFoundError

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.bus.tail import Tail
from devloop.contracts.access import IssuedToken, NewToken, StoredToken, Token
from devloop.project.errors import NotFound, Unauthenticated

_ID = re.compile(r"t-[0-9a-f]{16}")
ASK_AGAIN = "Ask an owner for a new one."
CACHED_TOKENS = 10_000


class _Read(NamedTuple):
    stored: StoredToken
    seq: int
    stretch: int


def id_of(secret: str) -> str:
    return f"t-{_hashed(secret)[:16]}"


def _hashed(secret: str) -> str:
    # A secret is 256 random bits, so a salt or a slow hash would add nothing.
    return sha256(secret.encode()).hexdigest()


def _subject(token_id: str, cid: str) -> str:
    # The id comes first, so that the server finds a token of an unknown company without trying each company.
    return f"{subjects.TOKENS}.{token_id}.{cid}"


class TokenStore:
    def __init__(self, bus: Bus) -> None:
        self._client = bus.client
        self._stream = bus.stream(subjects.TOKEN_STREAM)
        self._tail = Tail(self._stream)
        self._read: LRUCache[str, _Read] = LRUCache(CACHED_TOKENS)

    async def create(self, cid: str, asked: NewToken, by: str | None = None) -> IssuedToken:
        secret, now = f"devloop_{token_hex(32)}", datetime.now(UTC)
        token = Token(
            id=id_of(secret),
            company_id=cid,
            user=asked.user,
            role=asked.role,
            created_at=now,
            created_by=by,
            expires_at=now + timedelta(days=asked.days) if asked.days else None,
        )
        await self._put(StoredToken(token=token, sha256=_hashed(secret)))
        return IssuedToken(**dict(token), secret=secret)

    async def all(self, cid: str = "*") -> list[Token]:
        """Oldest first, with the revoked and the expired."""
        messages = self._stream.read(_subject("*", cid))
        tokens = [StoredToken.model_validate_json(message.body).token async for message in messages]
        return list({token.id: token for token in tokens}.values())

    async def revoke(self, token_id: str, cid: str = "*", by: str | None = None) -> Token:
        if not (stored := await self._find(token_id, cid)):
            # What was given is not repeated, since it may be a secret.
            raise NotFound("No token has that id.", remedy="List the tokens, and pick an id.")
        if stored.token.revoked_at:
            return stored.token
        token = stored.token.model_copy(update={"revoked_at": datetime.now(UTC), "revoked_by": by})
        await self._put(StoredToken(token=token, sha256=stored.sha256))
        return token

    async def check(self, secret: str) -> Token:
        stored = await self._current(id_of(secret))
        if not (stored and compare_digest(stored.sha256, _hashed(secret))):
            raise Unauthenticated("The token is not known here.", remedy="Check that all of it was copied.")
        if (status := stored.token.status(datetime.now(UTC))) != "active":
            raise Unauthenticated(f"The token is {status}.", remedy=ASK_AGAIN)
        return stored.token

    async def is_active(self, token_id: str) -> bool:
        stored = await self._find(token_id)
        return stored is not None and stored.token.status(datetime.now(UTC)) == "active"

    async def on_change(self, notice: Callable[[str], Awaitable[None]]) -> None:
        """Gives the id of each token that is stored. A notice is lost while the connection is down."""

        async def receive(message: Msg) -> None:
            self._tail.hear(message)
            await notice(message.subject.split(".")[2])

        await self._client.subscribe(f"{subjects.TOKEN_NOTICES}.>", cb=receive)

    async def _current(self, token_id: str) -> StoredToken | None:
        """It always asks the stream, so that no gateway can accept a token once its revocation has been answered."""
        if read := self._read.get(token_id):
            await self._tail.confirm()
            if self._tail.is_quiet(_subject(token_id, read.stored.token.company_id), read.seq, read.stretch):
                return read.stored
        seq, stretch = self._tail.seq, self._tail.stretch
        if stored := await self._find(token_id):
            self._read[token_id] = _Read(stored, seq, stretch)
        return stored

    async def _find(self, token_id: str, cid: str = "*") -> StoredToken | None:
        if not _ID.fullmatch(token_id):
            return None
        try:
            return StoredToken.model_validate_json(await self._stream.last(_subject(token_id, cid)))
        except NotFoundError:
            return None

    async def _put(self, stored: StoredToken) -> None:
        subject = _subject(stored.token.id, stored.token.company_id)
        await self._stream.append(subject, stored.model_dump_json().encode(), None)
