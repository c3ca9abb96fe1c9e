"""A few slots, which companies take in turn."""

import asyncio
import heapq
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count


class Turns:
    """A free slot goes to the waiting company that holds the fewest, and there to its oldest event."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._held: Counter[str] = Counter()
        self._waiting: dict[str, list[tuple[int, int, asyncio.Future[None]]]] = {}
        """Longest unserved first."""
        self._arrivals = count()

    @asynccontextmanager
    async def slot(self, company: str, seq: int) -> AsyncIterator[None]:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting.setdefault(company, []), (seq, next(self._arrivals), turn))
        self._deal()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._free += 1
                self._held -= Counter([company])
                self._deal()

    def _deal(self) -> None:
        while self._free and self._waiting:
            company = min(self._waiting, key=self._held.__getitem__)
            *_, turn = heapq.heappop(queue := self._waiting.pop(company))
            if queue:
                self._waiting[company] = queue
            if not turn.cancelled():
                self._free -= 1
                self._held[company] += 1
                turn.set_result(None)
