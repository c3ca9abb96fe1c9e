"""Whether two clauses are about the same thing."""

from collections.abc import Set
from itertools import pairwise

from devloop.text.vocabulary import GROUPS
from devloop_pm.rules.relations.clauses import Clause

# Degrees of likeness. A lesser one counts only where nothing is closer.
SURE = 1.0
"""The same subject in the same words."""
LIKELY = 0.8
"""One subject holds the other, so the narrower may be an exception."""
FAINT = 0.5


def likeness(new: Clause, old: Clause, ignoring: Set[str]) -> float:
    """From 0, for different subjects, to `SURE`. `ignoring` holds the words in dispute."""
    ours, theirs = new.terms - ignoring, old.terms - ignoring
    shared = max(len(ours & old.said), len(theirs & new.said))
    if not shared or (new.roles and old.roles and new.roles.isdisjoint(old.roles)):
        return 0
    same = (ours ^ theirs) <= GROUPS["plain"] | (new.said & old.said)
    ours, theirs = ours - (GROUPS["plain"] - theirs), theirs - (GROUPS["plain"] - ours)
    fewer, more = sorted((max(len(ours), shared), max(len(theirs), shared)))
    rivals = _neighbours(new, ours - old.said, ours) & _neighbours(old, theirs - new.said, theirs)
    if shared >= max(0.6 * fewer, 0.35 * min(more, 5)) and not rivals:
        return SURE if same or new.changes else LIKELY
    opening = next((token.topic for token in new.tokens if token.topic in ours), "")
    return FAINT * shared / (fewer + more) if shared >= max(fewer / 2, more / 4) and opening in old.said else 0


def covers(clause: Clause, terms: Set[str], but: float = 0.25) -> bool:
    """Whether it says all of them, but for that share."""
    return bool(terms) and len(terms - clause.said) <= but * len(terms)


def _neighbours(clause: Clause, own: Set[str], among: Set[str]) -> set[tuple[str, str]]:
    """Of its own words. Two clauses with their own words in one place are about different things."""
    pairs = list(pairwise(token.topic for token in clause.tokens if token.topic in among))
    return {(left, "") for left, right in pairs if right in own} | {("", right) for left, right in pairs if left in own}
