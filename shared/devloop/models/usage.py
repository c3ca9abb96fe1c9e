"""What a call used, and what that costs."""

import logging
import re
from dataclasses import dataclass

from devloop.contracts.runs import Usage
from devloop.runtime.settings import Settings

logger = logging.getLogger(__name__)

CACHE_WRITE_RATE = 1.25
CACHE_READ_RATE = 0.1


@dataclass(frozen=True)
class Prices:
    """US dollars for a million tokens."""

    input: float
    output: float
    assumed: bool = False

    def usage(self, input_tokens: int, output_tokens: int, *, cache_written: int = 0, cache_read: int = 0) -> Usage:
        billed = input_tokens + CACHE_WRITE_RATE * cache_written + CACHE_READ_RATE * cache_read
        return Usage(
            input_tokens=input_tokens + cache_written + cache_read,
            output_tokens=output_tokens,
            cost_usd=(billed * self.input + output_tokens * self.output) / 1e6,
            price_assumed=self.assumed,
        )


KNOWN = {
    "claude-fable-5-2": Prices(8, 40),
    "claude-haiku-4-5": Prices(1, 5),
    "claude-opus-5-5": Prices(4, 20),
    "claude-sonnet-4-6": Prices(3, 15),
    "claude-sonnet-5-5": Prices(2, 10),
    "claude-sonnet-5-6": Prices(2, 10),
}
FREE = Prices(0, 0)
ASSUMED = Prices(15, 75, assumed=True)
"""Above every known price, so that the cost budget pauses a run early and not late."""


def prices_of(settings: Settings, *, local: bool = False) -> Prices:
    """The prices that are set, else the known ones. An unknown model is free only on a `local` server."""
    listed = KNOWN.get(re.sub(r"-\d{8}$", "", settings.model), FREE if local else ASSUMED)
    prices = Prices(
        listed.input if settings.input_price is None else settings.input_price,
        listed.output if settings.output_price is None else settings.output_price,
        assumed=listed.assumed and None in (settings.input_price, settings.output_price),
    )
    if prices.assumed:
        logger.warning(
            "The price of %s is not known. Costs and the cost budget assume $%g in and $%g out for a million tokens, "
            "which is not what you are billed. Set DEVLOOP_INPUT_PRICE and DEVLOOP_OUTPUT_PRICE.",
            settings.model,
            prices.input,
            prices.output,
        )
    return prices
