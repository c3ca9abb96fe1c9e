"""From a person's text to weighted terms. It is never parsed as query syntax."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import log

from msgspec import Struct

from devloop.project.errors import Invalid
from devloop.text.words import stem
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.search.index import Index
from devloop_indexer.code.search.terms import CHINESE, FILLER, pairs, parts, terms, tokens, without_filler, words
from devloop_indexer.code.search.translations import translate

Glossary = Mapping[str, str | Iterable[str]]
"""A term, and what the code calls it: `{"手机号": ["phone", "mobile"]}`. It is read in both directions."""

JOINED = 0.5
MOST_TERMS = 200


class Query(Struct, frozen=True):
    weights: dict[str, float]
    rarity: dict[str, float]
    """Inverse document frequency. Both mappings hold only terms that some file has."""
    labels: dict[str, str]
    """Each term as the person wrote it, or as `手机号 → phone`. Joined terms have none."""
    asked: dict[str, float]
    """The text's own words, and its Chinese characters at half a word each."""
    answers: dict[str, set[str]]
    """Which of `asked` each term stands for."""
    absent: dict[str, float]
    """The weights of the terms that no file has. A commit's subject still may."""

    def share(self, found: Iterable[str]) -> float:
        """How much of the text these terms say, from 0 to 1."""
        met = set().union(*(self.answers[term] for term in self.answers.keys() & found))
        return sum(worth for unit, worth in self.asked.items() if unit in met) / (sum(self.asked.values()) or 1)

    def worth(self, found: Iterable[str]) -> float:
        return sum(self.weights[term] * self.rarity[term] for term in self.weights.keys() & found)

    def named(self, found: Iterable[str]) -> str:
        """The most telling of these terms, for people."""
        held = self.weights.keys() & found
        names: dict[str, float] = {}
        last = ""
        for term in filter(held.__contains__, self.labels):
            name, worth = self.labels[term], self.worth([term])
            if CHINESE.fullmatch(name) and CHINESE.fullmatch(last) and last[-1] == name[0]:
                name, worth = last + name[1:], worth + names.pop(last)
            names[last := name] = worth
        return ", ".join(sorted(names or held, key=lambda name: (-names.get(name, 0), name))[:5])


def query_of(analysis: Analysis, index: Index, text: str, glossary: Glossary | None = None) -> Query:
    if not text.strip():
        raise Invalid("The text to look for is empty.", remedy="Give a few words, or a name from the code.")
    written, text = text, without_filler(text)
    weights, labels = _written(text)
    answers = {term: set(units(term) if CHINESE.match(term) else [term]) for term in labels}
    for first, second in pairwise(part for token in tokens(text) for part in parts(token)):
        answers.setdefault(stem(first + second), set()).update((stem(first), stem(second)))
    for source, meaning, weight in meanings(analysis, written, glossary or {}):
        more, named = _written(meaning)
        for term, share in more.items():
            answers.setdefault(term, set()).update(units(source))
            weights[term] = max(weights.get(term, 0), share * weight)
        labels |= {term: f"{source} → {label}" for term, label in named.items() if term not in labels}
    counts = {term: count for term in weights if (count := index.count(term))}
    rarity = {term: log(1 + len(analysis.files) / count) for term, count in counts.items()}
    kept = sorted(rarity, key=lambda term: -weights[term] * rarity[term])[:MOST_TERMS]
    absent = dict([(term, weight) for term, weight in weights.items() if term not in counts][:MOST_TERMS])
    return Query({term: weights[term] for term in kept}, rarity, labels, units(text), answers, absent)


def units(text: str) -> dict[str, float]:
    """What a text says, in pieces that can be found or missed, each with its worth."""
    return dict.fromkeys("".join(CHINESE.findall(text)), 0.5) | dict.fromkeys(words(CHINESE.sub(" ", text)), 1.0)


def _written(text: str) -> tuple[dict[str, float], dict[str, str]]:
    labels: dict[str, str] = {}
    latin: list[str] = []
    for token in tokens(text):
        if CHINESE.match(token):
            labels |= {pair: pair for pair in pairs(token)}
        else:
            latin += parts(token)
    labels |= {stem(word): word.lower() for word in reversed(latin)}
    telling = [term for term in labels if term not in FILLER] or list(labels)
    joined = [stem(first + second) for first, second in pairwise(latin)]
    joined += [term for term in terms(text) if term not in labels and not CHINESE.match(term)]
    return dict.fromkeys(joined, JOINED) | dict.fromkeys(telling, 1.0), labels


def meanings(analysis: Analysis, text: str, glossary: Glossary) -> Iterable[tuple[str, str, float]]:
    """Pieces of the text, each with another name for it and the weight of that."""
    asked = set(words(text)) | set("".join(CHINESE.findall(text)))
    for term, others in glossary.items():
        names = [term, *([others] if isinstance(others, str) else others)]
        if source := next((name for name in names if (needed := words(name)) and asked.issuperset(needed)), None):
            yield from ((source, name, 1.0) for name in names if name != source)
    yield from translate(analysis, text)
