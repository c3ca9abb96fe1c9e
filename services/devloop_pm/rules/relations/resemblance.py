"""How far a piece of feedback is about one earlier requirement, rather than merely like it."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from devloop.text.tokens import Token
from devloop_pm.rules.relations.grammar import GROUPS, NAMES
from devloop_pm.rules.relations.limits import outlasts
from devloop_pm.rules.relations.remarks import Remark, Word
from devloop_pm.rules.relations.subjects import verb_of

_LEEWAY = 0.85
"""Scales the likeness that signs need. Lower, it misses fewer conflicts and raises more false alarms."""


class Scale:
    """Weighs words by how few of the earlier requirements have them."""

    def __init__(self, earlier: Sequence[Remark]) -> None:
        self._earlier = earlier
        self._weights: dict[Word, float] = {}

    def weight(self, word: Word) -> float:
        if word not in self._weights:
            handles = word.handles()
            holders = max(
                1, sum([old.echo(word) > 0.5 for old in self._earlier if not handles.isdisjoint(old.handles)])
            )
            slight = len(word.written) == 1 or word.kind == "role" or word.topic in GROUPS["plain"]
            self._weights[word] = (0.5 if slight else 1) * holders**-0.5
        return self._weights[word]

    def shared(self, words: Iterable[Word], other: Remark) -> float:
        return sum([self.weight(word) * echo for word in words if (echo := other.echo(word))])

    def share(self, words: Sequence[Word], other: Remark) -> float:
        return self.shared(words, other) / self.whole(words)

    def whole(self, words: Iterable[Word]) -> float:
        return sum(map(self.weight, words)) or 1


class Pair:
    def __init__(self, new: Remark, old: Remark, scale: Scale) -> None:
        self.new, self.old, self.scale = new, old, scale
        measures = {dimension for dimension, _ in old.quantities}
        others = {dimension for dimension, _ in new.quantities - old.quantities}
        if "time" in others and any(outlasts(a, b) or outlasts(b, a) for a in new.clauses for b in old.clauses):
            others.remove("time")
        # "Raise the age to 21" shares no word with "at least 18 years old".
        named = bool(others) and any(new.topics & GROUPS.get(f"of_{name}", set()) - old.said for name in measures)
        self._named = named
        lifted = "any" in others and bool(old.cues & {"most", "least"})
        self.other_amount = bool(others & measures) or (named and "count" in others) or lifted
        self.counts_alike = self.other_amount and not new.counted.isdisjoint(old.counted)
        self.quotes = bool(others and new.values & old.values and new.values - old.values)
        """Whether it names the requirement's own number beside another."""

        ours, theirs = scale.shared(new.words, old), scale.shared(old.words, new)
        self.shared = min(ours, theirs) + named / 2
        """About 1 for each word that they share and no other requirement has."""
        self.cover = theirs / scale.whole(old.words)
        """The share of the requirement that the feedback mentions."""
        self.focus = ours / scale.whole(new.words)
        """The share of the feedback that the requirement mentions."""
        self.displeased = new.orders or "complaint" in new.signs or (self.quotes and "not" in new.cues - old.cues)
        hints = (self.other_amount + self.quotes) * self.displeased + self.counts_alike
        self.closeness = self.shared * (1 + self.cover / 2) + hints / 2
        self.alone = False
        """Whether no other requirement has the uncommon kind of amount that the feedback gives."""
        self.standing = 0.0
        """Its closeness as a share of the closest requirement's."""

        self.apart = bool(new.labels and old.labels) and new.labels.isdisjoint(old.labels) and not new.orders
        self.narrower_ban = "ban" in new.signs and not new.orders and self.focus < 0.9
        """Whether it is a formal ban on a case of its own, which adds to the requirement."""

    def has(self, shared: float, cover: float) -> bool:
        return self.shared >= _LEEWAY * shared and self.cover >= _LEEWAY * cover

    @property
    def anchored(self) -> bool:
        """Whether they share more than one stray Chinese character."""
        return self._named or sum(self.old.echo(word) * len(word.written) for word in self.new.words) > 1.5

    @cached_property
    def own_signs(self) -> set[str]:
        return {sign for sign in self.new.signs if not self.old.shows(sign)}

    @property
    def mentions(self) -> bool:
        """Whether it only asks that something be shown or announced."""
        return not self.own_signs.isdisjoint({"notice", "display"})

    @property
    def either_side(self) -> bool:
        return {clause.timing for clause in (*self.new.clauses, *self.old.clauses)} >= {"before", "after"}

    @cached_property
    def other_act(self) -> bool:
        """Whether it lets people do something that the requirement does not mention."""
        verbs = self.new.words_of(filter(None, map(verb_of, self.new.clauses)))
        return bool(verbs) and not any(map(self.old.echo, verbs))

    @cached_property
    def same_deed(self) -> bool:
        """Whether it has the very verb that the requirement forbids, and something more of it."""
        if not self.old.negated or self.other_act:
            return False
        verbs = {word.topic for word in self.old.words if word.topic in GROUPS["verbs"] - GROUPS["plain"] - {"request"}}
        nouns = [{t.topic for t in one.tokens if t.kind in (*NAMES, "light")} - verbs for one in (self.new, self.old)]
        return bool(verbs & self.new.topics and nouns[0] & nouns[1] - GROUPS["anyone"])

    @cached_property
    def siblings(self) -> bool:
        """Whether each has a word of its own in one place, as in "receipts are kept" and "scans are kept"."""
        return not _slots(self.new, self.old).isdisjoint(_slots(self.old, self.new))

    @cached_property
    def parallel(self) -> bool:
        """Whether it is the earlier sentence with another subject put in. Who means the same thing keeps its name."""
        ours, theirs = ([t for t in one.tokens if t.kind not in ("end", "a")] for one in (self.new, self.old))
        frames = [[token.kind if token.quantity else token.topic for token in row] for row in (ours, theirs)]
        matcher = SequenceMatcher(None, frames[0], frames[1])
        swaps = (
            _own(self.new, ours[start:end], self.old) and _own(self.old, theirs[since:until], self.new)
            for _, start, end, since, until in matcher.get_opcodes()
            if "," not in frames[0][start : start + 1] + frames[1][since : since + 1]
        )
        return bool({"non", "非"} & (self.new.topics ^ self.old.topics)) or (matcher.ratio() >= 0.6 and any(swaps))


