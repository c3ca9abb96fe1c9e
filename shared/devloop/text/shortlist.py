"""Finds the few texts, among thousands, that a new one could be about."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache
from heapq import heapreplace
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
_POWER, _BITS = re.compile("[²³¹⁰-⁹]+"), re.compile(r"b(?:(?<=\d[KMG]b)|(?<=\d [KMG]b))(?![a-z])")
_PUNCTUATION = str.maketrans("。‘’“”", ".''\"\"")
_KIN = {
    topic: {*IMPLIES.get(topic, ()), *(f"#{family}" for family in FAMILIES.get(topic, ()))}
    for topic in {*IMPLIES, *FAMILIES}
}
"""The terms that a topic brings with it."""


class Shortlist:
    def __init__(self) -> None:
        self._keys: list[str] = []
        self._texts: list[str] = []
        self._postings: dict[str, dict[int, None]] = {}
        """Term → the places of its texts, as an ordered set."""
        self._own: set[str] = set()
        """The terms whose places it does not share with the list that it was copied from."""
        self._worded: dict[str, tuple[str, ...]] = {}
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
        place, postings, terms, words = len(self._keys), self._postings, _terms(text), canonical(text)
        for term in terms - self._own:
            postings[term] = {**postings.get(term, {})}
        self._own |= terms
        for term in terms:
            postings[term][place] = None
        self._keys.append(key)
        self._texts.append(text)
        self._worded[words] = (*self._worded.get(words, ()), key)

    def worded_as(self, text: str) -> tuple[str, ...]:
        """The keys of those that say the same in the same words, oldest first."""
        return self._worded.get(canonical(text), ())

    def nearest(self, text: str, limit: int) -> list[str]:
        """Keys, best first. A text that shares nothing that matters is left out."""
        postings, size = self._postings, len(self._keys)
        scores: dict[int, int] = {}
        budget = max(_POSTINGS, 4 * limit)
        unread: list[tuple[int, dict[int, None]]] = []
        # Rare terms find the candidates. Common ones, too long to read through, only rank them.
        for count, term in sorted([(len(postings[term]), term) for term in _terms(text) if term in postings]):
            weight, places = round(1000 * log(1 + size / count)), postings[term]
            if count <= budget:
                for place in places:
                    scores[place] = scores[place] + weight if place in scores else weight
                budget -= count
                continue
            unread.append((weight, places))
            if len(scores) < limit:
                for place in reversed([*islice(reversed(places), max(budget, limit))]):
                    scores.setdefault(place, 0)
                budget -= count
        best = _ranked(scores, unread, limit)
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
        copy._worded = self._worded.copy()
        return copy


_RECENT: LRUCache[tuple[str, ...], Shortlist] = LRUCache(25_000, getsizeof=len)
_RECENT_LOCK = Lock()


def _ranked(scores: dict[int, int], unread: list[tuple[int, dict[int, None]]], limit: int) -> list[int]:
    """The best places, once the unread terms have had their say. Of two equals, the one that led before wins."""
    best = sorted(scores, key=scores.__getitem__, reverse=True)
    if not unread or not limit:
        return best[:limit]
    leaders, floor = [(-1, 0)] * min(limit, len(best)), -1
    bonus = sum([weight for weight, _ in unread])
    # Each starts with every unread term, and is dropped as soon as those that it lacks put it behind the leaders.
    for rank, place in enumerate(best):
        if (score := scores[place] + bonus) <= floor:
            break
        for weight, places in unread:
            if place not in places and (score := score - weight) <= floor:
                break
        else:
            heapreplace(leaders, (score, -rank))
            floor = leaders[0][0]
    return [best[-behind] for _, behind in sorted(leaders, reverse=True)]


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
    for topic in _KIN.keys() & topics:
        terms |= _KIN[topic]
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
    marked = _POWER.sub(lambda power: f"^{power[0]}", text.replace("\ufeff", "").replace("\u200b", ""))
    # And folding the case would turn megabits into megabytes.
    marked = _BITS.sub("bit", marked)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", marked).casefold())
    plain = folded if folded.isascii() else folded.translate(_PUNCTUATION)
    spaced = " ".join(plain.split()).rstrip(" .!;,")
    return _SPACE.sub("", spaced)
