"""A typed reply from a model, with bounded retries."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from dataclasses import replace

from pydantic import ValidationError

from devloop.contracts.runs import Usage
from devloop.models.calls import ModelClient, ModelError, Reply, Request

logger = logging.getLogger(__name__)

ATTEMPTS = 4
FIRST_WAIT = 0.5
LONGEST_WAIT = 60
MOST_OUTPUT_TOKENS = 64_000


async def ask(client: ModelClient, request: Request, wasted: Callable[[Usage], Awaitable[None]]) -> Reply:
    """A reply that fits the request's schema. `wasted` hears of each attempt that cost tokens and gave none."""
    attempt = 0
    while True:
        attempt += 1
        try:
            return _checked(await client.complete(request), request)
        except ModelError as error:
            if error.usage.tokens:
                await wasted(error.usage)
            if error.retry_after is None or attempt == ATTEMPTS:
                raise
            if error.retry_after > LONGEST_WAIT:
                raise ModelError(error.code, f"{error} It asks for a wait of {error.retry_after:.0f} s.") from error
            if error.code == "max_tokens":
                if request.max_tokens >= MOST_OUTPUT_TOKENS:
                    raise
                request = replace(request, max_tokens=min(2 * request.max_tokens, MOST_OUTPUT_TOKENS))
            logger.info("Attempt %d failed: %s", attempt, error)
            await asyncio.sleep(error.retry_after or random.uniform(0.5, 1) * FIRST_WAIT * 2 ** (attempt - 1))


def _checked(reply: Reply, request: Request) -> Reply:
    try:
        request.schema.model_validate_json(reply.text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the reply"
        raise ModelError(
            "invalid_reply",
            f"The model's reply does not fit its schema ({place}: {first['msg']}).",
            retry_after=0,
            usage=reply.usage,
        ) from None
    return reply
