"""Whether a text is another with one detail changed."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from devloop.text.language import HAN
from devloop.text.quantities import fold, without_amounts
from devloop.text.tokens import LONGEST, tokenize
from devloop.text.words import stem

SHARED = 0.6
FEWEST_SHARED, LONGEST_DETAIL = 2.5, 3
"""In English words. Two Chinese characters count as one."""

_PIECE = re.compile(r"\d+(?:[.,:]\d+)*|[a-z]+\d*|[^\W_]")
_ABLE = frozenset({"can", "may", "abl", "以", "能", "可", "持"})
_PREPOSITIONS = frozenset(
    {"by", "via", "in", "on", "at", "to", "as", "with", "from", "for", "through", "为", "到", "成", "给"}
)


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
    sizes = [max(_size(theirs[start:end]), _size(ours[since:until])) for start, end, since, until in changed]
    share = 2 * shared / (_size(ours) + _size(theirs))
    if shared < FEWEST_SHARED or share < SHARED or max(sizes) > LONGEST_DETAIL or _adds(text, other):
        return 0
    swaps = [(start, end) for start, end, since, until in changed if start < end and since < until]
    if swaps and any(piece[0].isdigit() for *_, since, until in changed for piece in ours[since:until]):
        # With another subject as well as another amount, it is a rule of its own.
        return share * (len(changed) == 1 and _pieces(without_amounts(text)) == _pieces(without_amounts(other)))
    is_one_detail = len(changed) == 1 or (len(changed) == 2 and _is_verb(theirs, *changed[0][:2]))
    return share * (is_one_detail and not any(_is_other_function(theirs, *swap) for swap in swaps))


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
