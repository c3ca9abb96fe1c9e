"""What a text rules out or replaces, and which requirements ask for that."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from devloop.contracts.prd import Kind
from devloop.text.tokens import Token
from devloop.text.vocabulary import FAMILIES
from devloop_pm.engine import Claim
from devloop_pm.rules.relations.clauses import Clause, read_clauses
from devloop_pm.rules.relations.grammar import GROUPS, NAMES, topics
from devloop_pm.rules.relations.subjects import SURE, covers, rival_kinds, same_people, weight

_ALSO_OPERATIONS = ("delete", "cancel", "disabled", "hide", "pause")


class Target(NamedTuple):
    clause: Clause
    terms: frozenset[str]
    phrase: str
    presumed: bool
    """The words take it that the PRD has this ("drop", "no longer"), so the closest requirement will do."""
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
    kinds = [token.kind for token in clause.main]
    if "never" in kinds or any(amount.dimension == "any" for amount in clause.amounts):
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
    if any(token.kind == "can" for token in before) or clause.condition or (clause.amounts and "to" in clause.cues):
        return False
    is_feature = any(token.concept in ("feature", "option", "module", "support", "completely") for token in clause.main)
    if topics(before):
        return not topics(after) and (
            hinted or is_feature or verb.concept in ("removed", "dropped", "去除", "删掉", "下线")
        )
    if is_feature or verb.concept == "drop":
        return True
    if not after or after[0].kind == "a" or after[0].kind in ("and", "or") or any(a.bound for a in clause.amounts):
        return False
    is_operation = clause.terms - {verb.topic} <= GROUPS["records"] or (
        "from" in clause.cues and after[0].concept != "the"
    )
    return hinted or (verb.kind == "remove" and not is_operation)


def _targets(clause: Clause, hinted: bool) -> Iterator[Target]:
    presumed = "drop" in clause.cues or (hinted and not clause.cues.isdisjoint({"remove", "needless"}))
    presumed = presumed or any(token.concept in ("了", "drop", "scrap", "kill") for token in clause.tokens)
    first = next((token for token in clause.main if token.kind in NAMES), None)
    verb = (
        first
        if first and first.concept in _ALSO_OPERATIONS and not clause.cues & {"drop", "remove", "exclude"}
        else None
    )
    tokens = [token for token in clause.main if token is not verb]
    for is_joint, group in groupby(tokens, key=lambda token: token.kind in ("and", "or", "comma")):
        names = [token for token in group if token.kind in NAMES]
        terms = topics(token for token in names if token.kind == "word") or topics(names) - GROUPS["anyone"]
        if terms and not is_joint:
            yield Target(clause, terms, clause.quote(names[0], names[-1]), presumed)


@lru_cache(maxsize=50_000)
def replaced(text: str) -> tuple[Target, ...]:
    """The A of "B instead of A", "replace A with B", "change A to B" and "A 改为 B"."""
    targets = []
    for clause in read_clauses(text):
        if clause.changes and not clause.negated and (names := [t for t in _displaced(clause) if t.kind in NAMES]):
            terms = topics(names) - GROUPS["anyone"]
            phrase = clause.quote(names[0], names[-1])
            targets += (
                [
                    Target(
                        clause,
                        terms,
                        phrase,
                        True,
                        frozenset(t.topic for t in clause.tokens if t.kind in (*NAMES, "light")) - terms,
                    )
                ]
                if terms
                else []
            )
    return tuple(targets)


def _displaced(clause: Clause) -> Sequence[Token]:
    def until(start: int, *stops: str) -> list[Token]:
        return list(takewhile(lambda t: t.kind not in stops and t.concept not in stops, clause.tokens[start:]))

    kinds = [token.kind for token in clause.tokens]
    if "instead" in kinds:
        return until(kinds.index("instead") + 1, "comma", "if", "for")
    if "can" in kinds[: kinds.index("becomes") if "becomes" in kinds else None] or clause.amounts:
        return ()
    if "becomes" in kinds:
        is_behaviour = clause.condition and "then" in kinds[: kinds.index("becomes")]
        return () if is_behaviour else until(0, "becomes")
    if kinds[0] == "replace" and kinds[1:2] != ["a"]:
        return until(1, "with", "by", "for")
    if clause.tokens[0].concept in ("change", "switch", "migrate") and "to" in kinds and kinds[1] != "a":
        return until(kinds.index("from") + 1 if "from" in kinds else 1, "to")
    return ()


def concerned(target: Target, earlier: Sequence[Claim]) -> dict[Claim, float]:
    """Those that ask for the target itself; failing that, those that mention it, or that come closest."""
    ranks: dict[Claim, tuple[float, ...]] = {}
    for claim in earlier:
        for clause in read_clauses(claim.text):
            if rank := _rank(target, clause):
                ranks[claim] = max(rank, ranks.get(claim, rank))
    best = max(ranks.values(), default=None)
    return {claim: rank[0] for claim, rank in ranks.items() if rank == best}


def _rank(target: Target, clause: Clause) -> tuple[float, ...] | None:
    shared = target.terms & clause.said - clause.waived
    if not shared or clause.negated or not (target.context or same_people(target.clause, clause)):
        return None
    if target.context and target.context - GROUPS["anyone"] <= {token.topic for token in clause.tokens}:
        return None
    lights = [
        {token.topic for token in each.tokens if token.topic in GROUPS["telling"]} for each in (target.clause, clause)
    ]
    fit = weight(target.context & clause.terms) + len(lights[0] & lights[1])
    if shared == target.terms:
        return (
            SURE if target.presumed or target.clause.cues.isdisjoint({"remove"}) else 0.99,
            fit,
            not _in_passing(target.terms, clause),
        )
    missing = target.terms - shared
    if rival_kinds(target.clause, clause, target.context) or any(
        t in FAMILIES or t in target.clause.labels for t in missing
    ):
        return None
    share = weight(shared) / weight(target.terms)
    return (
        (share, fit)
        if covers(clause, target.terms) or (target.presumed and share > 0.3 and weight(shared) >= 1)
        else None
    )


def _in_passing(terms: frozenset[str], clause: Clause) -> bool:
    """As sign-in is in "after 5 failed sign-in attempts" and in 登录会话."""
    if terms <= clause.condition:
        return True
    last = max((place for place, token in enumerate(clause.tokens) if token.topic in terms), default=0)
    modifies = last + 1 < len(clause.tokens) and clause.tokens[last + 1].kind == "word"
    return terms <= GROUPS["signing_in"] and modifies and "can" not in clause.cues


def revives(clause: Clause, target: Target) -> bool:
    """Whether it asks for what an earlier entry left out."""
    if clause.negated or not same_people(clause, target.clause) or target.terms <= clause.waived:
        return False
    shared = weight(target.terms & clause.said)
    named = any(term in FAMILIES or term in target.clause.labels for term in target.terms - clause.said)
    most = shared >= max(2, weight(target.terms) * 0.6) or (
        shared >= weight(clause.terms) >= weight(target.terms) / 2 >= 1
    )
    return covers(clause, target.terms) or (most and not named and not rival_kinds(clause, target.clause))
