"""What a text rules out, and which requirements that concerns."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from devloop.contracts.prd import Kind
from devloop.text.vocabulary import GROUPS
from devloop_pm.rules.relations.clauses import NAMES, Clause, read_clauses, topics
from devloop_pm.rules.relations.subjects import LIKELY, SURE, covers


class Target(NamedTuple):
    clause: Clause
    terms: frozenset[str]
    phrase: str
    certainty: float

    def concerns(self, clause: Clause) -> bool:
        return not clause.negated and self.terms <= clause.said - clause.waived

    def is_revived_by(self, clause: Clause) -> bool:
        return not clause.negated and covers(clause, self.terms) and not self.terms <= clause.waived


def ruled_out(text: str, kind: Kind) -> tuple[Target, ...]:
    clauses, excludes = read_clauses(text), kind == "out_of_scope"
    removing = [clause for clause in clauses if _removes(clause, excludes)]
    if excludes and not removing:
        # Under a heading such as "Out of scope", an entry is only a name.
        removing = [c for c in clauses[:1] if not c.changes and c.cues.isdisjoint({"can", "must", "never", "only"})]
    return tuple(target for clause in removing for target in _targets(clause, excludes))


def _removes(clause: Clause, excludes: bool) -> bool:
    kinds = [token.kind for token in clause.main]
    if "never" in kinds or clause.condition:
        return False
    if "drop" in kinds or "exclude" in kinds or "not" in kinds:
        return excludes or "not" not in kinds
    if "remove" not in kinds:
        return False
    # "Remove the cart" is an order. "Buyers can remove a cart" and "Remove an item" are features.
    place = kinds.index("remove")
    is_feature = kinds[place + 1 : place + 2] == ["a"] or clause.terms <= GROUPS["records"]
    return excludes or not (topics(clause.main[:place]) or is_feature)


def _targets(clause: Clause, excludes: bool) -> Iterator[Target]:
    # Unless the classifier agrees, "Remove duplicates" and 不再提醒 may describe what the product does.
    certainty = SURE if excludes or clause.tokens[0].kind == "drop" else LIKELY
    for _, group in groupby(clause.main, key=lambda token: token.kind in ("and", "or", "comma")):
        names = [token for token in group if token.kind in NAMES]
        if terms := topics(names) - GROUPS["anyone"]:
            yield Target(clause, terms, clause.quote(names[0], names[-1]), certainty)
