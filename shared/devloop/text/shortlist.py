"""Finds the few texts, among thousands, that a new one could be about."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import islice, pairwise
from math import log
from threading import Lock

from cachetools import LRUCache

from devloop.text.tokens import tokenize
from devloop.text.vocabulary import FAMILIES, IMPLIES

_POSTINGS = 300
"""About how many a query reads, whatever the number of texts."""
_ROOMY = 20
"""A list at least this long is filled up with faint likenesses. Who asks for fewer wants only close ones."""
_FEWEST_KEPT = 200
"""A shorter list is made again in no time."""

_SPACE = re.compile(r" (?!(?<=[^\W\u3400-\u9fff] )(?:[^\W\u3400-\u9fff]|[-+.,]\d)|(?<=\d[.,] )\d|(?<=[-+] )\d)")
"""One that keeps neither two words nor two numbers apart."""
_POWER, _BITS = re.compile("[²³¹⁰-⁹]+"), re.compile(r"(\d ?[KMG])b(?![a-z])")
_PUNCTUATION = str.maketrans("。‘’“”", ".''\"\"")


class Shortlist:
    def __init__(self) -> None:
        self._keys: list[str] = []
        self._texts: list[str] = []
        self._postings: dict[str, dict[int, None]] = {}
        """Term → the places of its texts, as an ordered set."""
        self._own: set[str] = set()
        """The terms whose places it does not share with the list that it was copied from."""
        self._echoing: defaultdict[str, list[int]] = defaultdict(list)
        self._echoed = 0

    @classmethod
    def of(cls, keys: list[str], texts: list[str]) -> "Shortlist":
        """Goes on from a recent list that began the same, since most changes only add to a PRD."""
        with _RECENT_LOCK:
            known = _RECENT.get(opening := tuple(texts[:3]), Shortlist())
        if keys[: len(known)] != known._keys or texts[: len(known)] != known._texts:
            known = Shortlist()
        shortlist = known._copy()
        for key, text in zip(keys[len(known) :], texts[len(known) :], strict=True):
            shortlist.add(key, text)
        if len(shortlist) == len(known) or not _FEWEST_KEPT <= len(shortlist) <= _RECENT.maxsize:
            return shortlist
        with _RECENT_LOCK:
            _RECENT[opening] = shortlist
        return shortlist._copy()

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, key: str, text: str) -> None:
        place, postings, terms = len(self._keys), self._postings, _terms(text)
        for term in terms - self._own:
            postings[term] = {**postings.get(term, {})}
        self._own |= terms
        for term in terms:
            postings[term][place] = None
        self._keys.append(key)
        self._texts.append(text)

    def nearest(self, text: str, limit: int) -> list[str]:
        """Keys, best first. A text that shares nothing that matters is left out."""
        counts = sorted((len(self._postings[term]), term) for term in _terms(text) if term in self._postings)
        weights = {term: round(1000 * log(1 + len(self._keys) / count)) for count, term in counts}
        scores: dict[int, int] = {}
        budget = max(_POSTINGS, 4 * limit)
        unread: list[str] = []
        # Rare terms find the candidates. Common ones, too long to read through, only rank them.
        for count, term in counts:
            if count > budget and len(scores) >= limit:
                unread.append(term)
                continue
            weight = weights[term]
            if count > budget:
                unread.append(term)
                weight = 0
            for place in reversed([*islice(reversed(self._postings[term]), max(budget, limit))]):
                scores[place] = scores.get(place, 0) + weight
            budget -= count
        best = sorted(scores, key=scores.__getitem__, reverse=True)
        if unread:
            for term in unread:
                weight = weights[term]
                for place in scores.keys() & self._postings[term].keys():
                    scores[place] += weight
            best.sort(key=scores.__getitem__, reverse=True)
        if limit >= _ROOMY and len(best) < limit:
            best += [place for place in self._faintly_like(text, limit) if place not in scores]
        return [self._keys[place] for place in best[:limit]]

    def _faintly_like(self, text: str, limit: int) -> list[int]:
        """Echoes are listed only now, since among many texts there is seldom room for them."""
        for place, added in enumerate(self._texts[self._echoed :], self._echoed):
            for echo in _echoes(added):
                self._echoing[echo].append(place)
        self._echoed = len(self)
        places = (place for echo in _echoes(text) for place in self._echoing.get(echo, ())[-limit:])
        return [place for place, _ in Counter(places).most_common()]

    def _copy(self) -> "Shortlist":
        """Only of a list to which nothing more is added."""
        copy = Shortlist()
        copy._keys, copy._texts, copy._postings = self._keys.copy(), self._texts.copy(), self._postings.copy()
        return copy


_RECENT: LRUCache[tuple[str, ...], Shortlist] = LRUCache(25_000, getsizeof=len)
_RECENT_LOCK = Lock()


@lru_cache(maxsize=50_000)
def _terms(text: str) -> frozenset[str]:
    """Neighbours count as a term too: among thousands of similar texts every word is common, but few pairs are."""
    tokens = tokenize(text)
    topics = [
        token.topic
        for token in tokens
        if token.kind in ("word", "role") or (token.quantity and token.quantity.dimension == "number")
    ]
    terms = {*topics, *map(" ".join, pairwise(topics))}
    for topic in topics:
        if topic in FAMILIES:
            terms.update(f"#{family}" for family in FAMILIES[topic])
        terms.update(IMPLIES.get(topic, ()))
    if "guest" in terms or "anonymous" in terms:
        terms.add("login")
    return frozenset(terms or (token.topic for token in tokens if token.kind == "light"))


def _echoes(text: str) -> list[str]:
    """Weaker likenesses, for when there is room: a Chinese character, the start of a word, a kind of amount."""
    echoes: set[str] = set()
    for token in tokenize(text):
        if token.quantity:
            echoes.add(token.quantity.dimension.replace("number", "count"))
        elif token.kind in ("word", "role") and token.topic != "user":
            written = text[token.start : token.end].lower()
            echoes.update([token.topic, written[:4]] if written.isascii() else [token.topic, *written])
    return sorted(echoes)


@lru_cache(maxsize=50_000)
def canonical(text: str) -> str:
    """Equal for two texts that say the same in the same words."""
    # NFKC alone would turn 10² into 102.
    marked = _POWER.sub(r"^\g<0>", text.replace("\ufeff", "").replace("\u200b", ""))
    # And folding the case would turn megabits into megabytes.
    marked = _BITS.sub(r"\1bit", marked)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", marked).casefold())
    spaced = " ".join(folded.translate(_PUNCTUATION).split()).rstrip(" .!;,")
    return _SPACE.sub("", spaced)
