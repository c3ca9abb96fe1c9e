"""A finished reply from a model, with bounded retries."""

import asyncio
import logging
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace

from devloop.contracts.runs import Usage
from devloop.models.calls import ModelClient, ModelError, Reply, Request

logger = logging.getLogger(__name__)

ATTEMPTS = 4
OUTAGE_SECONDS = 60
"""An outage gets further attempts, until the waits add up to this."""
FIRST_WAIT, LONGEST_WAIT = 0.5, 16
LONGEST_RETRY_AFTER = 60
MOST_OUTPUT_TOKENS = 64_000


async def ask(client: ModelClient, request: Request, wasted: Callable[[Usage], Awaitable[None]]) -> Reply:
    """A finished reply, whose text the caller checks. `wasted` hears of each attempt that cost tokens and gave none."""
    # Outages are counted apart, so that one does not use up the attempts for a reply that is cut short.
    failures: Counter[bool] = Counter()
    waited = 0.0
    while True:
        try:
            return await client.complete(request)
        except ModelError as error:
            if error.usage.tokens:
                await wasted(error.usage)
            failures[error.outage] += 1
            may_wait = error.outage and waited < OUTAGE_SECONDS
            if error.retry_after is None or (failures[error.outage] >= ATTEMPTS and not may_wait):
                raise
            if error.retry_after > LONGEST_RETRY_AFTER:
                raise ModelError(error.code, f"{error} It asks for a wait of {error.retry_after:.0f} s.") from error
            if error.code == "max_tokens":
                if request.max_tokens >= MOST_OUTPUT_TOKENS:
                    raise
                request = replace(request, max_tokens=min(2 * request.max_tokens, MOST_OUTPUT_TOKENS))
            # The jitter is added to a server's own wait too, or parallel calls would all come back at once.
            back_off = min(FIRST_WAIT * 2 ** (failures[error.outage] - 1), LONGEST_WAIT)
            wait = error.retry_after + random.uniform(0.5, 1) * back_off
            logger.info("Attempt %d failed, and the next is in %.1f s: %s", failures.total(), wait, error)
            await asyncio.sleep(wait)
            waited += wait