def pairs_of(new: Remark, earlier: Sequence[Remark]) -> list[Pair]:
    scale = Scale(earlier)
    pairs = [Pair(new, old, scale) for old in earlier]
    closest = max(pair.closeness for pair in pairs) or 1
    for pair in pairs:
        pair.standing = pair.closeness / closest
    if len(measured := [pair for pair in pairs if pair.other_amount]) == 1 and not _is_common(new):
        measured[0].alone = True
    return pairs


def _is_common(one: Remark) -> bool:
    """Whether its amounts are of kinds that any subject may have."""
    return {dimension for dimension, _ in one.quantities} <= {"time", "period", "count", "any", "size", "money"}


def _own(one: Remark, tokens: Iterable[Token], other: Remark) -> set[str]:
    return {word.topic for word in one.words_of(tokens) if other.echo(word) < 0.5}


def _slots(one: Remark, other: Remark) -> set[tuple[str, str]]:
    """The neighbours of its own words."""
    own = _own(one, one.tokens, other) - GROUPS["plain"]
    row = [t for t in one.tokens if t.kind in (*NAMES, "amount", "comma", "end", "light", "most", "least")]
    names = [token.quantity.dimension if token.quantity else token.topic for token in row]
    pairs = [(a, b) for a, b in pairwise(names) if not {a, b} & {",", "end"}]
    return {("", b) for a, b in pairs if a in own} | {(a, "") for a, b in pairs if b in own}
