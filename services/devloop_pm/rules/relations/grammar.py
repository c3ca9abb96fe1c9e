"""Where a requirement's clauses end, and what its doubtful tokens are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from devloop.text.quantities import Quantity
from devloop.text.tokens import Token, tokenize
from devloop.text.vocabulary import load_list, phrases, topic_of
from devloop.text.words import stem

GROUPS = {name: frozenset(map(topic_of, phrases(row))) for name, row in load_list("words")["groups"].items()}
NEGATIONS = frozenset({"not", "never", "needless", "drop"})
CHANGES = frozenset({"change", "becomes", "now", "instead", "replace"})
NAMES = frozenset({"word", "role"})

_MODALS = frozenset({"can", "must", "never"})
_FORCES = _MODALS | NEGATIONS | CHANGES | {"remove", "exclude", "only", "amount", "unlimited", "forever", "without"}
_COUNTING = CHANGES | {"most", "least", "only", "every", "must"}
_DOERS = tuple(ending + plural for ending in ("er", "or", "ist", "ant", "ee", "ian") for plural in ("", "s"))
_OPERATIONS = {
    "chang": "edit",
    "取消": "cancel",
    "remove": "delete",
    "removed": "delete",
    "移除": "delete",
    "删掉": "delete",
}
_USES = ("用于", "用来")
"""After a ban, these name the use that is banned."""
_JOINTS = frozenset({"comma", "end", "and"})
_HOW_OFTEN = re.compile(r"(?i)[a-z]+ly|annual")
_DOUBTFUL_KINDS = frozenset({"amount", "and", "change", "role", "remove", "not", "needless", "comma"})
_DOUBTFUL_WORDS = frozenset({"too", "support", "take", "once", "non", "不再", "no longer"})


def topics(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset([token.topic for token in tokens if token.kind in NAMES])


def split_clauses(text: str) -> Iterator[list[Token]]:
    """A piece stands alone only if it and the one before it both assert something."""
    part: list[Token] = []
    for piece in _pieces(_settled(text)):
        if part and _stands_alone(part, piece):
            yield part
            part = piece[1:]
        else:
            part += piece
    if part:
        yield part


def scopes(tokens: Sequence[Token]) -> tuple[list[Token], list[Token], list[Token]]:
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


def _pieces(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Each begins with its separator. Reasons ("so that…") are left out, since they require nothing."""
    piece: list[Token] = []
    in_reason = ends_sentence = False
    for token in tokens:
        if token.kind in _JOINTS:
            in_reason = in_reason and token.kind != "end" and (token.kind == "and" or ends_sentence)
            if len(piece) > 1 or (piece and piece[0].kind not in _JOINTS):
                yield piece
            piece = piece if len(piece) == 1 and piece[0].kind == "end" else [token]
        elif token.kind == "why" and not (token.concept in _USES and any(t.kind == "never" for t in piece)):
            in_reason, ends_sentence = True, token.concept.startswith("so")
        elif not in_reason:
            piece.append(token)
    if piece and piece[-1].kind not in _JOINTS:
        yield piece


def _stands_alone(part: Sequence[Token], piece: Sequence[Token]) -> bool:
    if piece[0].kind == "end":
        return True
    before, after = {token.kind for token in part}, {token.kind for token in piece}
    if {"only", "role"} <= before and piece[0].kind == "comma" and "word" in after and "can" not in after:
        return True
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


def _settled(text: str) -> list[Token]:
    """Settles the kinds that depend on a token's neighbours. Backwards, since a list is known by its last joint."""
    tokens = list(tokenize(text))
    for place in reversed(_doubtful(text, tokens)):
        token = tokens[place]
        following = tokens[place + 1].concept if place + 1 < len(tokens) else ""
        if token.quantity and (_is_label(tokens, place) or _names_a_kind(text, tokens, place)):
            tokens[place] = replace(token, kind="word")
        elif token.concept == "1 count" and text[token.start] == "一" and not (place and _counts(text)):
            tokens[place] = replace(token, kind="a")
        elif token.quantity and text.startswith(("a ", "an "), token.start) and _is_rate(tokens, place):
            tokens[place] = replace(token, quantity=token.quantity._replace(dimension="period"))
        elif token.kind == "and" and [t.concept for t in tokens[max(place - 2, 0) : place][:1]] == ["between"]:
            tokens[place] = replace(token, kind="stop")
        elif token.kind == "change" and place and _is_offered(tokens[max(place - 2, 0) : place]):
            tokens[place] = replace(token, kind="word", topic=_OPERATIONS.get(stem(token.concept), stem(token.concept)))
        elif token.concept == "too" and following and tokens[place + 1].kind in ("word", "light"):
            tokens[place] = replace(token, kind="stop")
        elif token.concept == "support" and following in ("is", "must", "should", "hour"):
            tokens[place] = replace(token, kind="word", topic="support")
        elif token.concept == "take" and place < 3 and "out" in (last.concept for last in tokens[-2:]):
            tokens[place] = replace(token, kind="drop")
        elif token.kind == "role" and following in ("data", "information"):
            tokens[place] = replace(
                token, kind="light" if token.topic == "user" else "word", topic=f"{token.topic} data"
            )
        elif token.concept == "once" and (
            not following or tokens[place + 1].kind in _JOINTS or tokens[place - 1].kind == "only"
        ):
            tokens[place] = replace(token, kind="amount", quantity=Quantity(1, "count", "", token.start, token.end))
        elif token.concept == "non" and place and tokens[place - 1].concept in ("is", "are", "be"):
            tokens[place] = replace(token, kind="not")
        elif token.kind == "remove" and any(
            t.kind in _MODALS - {"must"} or t.concept == "automatic" for t in tokens[max(place - 2, 0) : place]
        ):
            tokens[place] = replace(token, kind="word", topic=_OPERATIONS.get(token.concept, token.concept))
        elif (token.kind == "not" or token.concept in ("不再", "no longer")) and _describes(tokens, place):
            tokens[place] = replace(token, kind="word", topic="未")
        elif token.kind == "word" and _is_person(text, tokens, place):
            tokens[place] = replace(token, kind="role")
        elif token.kind == "comma" and _inside_list(tokens[place + 1 : place + 5]):
            tokens[place] = replace(token, kind="and")
        elif token.kind in ("needless", "not") and not token.concept.isascii() and _then_can(tokens[place + 1 :]):
            tokens[place] = replace(token, kind="without")
    return tokens


