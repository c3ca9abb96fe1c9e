"""The requirements that a failure concerns: those that it names, then those that share its words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from msgspec import Struct

from devloop_indexer.code.search.terms import tokens, words

MOST = 3
_COMMON = set(words("test spec src main index lib app get set has new error any all each com org 可以 能够 必须 应该"))


class Concern(Struct, frozen=True):
    id: str
    text: str
    why: str


class Requirements:
    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self._texts = dict(pairs)
        self._ids = {_bare(key): key for key in self._texts if not key.isdigit()}
        self._holders = defaultdict(list)
        for key, text in self._texts.items():
            for term in set(words(text)) - _COMMON:
                self._holders[term].append(key)

    def concerned(self, places: dict[str, str], names: str) -> tuple[Concern, ...]:
        """`places` are texts that may cite an id, by what to call them. `names` are the test's and the code's."""
        why: dict[str, str] = {}
        for place, text in places.items():
            for cited in re.findall(r"(?<![^\W_])[A-Za-z]++[-_]?\d++(?:\.\d++)*+", text):
                if key := self._ids.get(_bare(cited)):
                    why.setdefault(key, f"named in {place}")
        scores: Counter[str] = Counter()
        shared = defaultdict(list)
        spelled = {term: token for token in tokens(names) for term in words(token)}
        for term, word in spelled.items():
            for key in (holders := self._holders.get(term, ())):
                scores[key] += round(100 * log(1 + len(self._texts) / len(holders)))
                shared[key].append(word)
        best = scores.most_common(MOST)
        for key, score in best:
            if score * 3 >= best[0][1] * 2:
                why.setdefault(key, f"shares words with {', '.join(dict.fromkeys(shared[key]))}")
        return tuple(Concern(key, self._texts[key], reason) for key, reason in why.items())


def _bare(key: str) -> str:
    return re.sub(r"[-_]", "", key).casefold()
