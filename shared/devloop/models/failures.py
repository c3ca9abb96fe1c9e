"""Why a call failed, in words that both clients share."""

from collections.abc import Iterable
from contextlib import suppress
from math import isfinite

import httpx2

from devloop.contracts.runs import Usage
from devloop.models.calls import ModelError

CONTEXT_EXCEEDED = "model_context_window_exceeded"
# Stop reason → what to tell the person, and whether another attempt may do better.
STOPS = {
    "cut_short": ("The model's reply ended early.", True),
    "max_tokens": ("The model's reply was longer than its output limit. Split the brief.", True),
    "schema_enforcement_failed": ("The model could not keep its reply to the schema.", True),
    "insufficient_system_resource": ("The model server ran out of capacity in mid-reply.", True),
    "refusal": ("The model declined to draft this brief. Reword it, or use the rules engine.", False),
    CONTEXT_EXCEEDED: ("The brief and its reply do not fit the model's context window. Split the brief.", False),
}


def stopped(reason: str | None, usage: Usage, *, may_raise_limit: bool = True) -> ModelError:
    """`reason` is in Claude's words. It is None for a stream that ended early, which neither SDK complains of."""
    code = (reason or "cut_short")[:60]
    cause, again = STOPS.get(code, (f"The model stopped for an unexpected reason: {code}.", False))
    again &= may_raise_limit or code != "max_tokens"
    outage = code == "insufficient_system_resource"
    return ModelError(code, cause, retry_after=0 if again else None, usage=usage, outage=outage)


def disconnected(who: str, error: Exception, remedy: str, usage: Usage, *, has_answered: bool) -> ModelError:
    """A server that takes no connection may be restarting if it `has_answered` before. If not, its address is wrong."""
    cause = error.__cause__ or error
    unreachable = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout)
    # A timeout has had its wait already.
    outage = (has_answered or not unreachable) and not isinstance(cause, httpx2.TimeoutException)
    # The error's own text may hold an address with a password in it.
    message = f"The connection to {who} failed ({type(cause).__name__}). {remedy}"
    return ModelError("connection", message, retry_after=0, usage=usage, outage=outage)


def answered(
    who: str, response: httpx2.Response | None, code: object, detail: str, remedy: str, usage: Usage
) -> ModelError:
    """An error that the server sent. One in mid-stream has no response of its own, or the stream's: a 200."""
    status = response.status_code if response else 200
    retry_after = None
    if status in (200, 408, 409, 429) or status >= 500:
        retry_after = _wait_asked(response) if response else 0
    opening = f"{who} failed in mid-reply." if status == 200 else f"{who} answered {status}."
    # What an API says of a bad key may quote a part of it, which no search for the whole key would find.
    message = " ".join(filter(None, [opening, "" if status == 401 else detail, remedy]))
    return ModelError(
        str(code or "api_error")[:60], message, retry_after=retry_after, usage=usage, outage=retry_after is not None
    )


def quotable(text: object, secrets: Iterable[str | None]) -> str:
    """A server's words, fit for a log that others read: one short sentence without our secrets."""
    words = str(text or "")
    for secret in filter(None, secrets):
        words = words.replace(secret, "[hidden]")
    words = " ".join(words.split())[:300]
    return words if not words or words.endswith((".", "!", "?")) else f"{words}."


def check_key(key: str | None, variable: str) -> None:
    # The HTTP library would refuse the header with an error that quotes it.
    if key and not (key.isascii() and key.isprintable() and key == key.strip()):
        raise ModelError(
            "no_credentials", f"{variable} holds a space, a line break or a stray character. Set it again."
        )


def _wait_asked(response: httpx2.Response) -> float:
    with suppress(ValueError):
        if isfinite(seconds := float(response.headers.get("retry-after", ""))):
            return max(0, seconds)
    return 0
