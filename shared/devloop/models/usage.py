"""What a call used, and what that costs."""

from dataclasses import dataclass

from devloop.contracts.runs import Usage
from devloop.runtime.settings import Settings

CACHE_WRITE_RATE = 1.25
CACHE_READ_RATE = 0.1


@dataclass(frozen=True)
class Prices:
    """US dollars for a million tokens."""

    input: float = 0
    output: float = 0

    def overridden(self, settings: Settings) -> "Prices":
        return Prices(
            self.input if settings.input_price is None else settings.input_price,
            self.output if settings.output_price is None else settings.output_price,
        )

    def usage(self, input_tokens: int, output_tokens: int, *, cache_written: int = 0, cache_read: int = 0) -> Usage:
        billed = input_tokens + CACHE_WRITE_RATE * cache_written + CACHE_READ_RATE * cache_read
        return Usage(
            input_tokens=input_tokens + cache_written + cache_read,
            output_tokens=output_tokens,
            cost_usd=(billed * self.input + output_tokens * self.output) / 1e6,
        )
