"""Cuts a requirement into clauses, each of which says one thing about one subject."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from devloop.text.tokens import Token, tokenize
from devloop.text.vocabulary import IMPLIES, load_list, phrases, topic_of

GROUPS = {name: frozenset(map(topic_of, phrases(row))) for name, row in load_list("words")["groups"].items()}
NEGATIONS = frozenset({"not", "never", "needless", "drop"})
CHANGES = frozenset({"change", "becomes", "now", "instead", "replace"})
NAMES = frozenset({"word", "role"})

_MODALS = frozenset({"can", "must", "never"})
_FORCES = _MODALS | NEGATIONS | CHANGES | {"remove", "exclude", "only", "amount", "unlimited", "forever", "without"}
_ENDLESS = {
    "unlimited": (inf, "any"),
    "forever": (inf, "time"),
    "immediately": (0, "time"),
    "several": (inf, "several"),
}
_SPARES = {
    "guest": ["login"],
    "anonymous": ["login"],
    "public": ["login"],
    "immediately": ["approve"],
    "automatic": ["approve"],
}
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
    """`terms` are the topics of its subject; `said` adds its roles and what its words imply."""

    def __init__(self, text: str, tokens: Sequence[Token], inherited: Sequence[Token] = ()) -> None:
        self.text = text
        self.tokens = tokens
        self.cues = frozenset(token.kind for token in tokens)
        self.names = [*inherited, *(token for token in tokens if token.kind in NAMES)]
        self.row = [token.topic for token in self.names]
        self.terms = frozenset(token.topic for token in self.names if token.kind == "word")
        self.said = frozenset(self.row).union(*(IMPLIES[topic] for topic in self.terms if topic in IMPLIES))
        self.labels = frozenset(topic for topic in self.terms if topic.endswith(" number"))
        self.main, aside, waived = _scopes([*inherited, *tokens])
        self.condition, self.waived = topics(aside), topics(waived)
        self.qualified = bool(aside or waived)
        self.roles = frozenset(token.topic for token in self.main if token.kind == "role")
        self.amounts = _amounts(tokens, self.cues)
        self.spares = self.waived.union(*(_SPARES.get(token.topic, ()) for token in self.main)) - GROUPS["anyone"]
        self.negated = any(token.kind in NEGATIONS for token in self.main)
        if self.negated and any(amount.bound for amount in self.amounts) and not aside:
            # "No page may take over 2 s" sets a limit. It does not forbid pages.
            self.amounts = [amount._replace(bound="most") for amount in self.amounts]
            self.negated = False
        self.changes = not self.cues.isdisjoint(CHANGES) and ("can" not in self.cues or "change" not in self.cues)
        self.adds = "also" in self.cues and not self.changes

    def quote(self, first: Token, last: Token | None = None) -> str:
        return self.text[first.start : (last or first).end]

    def word_for(self, topic: str) -> str:
        return next((self.quote(token) for token in self.names if token.topic == topic), topic)


def topics(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(token.topic for token in tokens if token.kind in NAMES)


@lru_cache(maxsize=50_000)
def read_clauses(text: str) -> tuple[Clause, ...]:
    clauses: list[Clause] = []
    for part in _parts(_marked(text)):
        # "Refund within 7 days, admins only": the second part is about the first one's subject.
        bare = clauses and not any(token.kind == "word" for token in part)
        inherited = [name for name in clauses[-1].names if name.kind == "word"] if bare else []
        clauses.append(Clause(text, part, inherited))
        if len(clauses) == _MOST_CLAUSES:
            break
    return tuple(clauses)


def _marked(text: str) -> list[Token]:
    """Settles the tokens whose kind depends on their neighbours."""
    tokens = tokenize(text)
    marked = list(tokens)
    for place in range(len(tokens) - 1, -1, -1):
        token = tokens[place]
        if token.kind == "amount" and _is_label(tokens, place):
            marked[place] = token._replace(kind="word")
        elif token.concept in ("一个", "1 count", "1 number") and not any(t.kind in _LIMITS for t in tokens):
            marked[place] = token._replace(kind="a")
        elif token.quantity and text.startswith(("a ", "an "), token.start) and _is_rate(tokens, place):
            marked[place] = token._replace(quantity=token.quantity._replace(dimension="period"))
        elif token.concept == "support" and {"is", "must", "should", "hour"} & {
            t.concept for t in tokens[place + 1 : place + 2]
        }:
            marked[place] = token._replace(kind="word", topic="support")
        elif token.concept == "take" and place < 3 and "out" in (later.concept for later in tokens[-2:]):
            marked[place] = token._replace(kind="drop")
        elif token.kind == "comma" and _inside_list(marked[place + 1 : place + 5]):
            marked[place] = token._replace(kind="and")
        elif token.kind in ("needless", "not") and not token.concept.isascii() and _then_can(tokens[place + 1 :]):
            marked[place] = token._replace(kind="without")
    return marked


_LIMITS = CHANGES | {"most", "least", "only", "every", "must"}


def _is_label(tokens: Sequence[Token], place: int) -> bool:
    """The 17 of "report 17" names a thing, and the 17 of "create 17 reports" counts them."""
    quantity = tokens[place].quantity
    if not place or not quantity:
        return False
    before = tokens[place - 1]
    if before.concept == "第":
        return True
    if (
        quantity.dimension != "number"
        or before.kind not in ("word", "role", "light")
        or before.topic in GROUPS["verbs"]
    ):
        return False
    if before.kind == "light" and before.concept not in GROUPS["numbered"]:
        return False
    is_verb = place > 1 and tokens[place - 2].kind != "a" and tokens[place - 2].topic not in GROUPS["verbs"]
    is_verb = is_verb and tokens[place - 2].concept != "the" and before.concept not in GROUPS["numbered"]
    return not (is_verb and place + 1 < len(tokens) and tokens[place + 1].kind in NAMES)


def _is_rate(tokens: Sequence[Token], place: int) -> bool:
    """As in "25 patients a day"."""
    counted = any(token.quantity for token in tokens[max(place - 3, 0) : place])
    return counted and tokens[place - 1].kind in ("amount", *NAMES)


def _inside_list(following: Sequence[Token]) -> bool:
    for token in following:
        if token.kind not in ("word", "role", "light", "stop", "a"):
            return token.kind in ("and", "or")
    return False


def _then_can(following: Sequence[Token]) -> bool:
    return next((token.kind for token in following if token.kind in ("can", "comma", "end")), "") == "can"


def _parts(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """A piece stands alone only if it and the one before it both assert something."""
    part: list[Token] = []
    for piece in _pieces(tokens):
        if part and _stands_alone(part, piece):
            yield part
            part = piece[1:]
        else:
            part += piece
    if part:
        yield part


def _pieces(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Each begins with its separator. Reasons ("so that…") are left out, since they require nothing."""
    piece: list[Token] = []
    in_reason = ends_sentence = False
    for token in tokens:
        if token.kind in ("comma", "end", "and"):
            in_reason = in_reason and token.kind != "end" and (token.kind == "and" or ends_sentence)
            if len(piece) > 1 or (piece and piece[0].kind not in ("comma", "end", "and")):
                yield piece
            piece = piece if len(piece) == 1 and piece[0].kind == "end" else [token]
        elif token.kind == "why":
            in_reason, ends_sentence = True, token.concept.startswith("so")
        elif not in_reason:
            piece.append(token)
    if piece and piece[-1].kind not in ("comma", "end", "and"):
        yield piece


