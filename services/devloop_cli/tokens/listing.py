"""Reaches the tokens of an installation, and shows them in a terminal."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from typing import TypeVar

from devloop.bus.tokens import TokenStore
from devloop.contracts.access import IssuedToken, Token
from devloop.contracts.queries import Listing
from devloop_cli.server.installation import Installation
from devloop_cli.terminal.output import note, print_table

T = TypeVar("T")


async def with_store(installation: Installation, job: Callable[[TokenStore], Awaitable[T]], may_be_new: bool) -> T:
    if not may_be_new:
        installation.existing()
    elif installation.is_new:
        print(f"{installation} is a new data folder. Only a gateway on it will know this token.", file=sys.stderr)
    async with installation.reached("See `devloop token list`, and try again.") as bus:
        return await job(TokenStore(bus))


def summary(token: Token) -> str:
    return f"{token.id}: {token.user}, {token.role} in {token.company_id}"


def show_issued(token: IssuedToken, as_json: bool) -> None:
    """Standard output has the secret alone, so that a script can take it."""
    if not as_json:
        lasts = f"until {_minute(token.expires_at)}" if token.expires_at else "until it is revoked"
        print(f"Made {summary(token)}, {lasts}. Keep its secret, which is not shown again:", file=sys.stderr)
    print(token.model_dump_json(indent=2) if as_json else token.secret)


def show_all(tokens: Sequence[Token], as_json: bool) -> None:
    if as_json:
        return print(Listing[Token](items=list(tokens), next=None).model_dump_json(indent=2))
    if not tokens:
        return note("There are no tokens. Make one with `devloop token create`.")
    now = datetime.now(UTC)
    labels = ("id", "company", "user", "role", "status", "expires")
    cells = ((one.id, one.company_id, one.user, one.role, one.status(now), _minute(one.expires_at)) for one in tokens)
    return print_table([dict(zip(labels, row, strict=True)) for row in cells], {label: label for label in labels})


def _minute(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC" if moment else "never"
