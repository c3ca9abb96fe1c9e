"""Divides a step's work between calls. A model writes about 100 tokens a second, so the longest reply sets the pace."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import TypeVar

T = TypeVar("T")


def packed(groups: Iterable[Iterable[T]], size: int) -> Iterator[list[T]]:
    """In order, up to `size` things at a time. A group is never parted, so a larger one goes alone."""
    share: list[T] = []
    for group in map(list, groups):
        if share and len(share) + len(group) > size:
            yield share
            share = []
        share += group
    if share:
        yield share


def sample(groups: Iterable[Iterable[T]], limit: int) -> list[T]:
    """The first of every group, then the second, and so on."""
    return list(islice(filter(None, chain.from_iterable(zip_longest(*groups))), limit))
