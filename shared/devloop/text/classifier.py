"""Tells what a sentence is to a product, by a linear model on its words and its heading. `make train` trains it."""

import gzip
import math
import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import msgspec

WEIGHTS = "classifier.json.gz"
SCALE = 100
"""Weights are stored as whole hundredths."""

_READ = 400
_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|\S")
_DIGITS = re.compile(r"\d+")


class Chances(NamedTuple):
    functional: float
    non_functional: float
    constraint: float
    exclusion: float
    question: float
    context: float

    @property
    def requirement(self) -> float:
        return self.functional + self.non_functional + self.constraint


class Features(NamedTuple):
    own: set[str]
    """Its words, their pairs, and the two ends of each long word. Together they weigh the same in any sentence."""
    around: set[str]
    """Its heading's words, its length and its form."""

    @property
    def own_weight(self) -> float:
        return 4 / math.sqrt(len(self.own))


def features_of(text: str, heading: str, *, is_item: bool) -> Features:
    words = ["^", *_words(text), "$"]
    own = {*words, *map(" ".join, pairwise(words))}
    own.update(end for word in words if len(word) > 4 for end in (f"{word[:4]}-", f"-{word[-3:]}", f"-{word[-2:]}"))
    return Features(own, {"@any", f"@item {is_item}", f"@length {min(len(words) // 4, 8)}", *_of_heading(heading)})


def classify(text: str, heading: str = "", *, is_item: bool = False) -> Chances:
    features = features_of(text, heading, is_item=is_item)
    share, own, around = features.own_weight, _sums(features.own), _sums(features.around)
    odds = [math.exp((share * first + second) / SCALE) for first, second in zip(own, around, strict=True)]
    total = sum(odds)
    return Chances(*(value / total for value in odds))


def _sums(features: set[str]) -> list[int]:
    return list(map(sum, zip(*filter(None, map(_weights().get, features)), strict=True)))


def _words(text: str) -> list[str]:
    return _TOKEN.findall(_DIGITS.sub("0", text[:_READ].lower().replace("’", "'")))


@lru_cache(maxsize=256)
def _of_heading(heading: str) -> tuple[str, ...]:
    words = _words(heading[-80:])
    return tuple(f"#{part}" for part in (*words, *map("".join, pairwise(words))))


@cache
def _weights() -> dict[str, tuple[int, ...]]:
    stored = gzip.decompress((files(__package__) / WEIGHTS).read_bytes())
    return msgspec.json.decode(stored, type=dict[str, tuple[int, ...]])
