"""Claude, through the anthropic SDK. Importing this takes over a second, so do it only when the engine is chosen."""

from contextlib import suppress

import anthropic
import httpx2
from anthropic.types import Message

from devloop.contracts.runs import Usage
from devloop.models.calls import ModelError, Reply, Request
from devloop.runtime.settings import Settings

# US dollars for a million tokens, in and out.
PRICES = {"claude-sonnet-5-6": (2.0, 10.0), "claude-sonnet-4-6": (3.0, 15.0)}
CACHE_WRITE_RATE = 1.25
CACHE_READ_RATE = 0.1

# Stop reason → what to tell the person, and whether another attempt may do better.
STOPS: dict[str | None, tuple[str, bool]] = {
    None: ("Claude's reply ended early.", True),
    "max_tokens": ("Claude's reply was longer than its output limit. Split the brief.", True),
    "schema_enforcement_failed": ("Claude could not keep its reply to the schema.", True),
    "refusal": ("Claude declined to draft this brief. Reword it, or use the rules engine.", False),
    "model_context_window_exceeded": ("The brief does not fit the model's context window. Split it.", False),
}
REMEDIES = {
    401: "Check ANTHROPIC_API_KEY.",
    402: "Check the account's billing.",
    403: "Check what the key is allowed to use.",
    404: "Check DEVLOOP_MODEL.",
    413: "Split the brief.",
}


class Claude:
    def __init__(self, settings: Settings) -> None:
        # We retry ourselves: the SDK waits for as long as `retry-after` says, and misses errors in mid-stream.
        self._client = anthropic.AsyncAnthropic(max_retries=0, timeout=httpx2.Timeout(300, connect=10))
        self._model = settings.model
        known_in, known_out = PRICES.get(settings.model, (0.0, 0.0))
        self._input_price = known_in if settings.input_price is None else settings.input_price
        self._output_price = known_out if settings.output_price is None else settings.output_price

    async def close(self) -> None:
        await self._client.close()

    async def complete(self, request: Request) -> Reply:
        if not (self._client.api_key or self._client.auth_token or self._client.credentials):
            raise ModelError("no_credentials", "The claude engine has no key. Set ANTHROPIC_API_KEY.")
        message: Message | None = None
        try:
            async with self._client.messages.stream(
                model=self._model,
                max_tokens=request.max_tokens,
                system=request.system,
                messages=[{"role": "user", "content": request.user}],
                output_config={
                    "effort": request.effort,
                    "format": {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)},
                },
            ) as stream:
                async for _ in stream:
                    message = stream.current_message_snapshot
        except anthropic.APIStatusError as error:
            raise _status_error(error, self._usage(message)) from error
        except (anthropic.APIConnectionError, httpx2.TransportError) as error:
            cause = f"The connection to Claude failed ({type(error).__name__})."
            raise ModelError("connection", cause, retry_after=0, usage=self._usage(message)) from error
        except anthropic.AnthropicError as error:
            raise ModelError("sdk", f"The anthropic SDK failed ({type(error).__name__}).") from error

        usage = self._usage(message)
        # The SDK raises nothing when a stream ends early, so check the stop reason.
        reason = message.stop_reason if message else None
        if message is None or reason != "end_turn":
            cause, again = STOPS.get(reason, (f"Claude stopped for an unexpected reason: {reason}.", False))
            raise ModelError(reason or "cut_short", cause, retry_after=0 if again else None, usage=usage)
        return Reply("".join(block.text for block in message.content if block.type == "text"), usage)

    def _usage(self, message: Message | None) -> Usage:
        if message is None:
            return Usage()
        used = message.usage
        written, read = used.cache_creation_input_tokens or 0, used.cache_read_input_tokens or 0
        billed = used.input_tokens + CACHE_WRITE_RATE * written + CACHE_READ_RATE * read
        return Usage(
            input_tokens=used.input_tokens + written + read,
            output_tokens=used.output_tokens,
            cost_usd=(billed * self._input_price + used.output_tokens * self._output_price) / 1e6,
        )


def _status_error(error: anthropic.APIStatusError, usage: Usage) -> ModelError:
    status = error.status_code
    body = error.body.get("error") if isinstance(error.body, dict) else None
    said = body if isinstance(body, dict) else {}
    if "enforced_spend_limit_reached" in str(said):
        return ModelError("spend_limit", "The Anthropic account has reached its spend limit. Raise the limit.")
    # An error in mid-stream comes with the status of the stream: 200.
    retry_after = None
    if status in (200, 408, 409, 429) or status >= 500:
        retry_after = 0.0
        with suppress(ValueError):
            retry_after = max(0.0, float(error.response.headers.get("retry-after", "")))
    # What the API says of a bad key could quote it.
    detail = "" if status == 401 else str(said.get("message", ""))[:300]
    cause = " ".join(filter(None, [f"Claude answered {status}.", detail, REMEDIES.get(status)]))
    return ModelError(str(said.get("type", "api_error"))[:60], cause, retry_after=retry_after, usage=usage)
