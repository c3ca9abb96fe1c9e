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


@lru_cache(maxsize=50_000)
def _gist(text: str) -> Gist:
    tokens = tokenize(text)
    parts: list[str] = []
    row: list[str] = []
    for before, token in pairwise((tokens[0], *tokens) if tokens else ()):
        if token.kind in ("word", "role", "light", "amount"):
            # "Users can export" says no more than "Support export", but "Admins can message users" does.
            if token.concept not in ("use", "feature") and (row or token.concept != "user"):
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
    return Gist((*sorted(row), *sorted(cues)), tuple(row))


def repeats(one: str, other: str) -> bool:
    ours, theirs = _gist(one), _gist(other)
    if ours.parts != theirs.parts or not ours.row or max(len(one), len(other)) > LONGEST:
        return False
    bound, also_bound = _governed(one), _governed(other)
    if any(bound[kind] != also_bound[kind] for kind in bound.keys() & also_bound.keys()):
        return False
    return _one_phrase_moved(ours.row, theirs.row) or (
        ("by" in bound) != ("by" in also_bound) and _is_passive(ours, theirs)
    )


def _one_phrase_moved(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Any greater change of order may have two words trade parts: "managers message waiters"."""
    moved = [place for place, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a != b]
    if not moved:
        return True
    ours, theirs = ours[moved[0] : moved[-1] + 1], theirs[moved[0] : moved[-1] + 1]
    return any(ours[cut:] + ours[:cut] == theirs for cut in range(len(ours)))


def _is_passive(ours: Gist, theirs: Gist) -> bool:
    return len(ours.row) == 3 and ours.row == theirs.row[::-1]


def _governed(text: str) -> dict[str, list[str]]:
    """What follows each word that gives a direction or a scope, and the order of the amounts."""
    governed: dict[str, list[str]] = {}
    waiting: list[str] = []
    for token in tokenize(text):
        if token.kind in _DIRECTIONS or token.concept in ("by", "for"):
            waiting.append(token.concept if token.kind == "stop" else token.kind)
        elif token.quantity:
            governed.setdefault("amount", []).append(token.concept)
        elif token.kind in ("word", "role"):
            while waiting:
                governed.setdefault(waiting.pop(), []).append(token.concept)
    return governed
