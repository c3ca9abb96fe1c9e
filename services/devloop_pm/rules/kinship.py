"""Finds a home for a requirement, or for a feature too small to stand alone, by the words that it shares."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR, THINGS, TOPICS, first_in
from devloop.text.parsing.things import EFFECTS
from devloop.text.parsing.wording import capital, is_chinese, keywords, tokens
from devloop_pm.rules.asks import Ask

Place = tuple[str, str]
"""A feature's area and name."""

_COMMON = 16
"""A word in more features than this tells nothing about any."""


def about(ask: Ask) -> list[str]:
    reading = read(ask.text)
    return keywords(f"{reading.label} {reading.thing}")[::-1]


def topic_of(ask: Ask) -> str:
    """The topic that a requirement comes to first."""
    action = read(ask.text).action[:80]
    found = [(match.start(), topic) for topic, words in TOPICS.items() if (match := words.find(action))]
    return min(found)[1] if found else ""


def _telling(text: str) -> list[str]:
    words = (word for word in tokens(text[:200]) if word not in THINGS["generic"] and word not in THINGS["no_subject"])
    return list(dict.fromkeys(keywords(" ".join(words))))


class ByName:
    """The features that the brief itself names, for requirements that stand elsewhere but are about one of them."""

    def __init__(self, places: Iterable[Place]) -> None:
        self.by_word: dict[str, dict[Place, int]] = defaultdict(dict)
        self.by_topic: dict[str, list[Place]] = defaultdict(list)
        for place in dict.fromkeys(places):
            if (topic := first_in(TOPICS, place[1])) and len(self.by_topic[topic]) < _COMMON:
                self.by_topic[topic].append(place)
            words = _telling(place[1]) or keywords(place[1])
            for word in words:
                if len(self.by_word[word]) < _COMMON:
                    self.by_word[word][place] = len(words)

    def find(self, ask: Ask) -> Place | None:
        subject = keywords(ask.scope.subject) + about(ask)
        shares: dict[Place, float] = defaultdict(float)
        for word in dict.fromkeys(subject + keywords(ask.text[:200])):
            for place, size in self.by_word.get(word, {}).items():
                shares[place] += (2 if word in subject else 1) / size
        said, kin = ask.text[:400].casefold(), self.by_topic.get(topic_of(ask), [])
        for place in shares:
            shares[place] += 2 * (len(place[1]) > 7 and place[1].casefold() in said) + (place in kin) / 2
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] >= 1 else next(iter(kin), None)


class ByContent:
    """For a requirement that names no feature, the one whose requirements share its rarest words."""

    def __init__(self, placed: Iterable[tuple[Place, Ask]]) -> None:
        self.by_word: dict[str, set[Place]] = defaultdict(set)
        for place, ask in placed:
            for word in self._words(ask):
                if len(self.by_word[word]) <= _COMMON:
                    self.by_word[word].add(place)

    @staticmethod
    def _words(ask: Ask) -> list[str]:
        reading = read(ask.text)
        return _telling(f"{reading.label} {reading.action}")

    def find(self, ask: Ask, least: float) -> Place | None:
        shares: dict[Place, float] = defaultdict(float)
        for word in self._words(ask):
            for place in sorted(places := self.by_word.get(word, set())):
                shares[place] += (0.5 if word in EFFECTS else 1) / len(places)
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] >= least else None


def merged_captions(captions: Sequence[str]) -> Mapping[str, str]:
    """Caption → a feature's name. "Order history" and "Order tracking" are two parts of "Order"."""
    counts = Counter(word for caption in dict.fromkeys(captions) for word in _telling(caption))
    families: dict[str, list[str]] = defaultdict(list)
    for caption in dict.fromkeys(captions):
        shared = [
            word
            for word in _telling(caption)
            if counts[word] > 1 and (word not in EFFECTS or word in GRAMMAR["also_nouns"])
        ]
        families[max(shared, key=counts.__getitem__, default=caption)].append(caption)
    names: dict[str, str] = {}
    for first, *others in families.values():
        words = tokens(first)
        common = [word for word in words if all(word.lower() in tokens(one.lower()) for one in others)]
        opens_all = others and words and all(one.lower().startswith(words[0].lower()) for one in others)
        name = ("" if is_chinese(first) else " ").join(common) if opens_all else ""
        names |= dict.fromkeys([first, *others], capital(name or first))
    return names
