"""What a text rules out or replaces."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from devloop.contracts.prd import Kind
from devloop.text.tokens import Token
from devloop.text.vocabulary import FAMILIES, POLES
from devloop_pm.rules.relations.clauses import Clause, read_clauses
from devloop_pm.rules.relations.grammar import GROUPS, NAMES, topics
from devloop_pm.rules.relations.subjects import LIKELY, SURE

_ALSO_OPERATIONS = frozenset({"delete", "cancel", "disabled", "hide", "pause"})
_REMOVING = frozenset({"drop", "remove", "exclude", "needless", "not"})


class Target(NamedTuple):
    clause: Clause
    terms: frozenset[str]
    phrase: str
    presumed: bool
    """The words take it that the PRD has this ("drop", "no longer"), so the closest requirement will do."""
    certainty: float
    context: frozenset[str] = frozenset()
    """For a replacement, the rest of what was said."""


@lru_cache(maxsize=50_000)
def ruled_out(text: str, kind: Kind) -> tuple[Target, ...]:
    clauses = read_clauses(text)
    removing = [clause for clause in clauses if _removes(clause, kind == "out_of_scope")]
    if not removing and kind == "out_of_scope":
        # Under a heading such as "Out of scope", an entry is only a name.
        removing = [
            clause for clause in clauses[:1] if clause.cues.isdisjoint({"can", "must", "never", "only", "remove"})
        ]
        removing = [clause for clause in removing if not (clause.negated or clause.amounts or clause.changes)]
    return tuple(target for clause in removing for target in _targets(clause, kind == "out_of_scope"))


def _removes(clause: Clause, hinted: bool) -> bool:
    if clause.cues.isdisjoint(_REMOVING) and _ALSO_OPERATIONS.isdisjoint([t.concept for t in clause.main]):
        return False
    kinds = [token.kind for token in clause.main]
    if "never" in kinds or any(amount.dimension == "any" for amount in clause.amounts):
        return False
    if "exclude" in kinds and "can" in kinds[: kinds.index("exclude")]:
        return False
    if "exclude" in kinds or (not clause.condition and ("drop" in kinds or ("needless" in kinds and clause.negated))):
        return True
    if "not" in kinds:
        is_order = [token.concept for token in clause.main[:2]] == ["do", "not"] or clause.main[0].concept == "don't"
        return hinted and clause.negated and not is_order and not clause.condition
    verb = next((token for token in clause.main if token.kind == "remove" or token.concept in _ALSO_OPERATIONS), None)
    return verb is not None and _orders_removal(clause, verb, hinted)


def _orders_removal(clause: Clause, verb: Token, hinted: bool) -> bool:
    """Tells "Remove the cart" from the feature "Remove an item from the cart"."""
    place = clause.main.index(verb)
    before, after = clause.main[:place], clause.main[place + 1 :]
    if (
        any(token.kind == "can" for token in before)
        or (clause.condition and not _is_ours(clause))
        or (clause.amounts and "to" in clause.cues)
    ):
        return False
    is_feature = "wholly" in clause.cues or clause.has("feature", "option", "module", "support")
    if verb.kind == "remove" and [token.concept for token in after] == ["it"]:
        return "must" not in clause.cues and verb in clause.tokens[:2]
    if topics(token for token in before if not (_is_ours(clause) and token.topic in clause.condition)):
        return (
            not topics(after)
            # What is closed "automatically", or when something is not done in time, is closed by the product.
            and (is_feature or not (before[-1].topic == "automatic" or (clause.amounts and "未" in clause.text)))
            and "default" not in clause.text.lower()
            and "default" not in clause.terms
            and (hinted or is_feature or verb.concept in ("removed", "dropped", "disabled", "去除", "删掉", "下线"))
        )
    if is_feature or (verb.concept == "drop" and after and after[0].kind != "a"):
        return True
    if not after or after[0].kind == "a" or after[0].kind in ("and", "or") or any(a.bound for a in clause.amounts):
        return False
    is_operation = clause.terms - {verb.topic} <= GROUPS["records"] or (
        "from" in clause.cues and after[0].concept != "the"
    )
    return hinted or (verb.kind == "remove" and not is_operation)


def _is_ours(clause: Clause) -> bool:
    """In "After the review, we want to cut the shop", the condition is no trigger."""
    return clause.has("we", "we've", "we'll", "we're", "let's", "我们")


def _targets(clause: Clause, hinted: bool) -> Iterator[Target]:
    presumed = "drop" in clause.cues or (hinted and not clause.cues.isdisjoint({"remove", "needless"}))
    presumed = (
        presumed
        or clause.has("了", "drop", "kill")
        or _is_ours(clause)
        or ("remove" in clause.cues and clause.has("the", "it"))
    )
    # Unless the classifier agrees, "Remove duplicates" and 不再提醒 may describe what the product does.
    certainty = (
        SURE if hinted or "exclude" in clause.cues or clause.opens_with("drop") or clause.has("drop") else LIKELY
    )
    verbs = () if clause.cues & _REMOVING else _ALSO_OPERATIONS
    is_named = len(topics(clause.main)) == 1
    tokens = [token for token in clause.main if is_named or token.concept not in verbs]
    for is_joint, group in groupby(tokens, key=lambda token: token.kind in ("and", "or", "comma")):
        names = [token for token in group if token.kind in NAMES]
        terms = topics(token for token in names if token.kind == "word") or topics(names) - GROUPS["anyone"]
        if terms and not is_joint:
            yield Target(clause, terms, clause.quote(names[0], names[-1]), presumed, certainty)


@lru_cache(maxsize=50_000)
def replaced(text: str) -> tuple[Target, ...]:
    """The A of "B instead of A", "replace A with B", "change A to B" and "A 改为 B"."""
    targets = []
    for clause in read_clauses(text):
        if clause.changes and not clause.negated and (names := [t for t in _displaced(clause) if t.kind in NAMES]):
            terms = topics(names) - GROUPS["anyone"]
            context = frozenset(t.topic for t in clause.tokens if t.kind in (*NAMES, "light")) - terms
            targets.append(Target(clause, terms, clause.quote(names[0], names[-1]), True, LIKELY, context))
    return tuple(target for target in targets if target.terms)


def _displaced(clause: Clause) -> Sequence[Token]:
    def until(start: int, *stops: str) -> list[Token]:
        return list(takewhile(lambda t: t.kind not in stops and t.concept not in stops, clause.tokens[start:]))

    kinds = [token.kind for token in clause.tokens]
    if "instead" in kinds:
        return until(kinds.index("instead") + 1, "comma", "if", "for")
    if "can" in kinds[: kinds.index("becomes") if "becomes" in kinds else None] or clause.amounts:
        return ()
    if "becomes" in kinds:
        is_behaviour = clause.condition and "then" in kinds
        return () if is_behaviour else until(0, "becomes") if topics(until(0, "becomes")) else _unnamed(clause)
    if clause.has("instead"):
        return _unnamed(clause)
    if kinds[0] == "replace" and kinds[1:2] != ["a"]:
        return until(1, "with", "by", "for")
    if clause.tokens[0].concept in ("change", "switch", "migrate") and "to" in kinds and kinds[1] != "a":
        return until(kinds.index("from") + 1 if "from" in kinds else 1, "to")
    return ()


def _unnamed(clause: Clause) -> list[Token]:
    """As "send it by email instead", which does not say what goes, only where to look."""
    return [
        token
        for token in clause.tokens
        if token.kind == "word" and token.topic not in FAMILIES and token.topic not in POLES
    ]
