"""Tells what each sentence is to a product. `make train` trains its linear models.

One reads a sentence's words and its heading, one weighs that with its neighbours and its place, and one sorts headings.
"""

import gzip
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby, pairwise
from operator import mul
from typing import NamedTuple

import msgspec

from devloop.text.clauses import actor_of
from devloop.text.tokens import Token, tokenize
from devloop.text.vocabulary import FAMILIES

WEIGHTS = "classifier.json.gz"
SCALE = 100
"""Weights are stored as whole hundredths."""

_READ, _REACH, _DOUBTFUL = 400, 4, 0.45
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


def word_features(text: str) -> dict[str, float]:
    """Its words, their pairs and their ends, and the whole of it if it is short."""
    words = ["^", *_words(text), "$"]
    own = {*words, *map(" ".join, pairwise(words)), " ".join(words) if len(words) < 9 else "^"}
    own.update(end for word in words if len(word) > 4 for end in (f"{word[:4]}-", f"-{word[-3:]}", f"-{word[-2:]}"))
    return _shared(own, 4)


def topics_of(text: str) -> set[str]:
    return {f"%{token.topic}" for token in tokenize(text[:_READ]) if token.kind in ("word", "light")}


def features_of(sentence: Sentence) -> dict[str, float]:
    """Its words; their topics and shapes, which carry over to unseen words; its form; and its heading."""
    text = sentence.text[:_READ]
    shapes = ["^", *(shape for shape, _ in groupby(_shape(token, text) for token in tokenize(text))), "$"]
    runs = {"~" + " ".join(shapes[start : start + size]) for size in (1, 2, 3) for start in range(len(shapes))}
    form = (f"@item {sentence.is_item}", f"@length {min(len(_words(text)) // 4, 8)}", f"@{bool(actor_of(text))}")
    own = word_features(text) | _shared(topics_of(text), 2) | _shared(runs, 2.5)
    return own | dict.fromkeys(form, 1) | _of_heading(sentence.heading[-80:])


def classify(sentence: Sentence) -> Chances:
    return Chances(*chances_of(features_of(sentence), weights().words))


def classify_together(sentences: Sequence[Sentence]) -> Iterator[Chances]:
    """For the sentences of one document, in its order."""
    alone = list(map(classify, sentences))
    for sentence, own, evidence in zip(sentences, alone, surroundings(sentences, alone), strict=True):
        wanted, exclusion, question, context = _softmax(sum(map(mul, row, evidence)) for row in weights().neighbours)
        # Prose mixes anecdotes with needs, so there neighbours can raise a doubt, but cannot overrule the words.
        share = min(wanted, 1 if sentence.is_item else max(2 * own.requirement, _DOUBTFUL)) / own.requirement
        context += wanted - share * own.requirement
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
    return dict(zip(weights().heading_roles, chances_of(word_features(title), weights().headings), strict=True))


def _softmax(scores: Iterable[float]) -> list[float]:
    total = sum(odds := list(map(math.exp, scores)))
    return [value / total for value in odds]


def chances_of(features: dict[str, float], table: dict[str, tuple[int, ...]]) -> list[float]:
    """Of each label, by a linear model's weights. Features are sorted, since a float sum depends on its order."""
    known = sorted(features.keys() & table.keys())
    values = [features[name] for name in known]
    return _softmax(
        sum(map(mul, column, values)) / SCALE for column in zip(*map(table.__getitem__, known), strict=True)
    )


def _shared(features: set[str], length: float) -> dict[str, float]:
    return dict.fromkeys(features, length / math.sqrt(len(features) or 1))


def _shape(token: Token, text: str) -> str:
    """What kind of word it is: a role, a modal, a duration, a database, or any other word with its ending."""
    if token.quantity or token.topic in FAMILIES:
        return token.quantity.dimension if token.quantity else min(FAMILIES[token.topic])
    word = text[token.start : token.end].lower()
    if token.kind in ("word", "light"):
        return next((end for end in ("ed", "ing", "ly", "s") if word.endswith(end)), "word" if word.isascii() else "字")
    return word if token.kind in ("stop", "end") else token.kind


def _words(text: str) -> list[str]:
    return _TOKEN.findall(_DIGITS.sub("0", text[:_READ].lower().replace("’", "'").replace("\u2011", "-")))


@lru_cache(maxsize=256)
def _of_heading(heading: str) -> dict[str, float]:
    words, roles = _words(heading), classify_heading(heading) if heading else {}
    parts = _shared({f"#{part}" for part in (*words, *map("".join, pairwise(words)))}, 1)
    return parts | {f"@{role}": 2 * chance for role, chance in roles.items()}


@cache
def weights() -> Weights:
    return msgspec.json.decode(gzip.decompress((files(__package__) / WEIGHTS).read_bytes()), type=Weights)
