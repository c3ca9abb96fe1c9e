"""Merges two edits of one text, or of one list."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

_WORD = re.compile(r"\s*+(?:\d++(?:[.,:]\d++)*+|[\u3400-\u9fff]|[^\W\u3400-\u9fff]++(?:['’]\w++)?|\S)")
_STOPS = " .。"
MOST_WORDS = 2_000
"""The work of a comparison grows with the square of this."""


class _Edit(NamedTuple):
    start: int
    end: int
    words: tuple[str, ...]


def merge_words(base: str, ours: str, theirs: str) -> str | None:
    """`base` with the changes of both sides. None if they changed the same words, or replaced neighbouring ones."""
    words, *sides = (_WORD.findall(" " + text.rstrip(_STOPS)) for text in (base, ours, theirs))
    if max(map(len, (words, *sides))) > MOST_WORDS:
        return ours if theirs in (base, ours) else theirs if ours == base else None
    edits = sorted({edit for side in sides for edit in _edits(words, side)})
    if any(_collide(first, second) for first, second in pairwise(edits)):
        return None
    for edit in reversed(edits):
        words[edit.start : edit.end] = edit.words
    return "".join(words).strip() + ours[len(ours.rstrip(_STOPS)) :]


def _edits(base: Sequence[str], side: Sequence[str]) -> list[_Edit]:
    steps = SequenceMatcher(None, base, side, autojunk=False).get_opcodes()
    return [_Edit(start, end, tuple(side[first:last])) for step, start, end, first, last in steps if step != "equal"]


def _collide(first: _Edit, second: _Edit) -> bool:
    """ "7 days" must not become "10 weeks" because one side wrote "10 days" and the other "7 weeks"."""
    if first.end != second.start:
        return first.end > second.start
    added, changed = sorted((first, second), key=lambda edit: edit.end - edit.start)
    return added.end > added.start or changed.end == changed.start or not changed.words


def merge_lists(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Their entries, less those that we took out, and then those that we added."""
    kept = (entry for entry in theirs if entry in ours or entry not in base)
    return list(dict.fromkeys([*kept, *(entry for entry in ours if entry not in base)]))
