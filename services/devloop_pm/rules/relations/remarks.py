"""A whole text, read loosely: what it is about, whatever its grammar."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from devloop.text.tokens import LONGEST, Token, tokenize
from devloop.text.vocabulary import EXCLUSIVE, FAMILIES, IMPLIES, POLES
from devloop_pm.rules.lexicon import SIGNS
from devloop_pm.rules.relations.clauses import read_clauses
from devloop_pm.rules.relations.grammar import GROUPS, NAMES

_ORDERS = frozenset({"drop", "exclude"})
_COUNTS = ("number", "count", "characters")
_PREFIX = 4
_OFFERED = re.compile(r"(?i)(?<!\bwe )\b(?:can|may|able to) \w+|(?:可以|支持)[^，。]{0,6}?[改换迁]")


class Word(Struct, frozen=True, gc=False):
    topic: str
    written: str
    kind: str

    def handles(self) -> set[str]:
        """All that `Remark.echo` may know it by."""
        parts = [self.written[:_PREFIX]] if self.written.isascii() else self.written
        return {self.topic, POLES[self.topic][0] if self.topic in POLES else self.topic, *parts}


class Remark:
    def __init__(self, text: str, *, excludes: bool) -> None:
        self.text = text = text[:LONGEST]
        self.clauses = read_clauses(text)
        # The "annual" of "the annual report" is part of a name, if its clause says so.
        names = {t.start: t for c in self.clauses for t in c.names if t.quantity and t.quantity.dimension == "period"}
        self.tokens = [replace(names[t.start], quantity=None) if t.start in names else t for t in tokenize(text)]
        self.cues = frozenset(cue for clause in self.clauses for cue in clause.cues)
        self._excludes = excludes
        self.negated = any(clause.negated for clause in self.clauses[-1:])
        self.labels = frozenset().union(*(clause.labels for clause in self.clauses))
        self.quantities = {
            (quantity.dimension.replace("number", "count"), quantity.value)
            for token in self.tokens
            if (quantity := token.quantity) and token.concept != "1 count"
        } | {(a.dimension.replace("number", "count"), a.value) for clause in self.clauses for a in clause.amounts}
        self.values = {value for _, value in self.quantities}
        self.counted = {a.noun for c in self.clauses for a in c.amounts if a.noun and a.dimension in _COUNTS}
        self.bounds = {amount.bound for clause in self.clauses for amount in clause.amounts} - {""}
        self.roles = frozenset().union(*(clause.roles for clause in self.clauses)) - GROUPS["anyone"]
        self.words = self.words_of(self.tokens)
        self.topics = frozenset(word.topic for word in self.words)
        self.said = self.topics.union(*(IMPLIES.get(topic, ()) for topic in self.topics))
        self._axes = {POLES[topic][0] for topic in self.topics if topic in POLES} - {"showing", "price"}
        self._letters = {
            letter for t in self.tokens if t.kind in (*NAMES, "light", "now") for letter in text[t.start : t.end]
        }
        self._english: dict[str, list[str]] = {}
        """By their first letters, which two forms of a word must share."""
        for part in (part for word in self.words if word.written.isascii() for part in word.written.split()):
            self._english.setdefault(part[:_PREFIX], []).append(part)
        self.handles = {*self.said, *self._axes, *self._english, *text}
        """A word has no echo here unless one of its own handles is among these."""

    @cached_property
    def signs(self) -> frozenset[str]:
        return frozenset(filter(self.shows, SIGNS))

    def shows(self, sign: str) -> bool:
        # What people "can switch" or 可以改 is a feature, and changes no requirement.
        return bool(SIGNS[sign].find(_OFFERED.sub("", self.text) if sign == "change" else self.text))

    @cached_property
    def orders(self) -> bool:
        """Whether it says that something is to go or to be different."""
        return self._excludes or "change" in self.signs or any(c.changes or c.cues & _ORDERS for c in self.clauses)

    @property
    def adds(self) -> bool:
        return "addition" in self.signs

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(token.topic for token in self.tokens if self._is_name(token))

    @cached_property
    def choices(self) -> frozenset[str]:
        """The products that it settles on."""
        return frozenset(token.topic for token in self.tokens if self._is_name(token) and self._is_chosen(token))

    def _is_name(self, token: Token) -> bool:
        """A product that no list has is known by its capital, inside a sentence."""
        if token.topic in FAMILIES:
            return bool(FAMILIES[token.topic] & EXCLUSIVE) or "only" in self.cues
        inside = self.text[: token.start].rstrip()[-1:] not in ".!?:"
        return token.kind == "word" and inside and self.text[token.start].isupper()

    def _is_chosen(self, name: Token) -> bool:
        return name.topic in FAMILIES or bool(SIGNS["chosen"].find(self.text[max(name.start - 12, 0) : name.start]))

    def words_of(self, tokens: Iterable[Token]) -> list[Word]:
        named = (t for t in tokens if t.kind in NAMES and t.topic not in GROUPS["anyone"])
        return list({t.topic: Word(t.topic, self.text[t.start : t.end].lower(), t.kind) for t in named}.values())

    def echo(self, word: Word) -> float:
        """How far it has the word, from 0 to 1. It may have its opposite, or a form of it: 批 for 审批."""
        if word.topic in self.said:
            return 1
        if word.topic in POLES and POLES[word.topic][0] in self._axes:
            return 0.8
        if word.written.isascii():
            alike = self._english.get(word.written[:_PREFIX])
            return 0.8 if alike and any(_akin(word.written, other) for other in alike) else 0
        if len(word.written) > 1 and word.written in self.text:
            return 1
        return 0.8 * sum(letter in self._letters for letter in word.written) / len(word.written)


@lru_cache(maxsize=10_000)
def remark(text: str, *, excludes: bool = False) -> Remark:
    return Remark(text, excludes=excludes)


def spelled_out(text: str, among: Iterable[str]) -> str:
    """`text` with "PR" as "pull request", if one of the others has words with those initials and none has "PR"."""
    others = " | ".join(among)

    def in_full(short: re.Match[str]) -> str:
        found = re.findall(r"\b" + " ".join(rf"{letter}[a-z]{{2,}}" for letter in short[1].lower()), others.lower())
        plain = (words for words in found if all(token.kind in NAMES for token in tokenize(words)))
        return short[0] if short[1] in others else next(plain, short[0])

    return re.sub(r"\b([A-Z]{2,3})s?\b", in_full, text[:LONGEST])


def _akin(one: str, other: str) -> bool:
    short, long = sorted((one.removesuffix("s"), other.removesuffix("s")), key=len)
    return len(short) >= _PREFIX and long.startswith(short[: max(_PREFIX + 1, len(short) - 2)])
