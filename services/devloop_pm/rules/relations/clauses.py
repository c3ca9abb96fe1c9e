"""A requirement as clauses, each of which says one thing about one subject."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise
from math import inf
from typing import NamedTuple

from devloop.text.tokens import Token
from devloop.text.vocabulary import FAMILIES, IMPLIES, POLES
from devloop_pm.rules.relations.grammar import CHANGES, GROUPS, NAMES, NEGATIONS, scopes, split_clauses, topics

_UNNUMBERED = {
    "unlimited": (inf, "any"),
    "forever": (inf, "time"),
    "immediately": (0, "time"),
    "several": (inf, "several"),
}
_SPARES = {"guest": ["login"], "anonymous": ["login"], "public": ["login"], "immediately": ["approve"]}
_BEFORE = frozenset({"before", "prior to", "until", "unless", "前", "之前", "以前"})
_AFTER = frozenset({"after", "once", "后", "之后", "以后"})
_ASIDES = frozenset({"if", "without", "then"})
_MEASURES = frozenset({"amount", "most", *_UNNUMBERED})
_MOST_CLAUSES = 12
NOTHING: frozenset[str] = frozenset()


class Amount(NamedTuple):
    value: float
    dimension: str
    variant: str
    bound: str
    """`most`, `least` or empty."""
    token: Token
    noun: str = ""
    """What it counts."""


class Clause:
    """All that the rules ask of a clause, worked out once, since it meets forty others."""

    # A clause without the cue for one of these has none of it.
    condition = waived = labels = families = spares = NOTHING
    """`labels` are numbers that name a thing: "report 17". `spares` is what people need not do, said or implied."""
    amounts: Sequence[Amount] = ()
    qualified = False
    timing = ""
    """`before` or `after` its condition, or empty."""

    def __init__(self, text: str, tokens: Sequence[Token], inherited: Sequence[Token] = ()) -> None:
        self.text = text
        self.tokens = tokens
        self.cues = cues = frozenset([token.kind for token in tokens])
        self.main = [*inherited, *tokens]
        aside: list[Token] = []
        if not cues.isdisjoint(_ASIDES):
            self.main, aside, waived = scopes(self.main)
            self.condition, self.waived = topics(aside), topics(waived)
            self.qualified = bool(aside or waived)
            self.timing = "before" if self.has(*_BEFORE) else "after" if self.has(*_AFTER) else ""

        self.names = [*inherited, *[token for token in tokens if token.kind in NAMES]]
        self.row = [token.topic for token in self.names]
        self.terms = terms = frozenset([token.topic for token in self.names if token.kind == "word"])
        """The topics of its subject."""
        self.said = frozenset(self.row).union(*map(IMPLIES.__getitem__, IMPLIES.keys() & terms))
        """Its terms, its roles and what they imply."""
        self.roles = _roles(text, self.main) if "role" in cues else NOTHING
        self.polar = not POLES.keys().isdisjoint(terms)
        """Whether one of its terms has an opposite."""
        if labels := [topic for topic in terms if topic.endswith(" number")]:
            self.labels = frozenset(labels)
        if members := FAMILIES.keys() & terms:
            self.families = NOTHING.union(*map(FAMILIES.__getitem__, members))
        if (implied := [_SPARES[token.topic] for token in self.main if token.topic in _SPARES]) or self.waived:
            self.spares = self.waived.union(*implied) - GROUPS["anyone"]

        if "free" in terms or not cues.isdisjoint(_MEASURES):
            self.amounts = _amounts(tokens, cues)
        self.negated = not cues.isdisjoint(NEGATIONS) and any(token.kind in NEGATIONS for token in self.main)
        if self.negated and not aside and any(amount.bound for amount in self.amounts):
            # "No page may take over 2 s" sets a limit. It does not forbid pages.
            self.amounts = [amount._replace(bound="most") for amount in self.amounts]
            self.negated = False

        to_amount = len(self.amounts) == 1 and any(a.kind == "to" and b.quantity for a, b in pairwise(tokens))
        self.changes = to_amount or (not cues.isdisjoint(CHANGES) and self._is_order())
        if self.changes and len(self.amounts) > 1:
            # The 7 of "from 7 to 14 days" and of "14 days instead of 7" is what goes.
            going = {b for a, b in pairwise(tokens) if a.kind in ("from", "instead")}
            self.amounts = [amount for amount in self.amounts if amount.token not in going]
        self.adds = "also" in cues and not self.changes

    def _is_order(self) -> bool:
        """As "Raise the limit" and "the limit is raised to 5" are, and "show the amount raised" is not."""
        ordered = "change" not in self.cues or (
            "can" not in self.cues and (self.opens_with("change") or "to" in self.cues)
        )
        return ordered and not any(a.kind == "change" and b.kind == "a" for a, b in pairwise(self.tokens))

    def opens_with(self, kind: str) -> bool:
        return (
            next((token.kind for token in self.tokens if token.kind not in ("stop", "must", "now", "comma")), "")
            == kind
        )

    def has(self, *concepts: str) -> bool:
        return not {token.concept for token in self.tokens}.isdisjoint(concepts)

    def quote(self, first: Token, last: Token | None = None) -> str:
        return self.text[first.start : (last or first).end]

    def span_of(self, topic: str) -> tuple[int, int]:
        """With its version, if one follows."""
        for name, following in pairwise([*self.names, None]):
            if name and name.topic == topic:
                return name.start, following.end if following and following.topic in self.labels else name.end
        return 0, 0

    def word_for(self, topic: str) -> str:
        return self.text[slice(*self.span_of(topic))]


class Clash(NamedTuple):
    reason: str
    """A key of `messages.toml`."""
    likeness: float
    new: str = ""
    old: str = ""
    span: tuple[int, int] | None = None
    """Where `old` stands in the earlier text, if `new` can simply take its place."""


@lru_cache(maxsize=50_000)
def read_clauses(text: str) -> tuple[Clause, ...]:
    clauses: list[Clause] = []
    for part in islice(split_clauses(text), _MOST_CLAUSES):
        clauses.append(Clause(text, part, _inherited(clauses[-1], part) if clauses else ()))
    return tuple(clauses)


def _inherited(before: Clause, part: Sequence[Token]) -> Sequence[Token]:
    subject = [name for name in before.names if name.kind == "word"]
    if not any(token.kind == "word" for token in part):
        # "Refund within 7 days, admins only": the second part is about the first one's subject.
        return subject
    # "Invoices are numbered and cannot be altered."
    return subject[:1] if part[0].kind in ("can", "must", "never") and part[0].concept.isascii() else ()


def _roles(text: str, tokens: Sequence[Token]) -> frozenset[str]:
    """The customer of "the customer's PIN" takes no part in the act."""
    return frozenset(
        token.topic
        for token in tokens
        if token.kind == "role"
        and not text.endswith(("'s", "’s"), 0, token.end)
        and not text.startswith(("的", "'", "’"), token.end)
    )


def _amounts(tokens: Sequence[Token], cues: frozenset[str]) -> list[Amount]:
    amounts: list[Amount] = []
    bound = ""
    for place, (token, following) in enumerate(pairwise([*tokens, Token("end", "", "", 0, 0)])):
        if token.kind in ("most", "least"):
            bound = token.kind
        elif token.kind in _UNNUMBERED:
            amounts.append(Amount(*_UNNUMBERED[token.kind], "", "", token))
        elif token.topic == "free" and following.kind not in NAMES and "amount" not in cues:
            amounts.append(Amount(0, "money", "", "", token))
        elif token.kind == "amount" and token.quantity:
            bound = bound or (following.kind if following.kind in ("most", "least") else "")
            noun = next((later for later in tokens[place + 1 :] if later.kind not in ("to", "amount")), following)
            counted = noun.topic if noun.kind in (*NAMES, "light") else ""
            amounts.append(Amount(*token.quantity[:3], bound, token, counted))
            bound = ""
    lifts = cues & {"remove", "drop", "not", "needless"} or tokens[0].concept == "lift"
    if lifts and all(amount.dimension == "period" for amount in amounts):
        # "Remove the daily limit" lifts a limit, and removes no feature.
        limits = [
            token
            for token in tokens
            if token.kind == "most" and token.concept.startswith(("limit", "cap", "限", "上限"))
        ]
        amounts += [Amount(inf, "any", "", "most", token) for token in limits[:1]]
    return amounts
