"""Whether a text is another with one detail changed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from devloop.text.amounts import PROPER_NAME
from devloop.text.language import HAN
from devloop.text.quantities import fold, without_amounts
from devloop.text.tokens import LONGEST, tokenize
from devloop.text.vocabulary import FAMILIES
from devloop.text.words import stem

SHARED = 0.6
FEWEST_SHARED, LONGEST_DETAIL = 2.5, 3
"""In English words. Two Chinese characters count as one."""

_PIECE = re.compile(r"\d+(?:[.,:]\d+)*|[a-z]+\d*|[^\W_]")
_ABLE = frozenset({"can", "may", "abl", "能"})
_SILENT, _CAN, _MUST = re.compile("[的是为]"), re.compile("可以?|能够|支持"), re.compile("必须|需要?|应当|应该")
_PREPOSITIONS = frozenset(
    {"by", "via", "in", "on", "at", "to", "as", "with", "from", "for", "through", "以", "过", "到", "成", "给"}
)


class _Change(NamedTuple):
    start: int
    end: int
    """Among the pieces of the earlier text."""

    new: tuple[str, ...]


@lru_cache(maxsize=50_000)
def _pieces(text: str) -> tuple[str, ...]:
    plain = _MUST.sub("须", _CAN.sub("能", _SILENT.sub("", fold(text[:LONGEST]))))
    return tuple(map(stem, _PIECE.findall(plain)))


def _size(pieces: tuple[str, ...]) -> float:
    return sum(0.5 if HAN.match(piece) else 1 for piece in pieces)


def nearness(text: str, other: str) -> float:
    """The share of their words that they have in common, or 0 if the one is no near copy of the other."""
    ours, theirs = _pieces(text), _pieces(other)
    if ours == theirs or 2 * len(set(ours) & set(theirs)) < SHARED * (len(set(ours)) + len(set(theirs))) - 2:
        return 0
    steps = SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    shared = sum(_size(theirs[start:end]) for tag, start, end, *_ in steps if tag == "equal")
    changes = [_Change(start, end, ours[since:until]) for tag, start, end, since, until in steps if tag != "equal"]
    longest = max(max(_size(theirs[change.start : change.end]), _size(change.new)) for change in changes)
    share = 2 * shared / (_size(ours) + _size(theirs))
    if shared < FEWEST_SHARED or share < SHARED or longest > LONGEST_DETAIL or len(changes) > 2 or _adds(text, other):
        return 0
    return share if _is_one_detail(text, other, changes) else 0


def _is_one_detail(text: str, other: str, changes: Sequence[_Change]) -> bool:
    """Of two changes, the first may be only another way to say it."""
    theirs, first, last = _pieces(other), changes[0], changes[-1]
    if first is not last and _is_value(text, last.new):
        if _is_other_function(theirs, first.start, first.end) and not _is_value(other, theirs[last.start : last.end]):
            return False
        # Other words in the subject, with another value, make a rule of its own.
        return _size(theirs[: first.start]) >= 1.5 and not _opposes(text, other)
    swaps = [change for change in changes if change.start < change.end and change.new]
    if swaps and any(piece[0].isdigit() for change in changes for piece in change.new):
        return first is last and _pieces(without_amounts(text)) == _pieces(without_amounts(other))
    is_other_function = any(_is_other_function(theirs, swap.start, swap.end) for swap in swaps)
    return (first is last or _is_verb(theirs, first.start, first.end)) and not is_other_function


def _is_value(text: str, pieces: tuple[str, ...]) -> bool:
    """Whether they are an amount, a proper name, or one of a known set of alternatives."""
    values = [text[token.start : token.end] for token in tokenize(text) if token.quantity or token.topic in FAMILIES]
    return not set(pieces).isdisjoint(_pieces(" ".join([*values, *PROPER_NAME.findall(text)])))


def _opposes(text: str, other: str) -> bool:
    """As a lower limit does an upper one."""
    ours, theirs = ({token.kind for token in tokenize(side)} & {"most", "least"} for side in (text, other))
    return len(ours | theirs) > max(len(ours), len(theirs))


def _is_verb(pieces: tuple[str, ...], start: int, end: int) -> bool:
    """Whether those words are likely only another way to say it, as "get a" is for "receive a"."""
    return (
        0 < start <= end < len(pieces)
        and end - start <= 2
        and pieces[end] in _PREPOSITIONS | {"a", "an", "the", "everi"}
    )


def _adds(text: str, other: str) -> bool:
    ours, theirs = (any(token.kind == "also" for token in tokenize(side)) for side in (text, other))
    return ours and not theirs


def _is_other_function(pieces: tuple[str, ...], start: int, end: int) -> bool:
    """Whether the changed words are the verb or the object of what people can do.

    "Can delete a note" and "can create a list" are no edits of "can create a note". "Can pay by card" is of "by cash".
    """
    if start and pieces[start - 1][0].isdigit():
        # The same number of other things.
        return True
    able = next((place for place in range(start, 0, -1) if pieces[place - 1] in _ABLE), None)
    if able is None:
        return False
    between = pieces[able + (pieces[able : able + 1] == ("to",)) : start]
    is_label = end - start == 1 and len(pieces[start]) == 1 and pieces[start].isascii()
    return not between or (end == len(pieces) and _PREPOSITIONS.isdisjoint(between) and not is_label)
