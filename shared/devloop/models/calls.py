"""What every model client takes and gives."""

from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel

from devloop.contracts.runs import Usage

Effort = Literal["low", "medium", "high", "xhigh", "max"]


@dataclass(frozen=True)
class Request:
    system: str
    user: str
    schema: type[BaseModel]
    effort: Effort
    """What the step wishes for. DEVLOOP_EFFORT overrides it."""
    max_tokens: int = 32_000


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage


class ModelError(Exception):
    """`retry_after` is None when asking again would not help. `usage` is what the failed call cost.

    `outage` marks a failure that waiting may end: an overload, a rate limit or a broken connection.
    """

    def __init__(
        self,
        code: str,
        message: str,
        *,
        retry_after: float | None = None,
        usage: Usage | None = None,
        outage: bool = False,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = retry_after
        self.usage = usage or Usage()
        self.outage = outage


class ModelClient(Protocol):
    async def complete(self, request: Request) -> Reply:
        """One attempt. Raises ModelError."""

    def check(self) -> None:
        """Raises the ModelError that a first call would for a bad setting, and sends nothing."""

    async def close(self) -> None: ...
