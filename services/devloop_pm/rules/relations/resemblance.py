"""How far a piece of feedback is about one earlier requirement, rather than merely like it."""

from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from math import sqrt

from devloop.text.tokens import Token
from devloop.text.vocabulary import GROUPS
from devloop_pm.rules.relations.remarks import Remark, Word


class Pair:
    def __init__(self, new: Remark, old: Remark, weight: Callable[[Word], float]) -> None:
        self.new, self.old, self._weight = new, old, weight
        measures = {dimension for dimension, _ in old.quantities}
        # "Raise the age to 21" shares no word with "at least 18 years old".
        self.names_amount = any(new.topics & GROUPS.get(f"of_{name}", frozenset()) - old.said for name in measures)
        self.other_amount = any(dimension in measures for dimension, _ in new.quantities - old.quantities)
        self.quotes = not {value for _, value in new.quantities}.isdisjoint(value for _, value in old.quantities)
        self.shared = min(self._shared(new.words, old), self._shared(old.words, new)) + self.names_amount / 2
        """About 1 for each word that they share and no other requirement has."""
        self.cover = self.share(old.words, new)
        """The share of the requirement that the feedback mentions."""
        self.displeased = new.orders or "complaint" in new.signs or "not" in new.cues - old.cues
        hints = (self.names_amount + self.quotes) * self.displeased + self.names_amount
        self.closeness = self.shared * (1 + self.cover / 2) + hints / 2
        self.standing = 0.0
        """Its closeness as a share of the closest requirement's."""

    def share(self, words: Sequence[Word], other: Remark) -> float:
        return self._shared(words, other) / (sum(map(self._weight, words)) or 1)

    def _shared(self, words: Iterable[Word], other: Remark) -> float:
        return sum([self._weight(word) * echo for word in words if (echo := other.echo(word))])

    @property
    def focus(self) -> float:
        """The share of the feedback that the requirement mentions."""
        return self.share(self.new.words, self.old)

    @property
    def close(self) -> bool:
        return self.shared >= 0.76 and self.cover >= 0.21

    @property
    def anchored(self) -> bool:
        """Whether they share more than one stray Chinese character."""
        return sum(self.old.echo(word) * len(word.written) for word in self.new.words) > 1.5

    @property
    def own_signs(self) -> frozenset[str]:
        return self.new.signs - self.old.signs

    @property
    def mentions(self) -> bool:
        """Whether it only asks that something be shown or announced."""
        return not self.own_signs.isdisjoint({"notice", "display"})

    @cached_property
    def other_act(self) -> bool:
        """Whether it lets people do something that the requirement does not mention."""
        verbs = self.new.words_of(clause.verb for clause in self.new.clauses if clause.verb)
        return bool(verbs) and not any(map(self.old.echo, verbs))

    @cached_property
    def parallel(self) -> bool:
        """Whether it is the earlier sentence with another subject put in."""
        ours, theirs = ([t for t in side.tokens if t.kind not in ("end", "a")] for side in (self.new, self.old))
        frames = [[token.kind if token.quantity else token.topic for token in row] for row in (ours, theirs)]
        matcher = SequenceMatcher(None, frames[0], frames[1])
        return matcher.ratio() >= 0.6 and any(
            _has_own(self.new, ours[start:end], self.old) and _has_own(self.old, theirs[since:until], self.new)
            for _, start, end, since, until in matcher.get_opcodes()
            if "," not in frames[0][start : start + 1] + frames[1][since : since + 1]
        )


def pairs_of(new: Remark, earlier: Sequence[Remark]) -> list[Pair]:
    @cache
    def weight(word: Word) -> float:
        """The fewer of the earlier requirements have it, the more."""
        holders = max(1, sum([old.echo(word) > 0.5 for old in earlier]))
        slight = len(word.written) == 1 or word.kind == "role" or word.topic in GROUPS["plain"]
        return (0.5 if slight else 1) / sqrt(holders)

    pairs = [Pair(new, old, weight) for old in earlier]
    closest = max(pair.closeness for pair in pairs) or 1
    for pair in pairs:
        pair.standing = pair.closeness / closest
    return pairs


def _has_own(side: Remark, tokens: Iterable[Token], other: Remark) -> bool:
    return any(other.echo(word) < 0.5 for word in side.words_of(tokens))
