"""Whether two clauses are about the same thing."""

from collections.abc import Iterable, Set
from itertools import pairwise

from devloop.text.tokens import Token
from devloop.text.vocabulary import FAMILIES
from devloop_pm.rules.relations.clauses import NOTHING, Clause
from devloop_pm.rules.relations.grammar import GROUPS

# Degrees of likeness. A lesser one counts only where nothing is closer.
SURE = 1.0
"""The same subject in the same words."""
LIKELY = 0.8
"""One subject holds the other, so the narrower may be an exception."""
DOUBT = 0.5


def weight(terms: Iterable[str]) -> float:
    """A lone Chinese character is usually half of a word that the dictionary lacks."""
    return sum([0.5 if len(term) == 1 and not term.isascii() else 1 for term in terms])


def same_people(one: Clause, other: Clause) -> bool:
    ours, theirs = one.roles - GROUPS["anyone"], other.roles - GROUPS["anyone"]
    return not ours or not theirs or not ours.isdisjoint(theirs)


def likeness(new: Clause, old: Clause, ignoring: Set[str] = NOTHING) -> float:
    """From 0, for different subjects, to `SURE`. `ignoring` holds the words in dispute."""
    if new.said.isdisjoint(old.said):
        return 0
    if new.labels and old.labels and new.labels - ignoring != old.labels - ignoring:
        return 0
    ours, theirs = new.terms - ignoring, old.terms - ignoring
    shared = max(weight(ours & old.said), weight(theirs & new.said))
    if shared < 1 or not same_people(new, old) or rival_kinds(new, old, ignoring):
        return 0
    same = not (ours - old.said and theirs - new.said) and (ours ^ theirs) <= GROUPS["plain"] | (new.said & old.said)
    ours, theirs = ours - (GROUPS["plain"] - theirs), theirs - (GROUPS["plain"] - ours)
    fewer, more = sorted((max(weight(ours), shared), max(weight(theirs), shared)))
    own = ours - old.said, theirs - new.said
    rivals = all(own) and not _places(new, own[0], ours).isdisjoint(_places(old, own[1], theirs))
    alike_in_form = rivals and len(own[0]) == len(own[1])
    if shared >= 0.6 * fewer and (shared > 1 or more <= 3) and not (alike_in_form or (rivals and shared < 3)):
        return SURE if same or (new.changes and not own[0]) else LIKELY
    # Someone who says "change" believes that there is something to change.
    enough = shared >= fewer / 3 if new.changes else shared >= max(fewer / 2, more / 4)
    other_acts = all(words & GROUPS["verbs"] for words in own)
    other_things = _opening(new, ours) in own[0] and _opening(old, theirs) in own[1]
    return (
        DOUBT * shared / (fewer + more)
        if enough and (new.changes or not (alike_in_form or other_acts or other_things))
        else 0
    )


def _opening(clause: Clause, among: Set[str]) -> str:
    return next((topic for topic in clause.row if topic in among), "")


def rival_kinds(one: Clause, other: Clause, ignoring: Set[str] = NOTHING) -> bool:
    """As "the search page" is to "the product page", or "as PDF" to "as CSV"."""
    ours, theirs = one.terms - other.said - ignoring, other.terms - one.said - ignoring
    if not ours or not theirs:
        return False
    return bool(_modified(one, ours) & _modified(other, theirs) or _families(ours) & _families(theirs))


def _families(terms: Iterable[str]) -> set[str]:
    return {family for term in terms if term in FAMILIES for family in FAMILIES[term]}


def _modified(clause: Clause, by: Set[str]) -> set[str]:
    named = [token for token in clause.tokens if token.kind != "stop" or token.concept != "的"]
    return {
        head.topic
        for word, head in pairwise(named)
        if word.topic in by and head.kind in ("word", "role", "light") and word.topic not in GROUPS["verbs"]
    }


def _places(clause: Clause, words: Set[str], among: Set[str]) -> set[tuple[str, str]]:
    """The neighbours of its own words. Two clauses with their own words in one place are about different things."""
    pairs = list(pairwise(token.topic for token in clause.tokens if token.topic in among or token.kind == "comma"))
    return {(left, "") for left, right in pairs if right in words} | {("", b) for a, b in pairs if a in words}


def verb_of(clause: Clause) -> Token | None:
    return next((b for a, b in pairwise(t for t in clause.main if t.kind != "stop") if a.kind == "can"), None)


def does_otherwise(clause: Clause, other: Clause) -> bool:
    """As "can view refunds" does beside "can issue refunds": its verb is not in the other at all."""
    verb = verb_of(clause)
    return verb is not None and verb.topic in GROUPS["verbs"] and verb.kind == "word" and verb.topic not in other.said


def covers(clause: Clause, terms: Set[str], but: float = 0.25) -> bool:
    """Whether it says all of them, but for a share that holds no name and nothing that narrows the rest."""
    missing = terms - clause.said
    if not missing:
        return bool(terms)
    return weight(missing) <= but * weight(terms) and not any(map(_singles_out, missing))


def _singles_out(term: str) -> bool:
    return term in FAMILIES or term.endswith(" number") or term in GROUPS["narrowing"]
