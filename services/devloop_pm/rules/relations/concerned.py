"""Which requirements a removal or a replacement concerns, and which new ones bring back what was left out."""

from collections.abc import Sequence

from devloop.text.vocabulary import FAMILIES
from devloop_pm.material import Claim
from devloop_pm.rules.relations.clauses import Clause, read_clauses
from devloop_pm.rules.relations.grammar import GROUPS
from devloop_pm.rules.relations.removals import Target
from devloop_pm.rules.relations.subjects import DOUBT, covers, rival_kinds, same_people, weight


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
    if target.context and target.context - GROUPS["anyone"] <= _all_topics(clause):
        return None
    telling = (
        (GROUPS["telling"] | {amount.token.topic for amount in clause.amounts})
        & _all_topics(target.clause)
        & _all_topics(clause)
    )
    fit = weight(target.context & clause.terms) + len(telling)
    if shared == target.terms:
        return target.certainty, fit, not _in_passing(target.terms, clause)
    named = any(term in FAMILIES or term in target.clause.labels for term in target.terms - shared)
    if named or rival_kinds(target.clause, clause, target.context):
        return None
    share = weight(shared) / weight(target.terms)
    close = covers(clause, target.terms) or (target.presumed and share > 0.3 and weight(shared) >= 1)
    return (DOUBT * share, fit) if close else None


def _all_topics(clause: Clause) -> set[str]:
    return {token.topic for token in clause.tokens}


def _in_passing(terms: frozenset[str], clause: Clause) -> bool:
    """As sign-in is in "after 5 failed sign-in attempts" and in 登录会话."""
    if terms <= clause.condition:
        return True
    last = max((place for place, token in enumerate(clause.tokens) if token.topic in terms), default=0)
    modifies = last + 1 < len(clause.tokens) and clause.tokens[last + 1].kind == "word"
    return (
        terms <= GROUPS["signing_in"] and modifies and not any(t.kind in ("can", "must") for t in clause.tokens[:last])
    )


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
