"""Whether a text is another with one detail changed."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from devloop.text.language import HAN
from devloop.text.quantities import fold
from devloop.text.tokens import LONGEST
from devloop.text.words import stem
from devloop_pm.rules.lexicon import SIGNS

SHARED = 0.7
FEWEST_SHARED, LONGEST_DETAIL = 4, 3
"""In English words. Two Chinese characters count as one."""

_PIECE = re.compile(r"\d+(?:[.,:]\d+)*|[a-z]+|[^\W_]")
# What people "can" do is a function of its own: "can create a note" is no edit of "can delete a note".
_ABLE = frozenset({"can", "may", "able", "以", "能", "可", "持"})


@lru_cache(maxsize=50_000)
def _pieces(text: str) -> tuple[str, ...]:
    return tuple(map(stem, _PIECE.findall(fold(text[:LONGEST]))))


def _size(pieces: tuple[str, ...]) -> float:
    return sum(0.5 if HAN.match(piece) else 1 for piece in pieces)


def nearness(text: str, other: str) -> float:
    """The share of their words that they have in common, or 0 if the one is no near copy of the other."""
    ours, theirs = _pieces(text), _pieces(other)
    if ours == theirs or 2 * len(set(ours) & set(theirs)) < SHARED * (len(set(ours)) + len(set(theirs))) - 2:
        return 0
    steps = SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    shared = sum(_size(theirs[start:end]) for tag, start, end, *_ in steps if tag == "equal")
    changed = [step[1:] for step in steps if step[0] != "equal"]
    (start, _, since, _), (_, end, _, until) = changed[0], changed[-1]
    is_one_detail = max(_size(theirs[start:end]), _size(ours[since:until])) <= LONGEST_DETAIL
    sizes = [max(_size(theirs[old:old_end]), _size(ours[new:new_end])) for old, old_end, new, new_end in changed]
    share = 2 * shared / (_size(ours) + _size(theirs))
    if (
        shared < FEWEST_SHARED
        or share < SHARED
        or not (is_one_detail or (sum(sizes) <= LONGEST_DETAIL and share > 0.8))
    ):
        return 0
    follows_can = start > 0 and (theirs[start - 1] in _ABLE or theirs[max(start - 2, 0) : start] == ("abl", "to"))
    is_other_act = follows_can and start < end and since < until and not ours[since][0].isdigit()
    is_addition = SIGNS["addition"].find(text[:400]) and not SIGNS["addition"].find(other[:400])
    return 0 if is_other_act or is_addition else share
