"""A whole text, read loosely: what it is about, whatever its grammar."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from devloop.text.tokens import LONGEST, Token, tokenize
from devloop.text.vocabulary import GROUPS, IMPLIES
from devloop_pm.rules.lexicon import SIGNS
from devloop_pm.rules.relations.clauses import NAMES, read_clauses

_PREFIX = 4
"""Letters that two forms of an English word must share."""
# What people "can switch" or 可以改 is a feature, and changes no requirement.
_OFFERED = re.compile(r"(?i)(?<!\bwe )\b(?:can|may|able to) \w+|(?:可以|支持)[^，。]{0,6}?[改换迁]")


class Word(NamedTuple):
    topic: str
    written: str
    kind: str


class Remark:
    def __init__(self, text: str) -> None:
        self.text = text = text[:LONGEST]
        self.clauses, self.tokens = read_clauses(text), tokenize(text)
        self.cues = frozenset(cue for clause in self.clauses for cue in clause.cues)
        self.roles = frozenset(role for clause in self.clauses for role in clause.roles)
        self.negated = any(clause.negated for clause in self.clauses[-1:])
        self.quantities = {(a.dimension, a.value) for clause in self.clauses for a in clause.amounts}
        self.words = self.words_of(self.tokens)
        self.topics = frozenset(word.topic for word in self.words)
        self.said = self.topics.union(*(IMPLIES.get(topic, ()) for topic in self.topics))
        self._letters = {c for t in self.tokens if t.kind in (*NAMES, "light", "now") for c in text[t.start : t.end]}
        self._prefixes = {part[:_PREFIX] for word in self.words for part in word.written.split()}

    @cached_property
    def signs(self) -> frozenset[str]:
        stated = _OFFERED.sub("", self.text)
        return frozenset(name for name, sign in SIGNS.items() if sign.find(stated if name == "change" else self.text))

    @cached_property
    def orders(self) -> bool:
        """Whether it says that something is to go or to be different."""
        return "change" in self.signs or bool(self.cues & {"drop", "exclude"}) or any(c.changes for c in self.clauses)

    @property
    def adds(self) -> bool:
        return "addition" in self.signs

    def words_of(self, tokens: Iterable[Token]) -> list[Word]:
        named = (t for t in tokens if t.kind in NAMES and t.topic not in GROUPS["anyone"])
        return list({t.topic: Word(t.topic, self.text[t.start : t.end].lower(), t.kind) for t in named}.values())

    def echo(self, word: Word) -> float:
        """How far it has the word, from 0 to 1. It may have a form of it: 批 for 审批."""
        if word.topic in self.said:
            return 1
        if word.written.isascii():
            return 0.8 if word.written[:_PREFIX] in self._prefixes else 0
        return 0.8 * sum(letter in self._letters for letter in word.written) / len(word.written)


remark = lru_cache(maxsize=10_000)(Remark)
