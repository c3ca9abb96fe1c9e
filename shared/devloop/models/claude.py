"""Claude, through the anthropic SDK."""

import anthropic
import httpx2
from anthropic.types import Message, OutputConfigParam

from devloop.contracts.runs import Usage
from devloop.models.calls import ModelError, Reply, Request
from devloop.models.capabilities import Capabilities
from devloop.models.failures import CONTEXT_EXCEEDED, answered, check_key, disconnected, quotable, stopped
from devloop.models.schemas import strict_schema
from devloop.models.usage import prices_of
from devloop.runtime.settings import Settings
from devloop.text.size import estimate_tokens

REMEDIES = {
    401: "Check ANTHROPIC_API_KEY.",
    402: "Check the account's billing.",
    403: "Check what the key is allowed to use.",
    404: "Check DEVLOOP_MODEL.",
    413: "Split the brief.",
}


class Claude:
    def __init__(self, settings: Settings) -> None:
        self._model = settings.model
        self._prices = prices_of(settings)
        self._capabilities = Capabilities(settings)
        self._has_answered = False
        self._client: anthropic.AsyncAnthropic | None = None

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def complete(self, request: Request) -> Reply:
        client = self._connected()
        options = self._capabilities.options(request)
        schema = anthropic.transform_schema(strict_schema(request.schema))
        output: OutputConfigParam = {"format": {"type": "json_schema", "schema": schema}}
        if options.effort:
            output["effort"] = options.effort
        message: Message | None = None
        try:
            async with client.messages.stream(
                model=self._model,
                max_tokens=options.limit or request.max_tokens,
                system=request.system,
                messages=[{"role": "user", "content": request.user}],
                output_config=output,
            ) as stream:
                self._has_answered = True
                async for _ in stream:
                    message = stream.current_message_snapshot
        except anthropic.APIStatusError as error:
            self._has_answered = True
            if error.status_code == 400 and self._capabilities.learn(request, options, error.message):
                return await self.complete(request)
            raise _status_error(error, client, self._usage(message)) from None
        except anthropic.APIConnectionError as error:
            usage = self._usage(message)
            raise disconnected("Claude", error, "Check the network.", usage, has_answered=self._has_answered) from None
        except anthropic.AnthropicError as error:
            raise ModelError("sdk", f"The anthropic SDK failed ({type(error).__name__}).") from None
        except ValueError:
            # An event that is not JSON.
            raise stopped(None, self._usage(message)) from None

        if message is None or message.stop_reason != "end_turn":
            reason = message.stop_reason if message else None
            raise stopped(reason, self._usage(message), may_raise_limit=self._capabilities.may_raise(options.limit))
        return Reply(_text(message), self._usage(message))

    def check(self) -> None:
        self._connected()

    def _connected(self) -> anthropic.AsyncAnthropic:
        """Made on first use, so that a bad setting fails a run with its remedy and leaves the service up."""
        try:
            # We retry ourselves: the SDK waits for as long as `retry-after` says, and misses errors in mid-stream.
            client = self._client or anthropic.AsyncAnthropic(max_retries=0, timeout=httpx2.Timeout(300, connect=10))
        except (anthropic.AnthropicError, httpx2.InvalidURL) as error:
            remedy = "Set ANTHROPIC_API_KEY, or check the other ANTHROPIC_* variables."
            raise ModelError("bad_settings", f"The SDK cannot start ({type(error).__name__}). {remedy}") from None
        self._client = client
        if not (client.api_key or client.auth_token or client.credentials):
            raise ModelError("no_credentials", "The claude engine has no key. Set ANTHROPIC_API_KEY.")
        check_key(client.api_key, "ANTHROPIC_API_KEY")
        check_key(client.auth_token, "ANTHROPIC_AUTH_TOKEN")
        return client

    def _usage(self, message: Message | None) -> Usage:
        if message is None:
            return Usage()
        used = message.usage
        # The count of output tokens comes with the stop reason. A broken stream has spent them all the same.
        output = used.output_tokens if message.stop_reason else max(used.output_tokens, estimate_tokens(_text(message)))
        return self._prices.usage(
            used.input_tokens,
            output,
            cache_written=used.cache_creation_input_tokens or 0,
            cache_read=used.cache_read_input_tokens or 0,
        )


def _text(message: Message) -> str:
    return "".join(block.text for block in message.content if block.type == "text")


def _status_error(error: anthropic.APIStatusError, client: anthropic.AsyncAnthropic, usage: Usage) -> ModelError:
    body = error.body.get("error") if isinstance(error.body, dict) else None
    said = body if isinstance(body, dict) else {}
    if "enforced_spend_limit_reached" in str(error.body):
        cause = "The Anthropic account has reached its spend limit. Raise the limit."
        return ModelError("spend_limit", cause, usage=usage)
    detail = quotable(said.get("message"), [client.api_key, client.auth_token])
    if error.status_code == 400 and ("prompt is too long" in detail or "exceed context limit" in detail):
        return stopped(CONTEXT_EXCEEDED, usage)
    return answered("Claude", error.response, said.get("type"), detail, REMEDIES.get(error.status_code, ""), usage)
