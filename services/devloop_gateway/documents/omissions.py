"""What a reader leaves out of a file, collected for the run's result."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MOST_NAMED = 8
LONGEST_NAME = 60

Omission = tuple[str, str]
"""A kind of content, in the plural, and the words or the place of one instance."""

# Readers call one another several levels deep, and each upload has a thread of its own.
_collected: ContextVar[list[Omission]] = ContextVar("omissions")


def omit(kind: str, name: str = "") -> None:
    name = " ".join(name.split())
    _collected.get([]).append((kind, name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"))


@contextmanager
def collecting() -> Iterator[list[Omission]]:
    token = _collected.set(omissions := list[Omission]())
    try:
        yield omissions
    finally:
        _collected.reset(token)


def described(omissions: Iterable[Omission]) -> tuple[str, ...]:
    """A line for each kind, such as "Hidden sheets (2): Lists; Old"."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for kind, name in omissions:
        kinds[kind].append(name)
    lines = []
    for kind, names in kinds.items():
        named = list(dict.fromkeys(filter(None, names)))
        listed = "; ".join(named[:MOST_NAMED]) + "; …" * (len(named) > MOST_NAMED)
        lines.append(f"{kind} ({len(names):,}): {listed}".removesuffix(": "))
    return tuple(lines)
