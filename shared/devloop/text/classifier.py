"""Tells what each sentence is to a product. `make train` trains its linear models.

One reads a sentence's words and its heading, one weighs that with its neighbours and its place, and one sorts headings.
"""

import gzip
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from operator import mul
from typing import NamedTuple

import msgspec

from devloop.text.clauses import actor_of

WEIGHTS = "classifier.json.gz"
SCALE = 100
"""Weights are stored as whole hundredths."""

_READ, _REACH = 400, 4
_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|\S")
_DIGITS = re.compile(r"\d+")


class Sentence(NamedTuple):
    text: str
    heading: str = ""
    is_item: bool = False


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


class Weights(msgspec.Struct):
    words: dict[str, tuple[int, ...]]
    """A feature's weight for each of the six chances."""
    neighbours: list[list[float]]
    """For a requirement, an exclusion, a question and context: a weight for each number of `surroundings`."""
    heading_roles: list[str]
    headings: dict[str, tuple[int, ...]]
    """A feature's weight for each of those roles."""


def features_of(sentence: Sentence) -> tuple[set[str], float, set[str]]:
    """Its words, their pairs and their ends; the weight of each of those; and its heading, length and form."""
    words = ["^", *_words(sentence.text), "$"]
    own = {*words, *map(" ".join, pairwise(words))}
    own.update(end for word in words if len(word) > 4 for end in (f"{word[:4]}-", f"-{word[-3:]}", f"-{word[-2:]}"))
    form = (f"@item {sentence.is_item}", f"@length {min(len(words) // 4, 8)}", f"@{bool(actor_of(sentence.text))}")
    return own, 4 / math.sqrt(len(own)), {*form, *_of_heading(sentence.heading)}


def classify(sentence: Sentence) -> Chances:
    own, share, around = features_of(sentence)
    sums = zip(_sums(own, _weights().words), _sums(around, _weights().words), strict=True)
    return Chances(*_softmax((share * first + second) / SCALE for first, second in sums))


def classify_together(sentences: Sequence[Sentence]) -> Iterator[Chances]:
    """For the sentences of one document, in its order."""
    alone = list(map(classify, sentences))
    for own, evidence in zip(alone, surroundings(sentences, alone), strict=True):
        wanted, exclusion, question, context = _softmax(sum(map(mul, row, evidence)) for row in _weights().neighbours)
        share = wanted / own.requirement
        yield Chances(share * own[0], share * own[1], share * own[2], exclusion, question, context)


def surroundings(sentences: Sequence[Sentence], alone: Sequence[Chances]) -> Iterator[list[float]]:
    """For each sentence: its own log chances, those of its neighbours in the same list or section, and its place."""
    chances = [(own.requirement, *own[3:]) for own in alone]
    nothing, most_so_far = (0.0,) * 4, 0.0
    for place, sentence in enumerate(sentences):
        reach = range(max(place - _REACH, 0), min(place + _REACH + 1, len(sentences)))
        near = {other: chances[other] for other in reach if other != place and sentences[other][1:] == sentence[1:]}
        mean = [sum(column) / len(near) for column in zip(*near.values(), strict=True)] or nothing
        yield [
            *(math.log(chance + 1e-4) for chance in chances[place]),
            *near.get(place - 1, nothing),
            *near.get(place + 1, nothing),
            *((*mean, *nothing) if sentence.is_item else (*nothing, *mean)),
            *(1, place == 0, place < 3, place == len(sentences) - 1, most_so_far),
        ]
        most_so_far = max(most_so_far, chances[place][0])


@lru_cache(maxsize=4096)
def classify_heading(title: str) -> dict[str, float]:
    """The chance of each role. `subject` names a part of the product, and `talk` says nothing."""
    own, share, _ = features_of(Sentence(title))
    chances = _softmax(share * score / SCALE for score in _sums(own, _weights().headings))
    return dict(zip(_weights().heading_roles, chances, strict=True))


def _softmax(scores: Iterable[float]) -> list[float]:
    total = sum(odds := list(map(math.exp, scores)))
    return [value / total for value in odds]


def _sums(features: set[str], weights: dict[str, tuple[int, ...]]) -> list[int]:
    return list(map(sum, zip(*filter(None, map(weights.get, features)), strict=True)))


def _words(text: str) -> list[str]:
    return _TOKEN.findall(_DIGITS.sub("0", text[:_READ].lower().replace("’", "'")))


@lru_cache(maxsize=256)
def _of_heading(heading: str) -> tuple[str, ...]:
    words = _words(heading[-80:])
    return tuple(f"#{part}" for part in (*words, *map("".join, pairwise(words))))


@cache
def _weights() -> Weights:
    return msgspec.json.decode(gzip.decompress((files(__package__) / WEIGHTS).read_bytes()), type=Weights)
