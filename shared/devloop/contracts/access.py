"""Tokens, and who is calling."""

from contextvars import ContextVar
from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, ConfigDict, Field

from devloop.contracts.base import Model
from devloop.contracts.fields import Id, Label

Role = Literal["viewer", "developer", "maintainer", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that the ones before it may."""

DEFAULT_COMPANY = "default"


def _printable(name: str) -> str:
    if not name.isprintable():
        raise ValueError("holds a character that cannot be seen")
    return name


class NewToken(Model):
    # A mistyped expiry must not make a token that lasts for ever.
    model_config = ConfigDict(extra="forbid")

    user: Annotated[Label, AfterValidator(_printable)]
    role: Role
    days: float | None = Field(default=None, gt=0, le=3650)
    """How long it lasts. By default, until it is revoked."""
    company_id: Id | None = None


class Token(Model):
    id: str
    company_id: str
    user: str
    role: Role
    created_at: datetime
    created_by: str | None = None
    expires_at: datetime | None = None
    revoked_at: datetime | None = None
    revoked_by: str | None = None

    def status(self, now: datetime) -> Literal["active", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= now else "active"


class IssuedToken(Token):
    secret: str = Field(repr=False)
    """Shown this once."""


class StoredToken(Model):
    token: Token
    sha256: str


class Caller(Model):
    """Without a token, which only loopback allows, there is no user and the role is owner."""

    company_id: str
    role: Role
    user: str | None = None
    token_id: str | None = None
    expires_at: datetime | None = None

    def has(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


CALLER: ContextVar[Caller | None] = ContextVar("caller", default=None)
"""The gateway sets it for the length of a request."""
