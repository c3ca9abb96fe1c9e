"""Whether two clauses are about the same thing."""

from collections.abc import Iterable, Set
from itertools import pairwise

from devloop.text.vocabulary import FAMILIES
from devloop_pm.rules.relations.clauses import GROUPS, Clause

NOTHING: frozenset[str] = frozenset()
SURE = 1.0
"""The likeness of clauses that plainly share a subject. A lesser one counts only where nothing is closer."""


def weight(terms: Iterable[str]) -> float:
    """A lone Chinese character is usually half of a word that the dictionary lacks."""
    return sum(0.5 if len(term) == 1 and not term.isascii() else 1 for term in terms)


def same_people(one: Clause, other: Clause) -> bool:
    ours, theirs = one.roles - GROUPS["anyone"], other.roles - GROUPS["anyone"]
    return not ours or not theirs or not ours.isdisjoint(theirs)


def likeness(new: Clause, old: Clause, ignoring: Set[str] = NOTHING) -> float:
    """From 0, for different subjects, to `SURE`. `ignoring` holds the words in dispute."""
    if new.labels and old.labels and new.labels - ignoring != old.labels - ignoring:
        return 0
    ours, theirs = new.terms - ignoring, old.terms - ignoring
    shared = weight(ours & theirs)
    if shared < 1 or not same_people(new, old) or rival_kinds(new, old, ignoring):
        return 0
    fewer, more = sorted((weight(ours), weight(theirs)))
    close = shared >= 0.6 * fewer and (shared > 1 or more <= 3)
    if close and not _rival_objects(new, old, ignoring, shared):
        return SURE
    # Someone who says "change" believes that there is something to change.
    return 0.9 * shared / weight(ours) + 0.05 * shared / more if new.changes and shared >= weight(ours) / 3 else 0


def rival_kinds(one: Clause, other: Clause, ignoring: Set[str] = NOTHING) -> bool:
    """As "the search page" is to "the product page", or "as PDF" to "as CSV"."""
    ours, theirs = one.terms - other.said - ignoring, other.terms - one.said - ignoring
    if not ours or not theirs:
        return False
    return bool(_modified(one, ours) & _modified(other, theirs) or families(ours) & families(theirs))


def families(terms: Iterable[str]) -> set[str]:
    return {family for term in terms if term in FAMILIES for family in FAMILIES[term]}


def _modified(clause: Clause, by: Set[str]) -> set[str]:
    named = [token for token in clause.tokens if token.kind != "stop" or token.concept != "的"]
    return {
        head.topic
        for word, head in pairwise(named)
        if word.topic in by and head.kind in ("word", "role", "light") and word.topic not in GROUPS["verbs"]
    }


def _rival_objects(one: Clause, other: Clause, ignoring: Set[str], shared: float) -> bool:
    """As "upload videos" is to "upload photos": each has a word of its own in the same place."""
    ours, theirs = one.terms - other.said - ignoring, other.terms - one.said - ignoring
    if not ours or not theirs or (shared >= 3 and len(ours) != len(theirs)):
        return False
    return not _places(one, ours, ignoring).isdisjoint(_places(other, theirs, ignoring))


def _places(clause: Clause, words: Set[str], ignoring: Set[str]) -> set[tuple[str, str]]:
    pairs = list(pairwise(topic for topic in clause.row if topic not in ignoring and topic in clause.terms))
    return {(left, "") for left, right in pairs if right in words} | {("", b) for a, b in pairs if a in words}


def covers(clause: Clause, terms: Set[str]) -> bool:
    """Whether it says all of them, or all but a small part that is not a name."""
    missing = terms - clause.said
    if not missing:
        return bool(terms)
    named = any(term in FAMILIES or term.endswith(" number") or term in GROUPS["narrowing"] for term in missing)
    return not named and weight(missing) <= weight(terms) / 4
