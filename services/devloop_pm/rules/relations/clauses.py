"""A requirement as clauses, each of which says one thing about one subject."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from math import inf
from typing import NamedTuple

from devloop.text.tokens import Token
from devloop.text.vocabulary import FAMILIES, IMPLIES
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
_MOST_CLAUSES = 12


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

    def __init__(self, text: str, tokens: Sequence[Token], inherited: Sequence[Token] = ()) -> None:
        self.text = text
        self.tokens = tokens
        self.cues = frozenset(token.kind for token in tokens)
        self.main, aside, waived = scopes([*inherited, *tokens])

        self.names = [*inherited, *(token for token in tokens if token.kind in NAMES)]
        self.row = [token.topic for token in self.names]
        self.terms = frozenset(token.topic for token in self.names if token.kind == "word")
        """The topics of its subject."""
        self.said = frozenset(self.row).union(*(IMPLIES[topic] for topic in self.terms if topic in IMPLIES))
        """Its terms, its roles and what they imply."""
        self.roles = _roles(text, self.main)
        self.labels = frozenset(topic for topic in self.terms if topic.endswith(" number"))
        """Numbers that name a thing: "report 17"."""
        self.families = frozenset(family for topic in self.terms for family in FAMILIES.get(topic, ()))

        self.condition, self.waived = topics(aside), topics(waived)
        self.qualified = bool(aside or waived)
        self.spares = self.waived.union(*(_SPARES.get(token.topic, ()) for token in self.main)) - GROUPS["anyone"]
        """What people need not do, in so many words or by implication."""

        self.amounts = _amounts(tokens, self.cues)
        self.negated = any(token.kind in NEGATIONS for token in self.main)
        if self.negated and not aside and any(amount.bound for amount in self.amounts):
            # "No page may take over 2 s" sets a limit. It does not forbid pages.
            self.amounts = [amount._replace(bound="most") for amount in self.amounts]
            self.negated = False

        # "Raise the limit" and "the limit is raised to 5" order a change; "show the amount raised" does not.
        ordered = "change" not in self.cues or (
            "can" not in self.cues and (self.opens_with("change") or "to" in self.cues)
        )
        ordered = ordered and not any(a.kind == "change" and b.kind == "a" for a, b in pairwise(tokens))
        to_amount = len(self.amounts) == 1 and any(a.kind == "to" and b.quantity for a, b in pairwise(tokens))
        self.changes = to_amount or (ordered and not self.cues.isdisjoint(CHANGES))
        if self.changes and len(self.amounts) > 1:
            # The 7 of "from 7 to 14 days" and of "14 days instead of 7" is what goes.
            going = {b for a, b in pairwise(tokens) if a.kind in ("from", "instead")}
            self.amounts = [amount for amount in self.amounts if amount.token not in going]
        self.adds = "also" in self.cues and not self.changes

    @property
    def timing(self) -> str:
        """`before` or `after` its condition, or empty."""
        return "before" if self.has(*_BEFORE) else "after" if self.has(*_AFTER) else ""

    def opens_with(self, kind: str) -> bool:
        return (
            next((token.kind for token in self.tokens if token.kind not in ("stop", "must", "now", "comma")), "")
            == kind
        )

    def has(self, *concepts: str) -> bool:
        return not self._concepts.isdisjoint(concepts)

    @cached_property
    def _concepts(self) -> frozenset[str]:
        return frozenset(token.concept for token in self.tokens)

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
        # "Refund within 7 days, admins only": the second part is about the first one's subject.
        bare = not any(token.kind == "word" for token in part)
        subject = [name for name in clauses[-1].names if name.kind == "word"] if clauses else []
        # "Invoices are numbered and cannot be altered."
        continues = part[0].kind in ("can", "must", "never") and part[0].concept.isascii()
        clauses.append(Clause(text, part, subject if bare else subject[:1] if continues else ()))
    return tuple(clauses)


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
