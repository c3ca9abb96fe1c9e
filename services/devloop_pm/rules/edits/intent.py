"""What a remark about a PRD means to do, by a small trained classifier. `make train` trains it."""

import gzip
import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby, pairwise
from typing import NamedTuple

import msgspec

from devloop.text.classifier import chances_of, word_features
from devloop.text.tokens import tokenize
from devloop_pm.rules.lexicon import SIGNS

WEIGHTS = "intent.json.gz"
_READ = 400
_SILENT = ("stop", "a", "light")
_COURTESY = re.compile(r"(?i)[,，] ?(?:thanks|thank you|cheers|ta|谢谢|辛苦了?)\W*$")
_HAN, _PAUSE = re.compile(r"[\u4e00-\u9fff]+"), re.compile(r"[,;](?!\d)|[，；]| but | so ")


class Intent(NamedTuple):
    """The chance of each."""

    add: float
    answer: float
    change: float
    could: float
    define: float
    must: float
    none: float
    retire: float
    should: float
    unclear: float

    @property
    def priority(self) -> float:
        return self.must + self.should + self.could


def features(text: str) -> dict[str, float]:
    """Its words, those of its last clause, which may take back all before it, and the kinds of cue that it has."""
    text = _COURTESY.sub("", text[:_READ]) or text
    words = word_features(text)
    more = {run[place : place + 3] for run in _HAN.findall(text) for place in range(len(run) - 2)}
    if len(clauses := _PAUSE.split(text.rstrip(".。!！"))) > 1:
        more |= {f">{feature}" for feature in word_features(clauses[-1]) if "-" not in feature}
    kinds = ("word" if token.kind == "role" else token.kind for token in tokenize(text) if token.kind not in _SILENT)
    shape = ["^", *(kind for kind, _ in groupby(kinds)), "$"]
    more |= {f"%{first} {second}" for first, second in pairwise(shape)}
    cues = [*shape, *(f"{name} sign" for name, sign in SIGNS.items() if sign.find(text))]
    return words | dict.fromkeys(more, words["^"]) | {f"%{cue}": 1 for cue in cues}


@lru_cache(maxsize=4096)
def intent_of(text: str) -> Intent:
    return Intent(*chances_of(features(text), _weights()))


@cache
def _weights() -> dict[str, tuple[int, ...]]:
    stored = gzip.decompress((files(__package__) / WEIGHTS).read_bytes())
    return msgspec.json.decode(stored, type=dict[str, tuple[int, ...]])
