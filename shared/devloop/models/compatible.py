"""Any OpenAI-compatible server (OpenAI, DeepSeek, llama.cpp, Ollama, vLLM), through the openai SDK."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

import httpx2
import openai
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletionChunk
from openai.types.chat.completion_create_params import ResponseFormat

from devloop.contracts.runs import Usage
from devloop.models.calls import ModelError, Reply, Request
from devloop.models.capabilities import CompatibleCapabilities
from devloop.models.failures import CONTEXT_EXCEEDED, answered, check_key, disconnected, quotable, stopped
from devloop.models.schemas import strict_schema
from devloop.models.shape import describe
from devloop.models.usage import prices_of
from devloop.runtime.settings import Settings
from devloop.text.size import estimate_tokens

WHO = "The model server"
EXAMPLE_URL = "http://127.0.0.1:8080/v1"
# On a CPU a call may wait behind a whole run's other calls, and then read its prompt for minutes, all in silence.
TIMEOUT = httpx2.Timeout(3600, connect=10)
# Servers share no error code for this, only wording.
OVERFLOW = re.compile(r"context[ _](length|size|window)|max_model_len", re.IGNORECASE)
BILLING = re.compile(r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded")


@dataclass
class Received:
    text: str = ""
    reasoning: str = ""
    refused: bool = False
    finish: str | None = None
    usage: CompletionUsage | None = None

    def add(self, chunk: ChatCompletionChunk) -> None:
        self.usage = chunk.usage or self.usage
        for choice in chunk.choices or ():
            self.finish = choice.finish_reason or self.finish
            if delta := choice.delta:
                self.text += delta.content or ""
                self.reasoning += getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None) or ""
                self.refused |= bool(delta.refusal)


class Compatible:
    def __init__(self, settings: Settings) -> None:
        self._url = settings.openai_url
        self._key = settings.openai_key.get_secret_value() if settings.openai_key else None
        self._model = settings.model
        # A server on this machine that wants a key may well be a proxy to a paid one.
        self._prices = prices_of(settings, local=not self._key and _is_loopback(self._url))
        self._capabilities = CompatibleCapabilities(settings)
        self._has_answered = False
        self._client: openai.AsyncOpenAI | None = None

    def check(self) -> None:
        self._client = self._client or _connect(self._url, self._key)

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def complete(self, request: Request) -> Reply:
        client = self._client = self._client or _connect(self._url, self._key)
        options = self._capabilities.options(request)
        limit = options.limit or openai.omit
        wanted: ResponseFormat
        if options.enforce_schema:
            schema = strict_schema(request.schema)
            name = request.schema.__name__
            wanted = {"type": "json_schema", "json_schema": {"name": name, "schema": schema, "strict": True}}
        else:
            schema, wanted = request.schema.model_json_schema(), {"type": "json_object"}
        system = f"{request.system}\n\n{describe(schema)}"
        received = Received()

        def used() -> Usage:
            if told := received.usage:
                return self._prices.usage(told.prompt_tokens or 0, told.completion_tokens or 0)
            # A broken stream reports nothing, nor do some servers, and a run's budget must still hold.
            output = estimate_tokens(received.text + received.reasoning)
            return self._prices.usage(estimate_tokens(system + request.user), output) if output else Usage()

        try:
            async with await client.chat.completions.create(
                model=self._model,
                messages=[{"role": "system", "content": system}, {"role": "user", "content": request.user}],
                response_format=wanted,
                reasoning_effort=options.effort or openai.omit,
                max_tokens=limit if options.limit_name == "max_tokens" else openai.omit,
                max_completion_tokens=limit if options.limit_name == "max_completion_tokens" else openai.omit,
                stream=True,
                stream_options={"include_usage": True},
            ) as stream:
                self._has_answered = True
                async for chunk in stream:
                    received.add(chunk)
        except openai.APIConnectionError as error:
            remedy = "Check that it is running at DEVLOOP_OPENAI_URL."
            raise disconnected(WHO.lower(), error, remedy, used(), has_answered=self._has_answered) from None
        except openai.APIError as error:
            self._has_answered = True
            refused = isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError)
            if refused and self._capabilities.learn(request, options, error.message):
                return await self.complete(request)
            raise await self._explained(error, client, used()) from None
        except ValueError:
            # An event that is not JSON.
            raise stopped(None, used()) from None

        if received.refused or received.finish == "content_filter":
            raise stopped("refusal", used())
        if received.finish == "length":
            # A full context ends a reply with the same word as our limit does, but a higher limit would not help.
            if options.limit is None or (received.usage is not None and used().output_tokens < options.limit):
                raise stopped(CONTEXT_EXCEEDED, used())
            raise stopped("max_tokens", used(), may_raise_limit=self._capabilities.may_raise(options.limit))
        if received.finish != "stop":
            raise stopped(received.finish, used())
        return Reply(received.text, used())

    async def _explained(self, error: openai.APIError, client: openai.AsyncOpenAI, usage: Usage) -> ModelError:
        response = error.response if isinstance(error, openai.APIStatusError) else None
        status = response.status_code if response else 200
        said = error.body.get("message") if isinstance(error.body, dict) else error.body
        detail = quotable(said, [self._key, client.base_url.password])
        if OVERFLOW.search(f"{error.code} {error.type} {detail}"):
            return stopped(CONTEXT_EXCEEDED, usage)
        # OpenAI sends these as 429, like a rate limit.
        if status == 402 or BILLING.search(f"{error.code} {error.type}"):
            cause = "The account is out of credit or has reached a spend limit. Check its billing."
            return ModelError("spend_limit", f"{cause} {detail}".strip(), usage=usage)
        remedy = "Check DEVLOOP_OPENAI_KEY." if status in (401, 403) else ""
        if status == 404 or (status == 400 and "model" in detail.lower()):
            served = await _served_models(client)
            if served and self._model not in served:
                names = quotable(", ".join(served), [self._key])
                return ModelError("unknown_model", f"{WHO} has no {self._model}. Set DEVLOOP_MODEL to one of: {names}")
            if status == 404:
                remedy = f"Check DEVLOOP_MODEL, and that DEVLOOP_OPENAI_URL ends as {EXAMPLE_URL} does."
        return answered(WHO, response, error.type, detail, remedy, usage)


def _connect(url: str | None, key: str | None) -> openai.AsyncOpenAI:
    if not url or not _is_address(url):
        cause = f"The openai engine needs its server's address. Set DEVLOOP_OPENAI_URL, such as {EXAMPLE_URL}."
        raise ModelError("bad_settings", cause)
    check_key(key, "DEVLOOP_OPENAI_KEY")
    # The SDK fills what we leave out from OPENAI_* variables, which are meant for another server than this one.
    ambient = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")]
    headers: dict[str, Any] = dict.fromkeys(
        [*filter(None, ambient), "OpenAI-Organization", "OpenAI-Project"], openai.omit
    )
    token = key or "none"
    headers |= {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return openai.AsyncOpenAI(
        base_url=url, api_key=token, admin_api_key="", default_headers=headers, max_retries=0, timeout=TIMEOUT
    )


def _is_address(url: str) -> bool:
    with suppress(httpx2.InvalidURL):
        parsed = httpx2.URL(url)
        return parsed.scheme in ("http", "https") and bool(parsed.host) and (parsed.port or 0) < 2**16
    return False


def _is_loopback(url: str | None) -> bool:
    with suppress(httpx2.InvalidURL, ValueError):
        host = httpx2.URL(url or "").host
        return host == "localhost" or ip_address(host).is_loopback
    return False


async def _served_models(client: openai.AsyncOpenAI) -> list[str]:
    # The list only improves a message, and a wrong address may answer with anything.
    with suppress(Exception):
        return [str(model.id) for model in (await client.models.list(timeout=10)).data]
    return []