def _stands_alone(part: Sequence[Token], piece: Sequence[Token]) -> bool:
    if piece[0].kind == "end":
        return True
    before, after = {token.kind for token in part}, {token.kind for token in piece}
    if "word" not in before or part[-1].kind == "then" or (part[0].kind == "if" and "comma" not in before):
        return False
    if piece[0].kind == "and":
        return (
            piece[1].kind in NEGATIONS
            or bool(before & _FORCES and after & _FORCES)
            or (piece[1].concept in ("keep", "use") and "word" in after)
        )
    if piece[1].kind in ("if", "instead") or ("becomes" in after and not before & (_FORCES - {"amount"})):
        return False
    return bool(after & _FORCES or before & (NEGATIONS | {"remove", "exclude", "only"}))


def _scopes(tokens: Sequence[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """What is asserted, on what condition, and without what."""
    main: list[Token] = []
    aside: list[Token] = []
    waived: list[Token] = []
    into, since = main, 0
    for token in tokens:
        if token.kind == "if":
            into = aside
        elif token.kind == "without":
            into = waived
        elif token.kind == "then" and into is main:
            # Chinese marks a condition at its end: 发货后.
            aside += main[since:]
            del main[since:]
        elif token.kind in ("comma", "then") or token.kind in _MODALS:
            into, since = main, len(main) + 1
        into.append(token)
    return main, aside, waived


def _amounts(tokens: Sequence[Token], cues: frozenset[str]) -> list[Amount]:
    amounts: list[Amount] = []
    bound = ""
    for place, token in enumerate(tokens):
        if token.kind in ("most", "least"):
            bound = token.kind
        elif token.kind in _ENDLESS:
            value, dimension = _ENDLESS[token.kind]
            amounts.append(Amount(value, dimension, "", "", token))
        elif token.topic == "free" and not topics(tokens[place + 1 : place + 2]) and "amount" not in cues:
            amounts.append(Amount(0, "money", "", "", token))
        elif token.kind == "amount" and token.quantity:
            following = tokens[place + 1].kind if place + 1 < len(tokens) else ""
            bound = bound or (following if following in ("most", "least") else "")
            amounts.append(
                Amount(*token.quantity[:3], bound, token, tokens[place + 1].topic if following in NAMES else "")
            )
            bound = ""
    unbounded = all(amount.dimension == "period" for amount in amounts)
    if unbounded and "most" in cues and not cues.isdisjoint({"remove", "drop", "not", "needless"}):
        limit = next(token for token in tokens if token.kind == "most")
        if limit.concept.startswith(("limit", "cap", "限", "上限")):
            amounts.append(Amount(inf, "any", "", "", limit))
    return amounts
