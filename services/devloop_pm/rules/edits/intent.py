"""What a remark about a PRD means to do, by a small trained classifier. `make train` trains it."""

import gzip
import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby, pairwise
from typing import NamedTuple

import msgspec

from devloop.text.classifier import SCALE, Sentence, _softmax, _sums, features_of
from devloop.text.tokens import tokenize
from devloop_pm.rules.lexicon import SIGNS

WEIGHTS = "intent.json.gz"
_READ = 400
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


def features(text: str) -> tuple[set[str], float, set[str]]:
    """Its words, as the sentence classifier has them, and their weight; and the kinds of cue that it has."""
    own, share, _ = features_of(Sentence(text))
    letters = _HAN.findall(text[:_READ])
    own |= {run[place : place + 3] for run in letters for place in range(len(run) - 2)}
    # A last clause may take back all that came before it.
    if len(clauses := _PAUSE.split(text[:_READ].rstrip(".。!！"))) > 1:
        own |= {f">{feature}" for feature in features_of(Sentence(clauses[-1]))[0] if "-" not in feature}
    kinds = [token.kind for token in tokenize(text) if token.kind not in ("stop", "a", "light")]
    shape = ["^", *(kind for kind, _ in groupby("word" if kind == "role" else kind for kind in kinds)), "$"]
    own |= {f"%{first} {second}" for first, second in pairwise(shape)}
    signs = (name for name, sign in SIGNS.items() if sign.find(text))
    return own, share, {f"%{name}" for name in (*shape, *(f"{name} sign" for name in signs))}


@lru_cache(maxsize=4096)
def intent_of(text: str) -> Intent:
    own, share, cues = features(_COURTESY.sub("", text) or text)
    sums = zip(_sums(own, _weights()), _sums(cues, _weights()), strict=True)
    return Intent(*_softmax((share * first + second) / SCALE for first, second in sums))


@cache
def _weights() -> dict[str, tuple[int, ...]]:
    stored = gzip.decompress((files(__package__) / WEIGHTS).read_bytes())
    return msgspec.json.decode(stored, type=dict[str, tuple[int, ...]])
