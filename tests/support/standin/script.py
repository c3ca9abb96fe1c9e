"""What a test sees of a call, and what it can answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

Json = dict[str, Any]
HALF_A_REPLY = '{"title": "The first half of a reply that'


@dataclass
class Call:
    """`schema["title"]` names the draft. `finished` turns true when a stop reason is sent to a caller still there."""

    system: str
    user: str
    schema: Json
    model: str
    max_tokens: int | None
    input_tokens: int
    output_tokens: int = 0
    finished: bool = False
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    body: Json = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Stop:
    """`text`, then this stop reason. Claude's names are translated for the OpenAI API, and others sent as given.

    `usage` overrides fields of the reported usage. None reports none, as some OpenAI-compatible servers do.
    """

    reason: str
    text: str = HALF_A_REPLY
    usage: Json | None = field(default_factory=dict)


@dataclass(frozen=True)
class CutShort:
    """`text`, then the response ends cleanly with no stop reason."""

    text: str = HALF_A_REPLY


@dataclass(frozen=True)
class Dropped:
    """`text`, then the connection breaks. With no text it breaks before any response."""

    text: str = HALF_A_REPLY


@dataclass(frozen=True)
class StreamError:
    """`text`, then an error event."""

    type: str = "overloaded_error"
    message: str = "Overloaded"
    text: str = HALF_A_REPLY


@dataclass
class HttpError(Exception):
    status: int
    type: str = "api_error"
    message: str = "The request failed."
    retry_after: float | str | None = None
    code: str | None = None


OVERLOADED = HttpError(529, "overloaded_error", "Overloaded")
BAD_KEY = HttpError(401, "authentication_error", "invalid x-api-key")
SPEND_LIMIT = HttpError(429, "rate_limit_error", "You have reached your limit.", code="enforced_spend_limit_reached")

Streamed = Stop | CutShort | Dropped | StreamError
Answer = str | Streamed | HttpError
Respond = Callable[[Call], Answer]


def in_turn(*answers: Answer | Respond) -> Respond:
    """Each answer once, then the last for ever. One that is a function is asked."""
    remaining = chain(answers, repeat(answers[-1]))
    return lambda call: answer(call) if callable(answer := next(remaining)) else answer


def invalid(message: str) -> HttpError:
    return HttpError(400, "invalid_request_error", message)


def text_of(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)
