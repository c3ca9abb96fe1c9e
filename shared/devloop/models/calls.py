"""What every model client takes and gives."""

from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel

from devloop.contracts.runs import Usage


@dataclass(frozen=True)
class Request:
    system: str
    user: str
    schema: type[BaseModel]
    effort: Literal["low", "medium"]
    max_tokens: int = 16_000


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage


class ModelError(Exception):
    """`retry_after` is None when asking again would not help. `usage` is what the failed call cost."""

    def __init__(
        self, code: str, message: str, *, retry_after: float | None = None, usage: Usage | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = retry_after
        self.usage = usage or Usage()


class ModelClient(Protocol):
    async def complete(self, request: Request) -> Reply:
        """One attempt. Raises ModelError."""

    def check(self) -> None:
        """Raises the ModelError that a first call would for a bad setting, and sends nothing."""

    async def close(self) -> None: ...
