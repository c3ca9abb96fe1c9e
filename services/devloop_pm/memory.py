"""Which of a company's conventions a run is told, and which it adds."""

from collections.abc import Iterable
from datetime import datetime

from devloop.bus.blobs import digest
from devloop.contracts.assessment import Convention
from devloop.contracts.memory import Memory
from devloop.contracts.runs import MemoryUse
from devloop.text.shortlist import canonical
from devloop.text.words import search_terms

MOST_RECALLED = 5
HALF_LIFE_DAYS = 180
# A convention applies even to a brief that shares no word with it.
LEAST_RELEVANCE = 0.3
CHARACTERS_READ = 20_000


def recall(memories: Iterable[Memory], pid: str, text: str, now: datetime) -> tuple[MemoryUse, ...]:
    """The top five by relevance × recency. What this project said itself is in its PRD already."""
    others = [memory for memory in memories if pid not in memory.projects]
    said = set(search_terms(text[:CHARACTERS_READ])) if others else set()

    def scored(memory: Memory) -> MemoryUse:
        terms = set(search_terms(f"{memory.topic} {memory.text}"))
        relevance = LEAST_RELEVANCE + (1 - LEAST_RELEVANCE) * len(terms & said) / max(len(terms), 1)
        recency = 0.5 ** (max((now - memory.time).days, 0) / HALF_LIFE_DAYS)
        return MemoryUse(id=memory.id, topic=memory.topic, text=memory.text, relevance=round(relevance * recency, 3))

    return tuple(sorted(map(scored, others), key=lambda one: -one.relevance)[:MOST_RECALLED])


def memory_of(convention: Convention, pid: str, now: datetime) -> Memory:
    key = f"m-{digest(canonical(convention.text).encode())[:12]}"
    return Memory(id=key, topic=convention.topic, text=convention.text, projects=(pid,), time=now)
