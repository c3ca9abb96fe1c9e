"""Which options a model accepts. Its name says some of that; the rest is learnt from the requests that it refuses.

`learn` only ever takes options away or changes them once, so asking again while the options change comes to an end.
"""

import logging
import re
from dataclasses import dataclass
from math import inf
from typing import Literal

from devloop.models.calls import Effort, Request
from devloop.runtime.settings import Settings

logger = logging.getLogger(__name__)

WITHOUT_EFFORT = re.compile(r"claude-(3|haiku-4-5|sonnet-4-5)|gpt-[34]")
OPENAI_REASONING = re.compile(r"o\d|gpt-[5-9]")
# Servers share no error codes, only wording. Ollama calls effort "think".
ABOUT_EFFORT = re.compile(r"effort|think value|support thinking", re.IGNORECASE)
ABOUT_LIMIT = re.compile(r"max_(completion_)?tokens|in the completion|output tokens")
ABOUT_FORMAT = re.compile(r"response_format|json_schema")
HIGHEST_LIMIT = re.compile(r"(?:max_tokens: \d+ > |\[1, ?|supports at most |less than or equal to `?)([1-9]\d*)")
CONTEXT_LENGTH = re.compile(r"context length is (\d+)")


@dataclass(frozen=True)
class Options:
    effort: Effort | None
    limit: int | None
    limit_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    enforce_schema: bool = True
    """False asks only for some JSON object."""


class Capabilities:
    """What both APIs may refuse: an effort, and a high output limit."""

    def __init__(self, settings: Settings) -> None:
        self._model, self._effort = settings.model, settings.effort
        self._takes_effort = not WITHOUT_EFFORT.search(settings.model)
        self._takes_above_high = True
        self._highest_limit = inf

    def options(self, request: Request) -> Options:
        effort = self._effort or request.effort
        if effort in ("xhigh", "max") and not self._takes_above_high:
            effort = "high"
        limit = int(min(request.max_tokens, self._highest_limit))
        return Options(effort if self._takes_effort and effort != "omit" else None, limit)

    def may_raise(self, limit: int | None) -> bool:
        return limit is not None and limit < self._highest_limit

    def learn(self, request: Request, sent: Options, refusal: str) -> bool:
        """Notes what the refusal says of the options sent. True if the request would now be sent with others."""
        self._note(request, sent, refusal)
        if (options := self.options(request)) != sent:
            logger.info("%s refused %s, and is asked with %s from now on.", self._model, sent, options)
        return options != sent

    def _note(self, request: Request, sent: Options, refusal: str) -> None:
        if sent.effort and ABOUT_EFFORT.search(refusal):
            if sent.effort in ("xhigh", "max"):
                self._takes_above_high = False
            else:
                self._takes_effort = False
        if ABOUT_LIMIT.search(refusal) and (highest := HIGHEST_LIMIT.search(refusal)):
            self._highest_limit = min(self._highest_limit, int(highest[1]))


class CompatibleCapabilities(Capabilities):
    """An OpenAI-compatible server may also refuse a schema, the limit's name, or any limit."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        # Other servers ignore `max_completion_tokens` without a word, so it is not the first choice.
        self._counts_reasoning = bool(OPENAI_REASONING.match(settings.model))
        self._takes_schema = True
        self._unlimited_from = inf
        """A prompt of this many characters is sent with no limit."""

    def options(self, request: Request) -> Options:
        shared = super().options(request)
        return Options(
            shared.effort,
            shared.limit if _length(request) < self._unlimited_from else None,
            "max_completion_tokens" if self._counts_reasoning else "max_tokens",
            self._takes_schema,
        )

    def _note(self, request: Request, sent: Options, refusal: str) -> None:
        super()._note(request, sent, refusal)
        if ABOUT_FORMAT.search(refusal) and "invalid schema" not in refusal.lower():
            self._takes_schema = False
        if not sent.limit or not ABOUT_LIMIT.search(refusal) or sent.limit > self._highest_limit:
            return
        context = CONTEXT_LENGTH.search(refusal)
        if sent.limit_name == "max_tokens" and "max_completion_tokens" in refusal and not context:
            self._counts_reasoning = True
        else:
            # In a large context the prompt was at fault. Shorter ones keep the limit: a server's own may be low.
            large_context = context and int(context[1]) > 2 * sent.limit
            self._unlimited_from = min(self._unlimited_from, _length(request) if large_context else 0)


def _length(request: Request) -> int:
    return len(request.system) + len(request.user)
