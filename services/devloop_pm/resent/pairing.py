"""Pairs each line of a new version with the line that it was."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache

from devloop.text.shortlist import Shortlist
from devloop.text.tokens import tokenize
from devloop_pm.resent.lines import Line

ALIKE = 0.5
"""The likeness from which two lines are one line, reworded."""

_SAME_PLACE, _SAME_LABEL = 0.2, 0.5
_WEIGHTS = {"word": 1.0, "light": 0.5, "role": 0.5, "amount": 0.5}
_NEAREST = 5


def pair_lines(old: Sequence[Line], new: Sequence[Line]) -> dict[int, int]:
    """The number of a new line → that of the old one. The order of the lines does not matter."""
    pairs: dict[int, int] = {}
    for identity in _IDENTITIES:
        taken, waiting = set(pairs.values()), defaultdict(list)
        for line in (line for line in reversed(old) if line.number not in taken):
            waiting[identity(line, old)].append(line.number)
        for line in (line for line in new if line.number not in pairs):
            if numbers := waiting.get(identity(line, new)):
                pairs[line.number] = numbers.pop()
    taken = set(pairs.values())
    for _, number, was in sorted(_candidates(old, new, pairs)):
        if number not in pairs and was not in taken:
            pairs[number] = was
            taken.add(was)
    return pairs


def _above(line: Line, lines: Sequence[Line]) -> str:
    return lines[line.parent - 1].key if line.parent else ""


# The same words may stand in several places, so the narrowest identity goes first.
_IDENTITIES: tuple[Callable[[Line, Sequence[Line]], Hashable], ...] = (
    lambda line, lines: (line.key, _above(line, lines), line.epic, line.kind, line.priority),
    lambda line, _: (line.key, line.epic, line.kind),
    lambda line, _: line.key,
    lambda line, _: (line.gist, line.actor),
)


def _candidates(old: Sequence[Line], new: Sequence[Line], same: dict[int, int]) -> Iterator[tuple[float, int, int]]:
    """The lines that may be rewordings, as the negative of their score and their new and old numbers."""
    taken = set(same.values())
    left = {line.number: line for line in old if line.number not in taken}
    unpaired = [line for line in new if line.number not in same]
    shortlist = Shortlist()
    for line in left.values() if unpaired else ():
        shortlist.add(str(line.number), line.text)
    labels_hold = all(new[number - 1].label == old[was - 1].label for number, was in same.items())
    labelled = {line.label: line.number for line in left.values() if line.label and labels_hold}
    anchors = {0: 0, **same, len(new) + 1: len(old) + 1}
    for line in unpaired if left else ():
        in_place = {anchors[line.number + step] - step for step in (-1, 1) if line.number + step in anchors}
        near = {*map(int, shortlist.nearest(line.text, _NEAREST)), *in_place, labelled.get(line.label, 0)}
        for was in (left[number] for number in near if number in left):
            score = likeness(line.text, was.text) + _SAME_PLACE * (was.number in in_place)
            score += _SAME_LABEL * (labelled.get(line.label) == was.number)
            if score >= ALIKE and (line.form == "heading") == (was.form == "heading"):
                yield -score, line.number, was.number


def likeness(first: str, second: str) -> float:
    """From 0 to 1. Many requirements share who acts, and a rewording often changes the amount, so those count half."""
    ours, theirs = _topics(first), _topics(second)
    total = sum(ours.values()) + sum(theirs.values())
    return sum(ours[topic] + theirs[topic] for topic in ours.keys() & theirs.keys()) / total if total else 0


@lru_cache(maxsize=50_000)
def _topics(text: str) -> dict[str, float]:
    return {
        token.quantity.dimension if token.quantity else token.topic: _WEIGHTS[token.kind]
        for token in tokenize(text)
        if token.kind in _WEIGHTS
    }
