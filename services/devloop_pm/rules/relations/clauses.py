"""A requirement as clauses, each of which says one thing about one subject."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from devloop.text.tokens import Token, tokenize
from devloop.text.vocabulary import FAMILIES, GROUPS, IMPLIES

NAMES = frozenset({"word", "role"})
NEGATIONS = frozenset({"not", "never", "needless", "drop"})
_CHANGES = frozenset({"becomes", "now", "instead", "replace"})
_MODALS = frozenset({"can", "must", "never"})
_FORCES = _MODALS | NEGATIONS | _CHANGES | {"change", "remove", "exclude", "only", "amount", "without"}
_COUNTING = frozenset({"most", "least", "only", "becomes"})
_JOINTS = frozenset({"comma", "end", "and"})
_UNNUMBERED = {"unlimited": (inf, "any"), "forever": (inf, "time")}
_MOST_CLAUSES = 12


class Amount(NamedTuple):
    value: float
    dimension: str
    bound: str
    """`most`, `least` or empty."""
    token: Token


class Clause:
    """All that the rules ask of a clause, worked out once, since it meets forty others."""

    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self.text, self.tokens = text, tokens
        self.cues = cues = frozenset([token.kind for token in tokens])
        self.main, aside, waived = _scopes(tokens)
        self.condition, self.waived = topics(aside), topics(waived)
        self.terms = frozenset([token.topic for token in tokens if token.kind == "word"])
        """The topics of its subject."""
        self.said = topics(tokens).union(*map(IMPLIES.__getitem__, IMPLIES.keys() & self.terms))
        """Its terms, its roles and what they imply."""
        self.roles = frozenset([token.topic for token in self.main if token.kind == "role"]) - GROUPS["anyone"]
        self.labels = frozenset([topic for topic in self.terms if topic.endswith(" number")])
        """The numbers that name a thing: "report 17"."""
        self.families = families_of(self.terms)
        self.verb = next((b for a, b in pairwise(t for t in self.main if t.kind != "stop") if a.kind == "can"), None)
        self.sole_actors = _sole_actors(self.main) if "only" in cues else frozenset()
        self.amounts = list(_amounts(tokens))
        # "No page may take over 2 s" sets a limit. It does not forbid pages.
        is_limit = any(amount.bound for amount in self.amounts)
        self.negated = not is_limit and any(token.kind in NEGATIONS for token in self.main)
        # "Raise the limit to 5" orders a change, and "can raise the limit" is a feature.
        self.changes = bool(cues & _CHANGES) or ({"change", "to"} <= cues and "can" not in cues)
        self.adds = "also" in cues and not self.changes

    def has(self, *concepts: str) -> bool:
        return any(token.concept in concepts for token in self.tokens)

    def quote(self, first: Token, last: Token | None = None) -> str:
        return self.text[first.start : (last or first).end]


def topics(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset([token.topic for token in tokens if token.kind in NAMES])


def families_of(terms: Iterable[str]) -> set[str]:
    return {family for term in terms for family in FAMILIES.get(term, ())}


@lru_cache(maxsize=50_000)
def read_clauses(text: str) -> tuple[Clause, ...]:
    tokens = tokenize(text)
    parts: list[list[Token]] = []
    for piece in _pieces([_settled(text, tokens, place) for place in range(len(tokens))]):
        if parts and not _stands_alone(parts[-1], piece):
            parts[-1] += piece
        else:
            parts.append(piece[1:] if piece[0].kind in _JOINTS else piece)
    return tuple(Clause(text, part) for part in islice(parts, _MOST_CLAUSES))


def _settled(text: str, tokens: Sequence[Token], place: int) -> Token:
    """With the kind that its neighbours give it."""
    token = tokens[place]
    if token.kind == "remove" and any(t.kind in ("can", "never") for t in tokens[:place][-2:]):
        return replace(token, kind="word", topic="cancel" if token.concept == "取消" else "delete")
    # 一个 is "a", unless something is being counted.
    if token.concept == "1 count" and text[token.start] == "一" and _COUNTING.isdisjoint(t.kind for t in tokens):
        return replace(token, kind="a")
    return replace(token, kind="word") if _is_name(tokens, place) else token


def _is_name(tokens: Sequence[Token], place: int) -> bool:
    """Whether an amount or a "not" only says which thing: "report 17", "the annual report", "that are not paid"."""
    token = tokens[place]
    if not token.quantity:
        return token.kind == "not" and any(t.concept in ("that", "which", "who") for t in tokens[:place][-2:])
    before, after = tokens[:place], tokens[place + 1 :]
    counts = bool(after) and after[0].kind in (*NAMES, "light")
    if token.quantity.dimension == "period":
        return counts and bool(before) and before[-1].concept in ("the", "keep")
    follows_name = bool(before) and before[-1].kind in (*NAMES, "light")
    return token.quantity.dimension == "number" and follows_name and not counts


def _pieces(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Each but the first begins with its separator. Reasons ("so that…") are left out, since they require nothing."""
    pieces: list[list[Token]] = [[]]
    in_reason = False
    for token in tokens:
        in_reason = token.kind == "why" or (in_reason and token.kind not in ("comma", "end"))
        if token.kind in _JOINTS and not in_reason:
            pieces.append([token])
        elif not in_reason:
            pieces[-1].append(token)
    return (piece for piece in pieces if piece and piece[-1].kind not in _JOINTS)


def _stands_alone(part: Sequence[Token], piece: Sequence[Token]) -> bool:
    """It does after a full stop, or if it and the part before it both assert something."""
    before, after = {token.kind for token in part}, {token.kind for token in piece}
    if piece[0].kind == "end" or "word" not in before:
        return piece[0].kind == "end"
    if piece[0].kind == "and":
        return piece[1].kind in NEGATIONS
    return bool(after & _FORCES or before & (NEGATIONS | {"remove", "exclude", "only"}))


def _scopes(tokens: Sequence[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """What is asserted, on what condition, and without what."""
    scopes: dict[str, list[Token]] = {"main": [], "if": [], "without": []}
    scope = "main"
    for token in tokens:
        if token.kind == "then" and scope == "main":
            # Chinese marks a condition at its end: 发货后.
            while scopes["main"] and scopes["main"][-1].kind in NAMES:
                scopes["if"].append(scopes["main"].pop())
        scope = token.kind if token.kind in scopes else "main" if token.kind in (*_MODALS, "comma") else scope
        scopes[scope].append(token)
    return scopes["main"], scopes["if"], scopes["without"]


def _sole_actors(main: Sequence[Token]) -> frozenset[str]:
    """The people that "only" picks out: "only chefs can", "managers only"."""
    place = next((place for place, token in enumerate(main) if token.kind == "only"), len(main))
    after = main[place + 1 :]
    subject = list(takewhile(lambda token: token.kind not in ("can", "must"), after))
    if roles := [end for end, token in enumerate(subject, 1) if token.kind == "role"]:
        return topics(subject[: roles[-1]])
    return topics(subject if len(subject) < len(after) else (t for t in main[:place][-2:] if t.kind == "role"))


def _amounts(tokens: Sequence[Token]) -> Iterator[Amount]:
    bound = ""
    for token in tokens:
        if token.kind in ("most", "least"):
            bound = token.kind
        elif token.kind in _UNNUMBERED:
            yield Amount(*_UNNUMBERED[token.kind], "", token)
        elif token.kind == "amount" and token.quantity:
            yield Amount(token.quantity.value, token.quantity.dimension, bound, token)
            bound = ""