def _doubtful(text: str, tokens: Sequence[Token]) -> list[int]:
    """The places of the few tokens that `_settled` has a rule for."""
    return [
        place
        for place, token in enumerate(tokens)
        if token.kind in _DOUBTFUL_KINDS
        or token.concept in _DOUBTFUL_WORDS
        or (token.kind == "word" and text.endswith(_DOERS, 0, token.end))
    ]


def _counts(text: str) -> bool:
    return any(token.kind in _COUNTING for token in tokenize(text))


def _is_offered(before: Sequence[Token]) -> bool:
    """As the changing is in "can change a rate" and "can be changed", but not in "we can change the rate"."""
    first, last = before[0], before[-1]
    return (last.kind == "can" and first is not last and first.concept not in ("we", "you")) or (
        first.kind == "can" and last.concept == "be"
    )


def _is_label(tokens: Sequence[Token], place: int) -> bool:
    """The 17 of "report 17" names a thing, and the 17 of "create 17 reports" counts them."""
    quantity = tokens[place].quantity
    if not place or not quantity:
        return False
    before = tokens[place - 1]
    if before.concept == "第":
        return True
    if quantity.dimension == "period" and before.concept == "the":
        # "Can print the weekly report" says which report, not how often.
        return any(token.kind == "can" for token in tokens[:place])
    if quantity.dimension != "number" or before.kind not in (*NAMES, "light"):
        return False
    earlier = tokens[place - 2] if place > 1 else None
    if before.concept in GROUPS["numbered"] and not (earlier and earlier.kind in ("can", "must")):
        return True
    if before.kind == "light" or any(t.kind == "role" or t.topic == "point" for t in tokens[place + 1 : place + 2]):
        return False
    if place + 1 == len(tokens) or tokens[place + 1].kind not in (*NAMES, "light", "or"):
        return True
    if earlier and earlier.concept in ("the", "a"):
        return True
    return before.topic not in GROUPS["verbs"] and (not earlier or earlier.topic in GROUPS["verbs"])


def _names_a_kind(text: str, tokens: Sequence[Token], place: int) -> bool:
    """The "annual" of "the annual report is kept for 90 days" says which report. The amount at stake is the other."""
    token, after = tokens[place], tokens[place + 1 :]
    if not (_HOW_OFTEN.fullmatch(text, token.start, token.end) and after and after[0].kind in (*NAMES, "light")):
        return False
    opens = not place or tokens[place - 1].concept in ("the", "keep") or tokens[place - 1].kind == "every"
    sentence = takewhile(lambda later: later.kind != "end", after)
    return opens and any(t.quantity and t.quantity.dimension not in ("period", "clock") for t in sentence)


def _is_person(text: str, tokens: Sequence[Token], place: int) -> bool:
    """For roles that no list has: "waiters can void", "approved by an adjuster"."""
    if not text.endswith(_DOERS, 0, tokens[place].end):
        return False
    before = [token.concept for token in tokens[max(place - 2, 0) : place]]
    after = [token.concept for token in tokens[place + 1 : place + 3]]
    return before in (["by", "a"], ["by", "an"], ["as", "a"], ["as", "an"]) or (
        after[:1] in (["can"], ["may"]) and "be" not in after
    )


def _describes(tokens: Sequence[Token], place: int) -> bool:
    """The "not" of "orders that are not paid", and the 不 of 驳回不合格批次, pick things out and forbid nothing."""
    before, after = tokens[max(place - 3, 0) : place], tokens[place + 1 : place + 4]
    if tokens[place].concept.isascii():
        return any(token.concept in ("that", "which", "who", "whose") for token in before[-2:]) or any(
            token.concept == "with" for token in before[-1:]
        )
    if any(a.kind in _MODALS and all(t.kind == "word" for t in before[at:]) for at, a in enumerate(before[:-1], 1)):
        return True
    return any(token.concept in ("就", "就要", "则") for token in after) or (
        tokens[place].concept in ("没", "没有") and any(t.concept == "的" for t in after)
    )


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
    """As in 不登录也可以浏览, which waives signing in and forbids nothing."""
    return next((token.kind for token in following if token.kind in ("can", "comma", "end")), "") == "can"
