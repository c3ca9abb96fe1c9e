"""Whether two texts say exactly the same. A false yes loses a requirement, so any detail of its own means no."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from devloop.text.tokens import LONGEST, tokenize

_SILENT = frozenset({"stop", "a", "to", "and", "comma", "end", "must", "why"})
_SAME_CUES = {"never": "not", "needless": "not"}
_DIRECTIONS = frozenset({"to", "from", "if", "then", "without", "instead", "becomes", "only"})
_SPELT_OUT = frozenset({"if", "then", "change", "remove", "drop", "becomes", "now"})
_WHEN = {
    "whenever": "when",
    "if": "when",
    "once": "after",
    "之后": "后",
    "之前": "前",
    "如果": "若",
    "prior to": "before",
}


class Gist(NamedTuple):
    parts: tuple[str, ...]
    """Sorted, so that most texts are told apart by one comparison."""
    row: tuple[str, ...]
    roles: tuple[str, ...]
    amounts: tuple[str, ...]


@lru_cache(maxsize=50_000)
def _gist(text: str) -> Gist:
    tokens = tokenize(text)
    parts, row = [], []
    for before, token in pairwise((tokens[0], *tokens) if tokens else ()):
        if token.kind in ("word", "role", "light", "amount"):
            if token.concept not in ("user", "use", "feature"):
                row.append(token.concept)
        elif token.kind in _SPELT_OUT:
            parts.append(_WHEN.get(token.concept, token.concept))
        elif token.kind not in _SILENT and (before is token or before.kind != token.kind):
            parts.append(_SAME_CUES.get(token.kind, token.kind))
    cues = set(parts)
    # "Up to 5" already says what is allowed, and "only admins" who may.
    if cues & {"most", "only", "not"}:
        cues.discard("can")
    if parts.count("not") > 1:
        cues.add("not twice")
    return Gist(
        (*sorted(row), *sorted(cues)),
        tuple(row),
        tuple(token.concept for token in tokens if token.kind == "role" and token.concept != "user"),
        tuple(token.concept for token in tokens if token.kind == "amount"),
    )


def repeats(one: str, other: str) -> bool:
    ours, theirs = _gist(one), _gist(other)
    if ours.parts != theirs.parts or not ours.row or max(len(one), len(other)) > LONGEST:
        return False
    if (ours.roles, ours.amounts) != (theirs.roles, theirs.amounts) or _bindings(one, other):
        return False
    # Two words that trade places trade parts too: "convert PDF to Word".
    moved = [place for place, (a, b) in enumerate(zip(ours.row, theirs.row, strict=True)) if a != b]
    return len(moved) != 2 or moved[1] - moved[0] == 1 or any(ours.row[place] in ours.roles for place in moved)


def _bindings(one: str, other: str) -> bool:
    """Whether a word such as "only" or "before" governs something else in each."""
    ours, theirs = _governed(one), _governed(other)
    return any(ours[kind] != theirs[kind] for kind in ours.keys() & theirs.keys())


def _governed(text: str) -> dict[str, list[str]]:
    governed: dict[str, list[str]] = {}
    waiting: list[str] = []
    for token in tokenize(text):
        if token.kind in _DIRECTIONS or token.concept in ("by", "for"):
            waiting.append(token.concept if token.kind == "stop" else token.kind)
        elif token.kind in ("word", "role"):
            while waiting:
                governed.setdefault(waiting.pop(), []).append(token.concept)
    return governed
