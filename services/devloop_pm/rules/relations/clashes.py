"""Every way in which two clauses can contradict each other."""

from collections.abc import Set
from math import inf
from typing import NamedTuple

from devloop.text.vocabulary import EXCLUSIVE, FAMILIES, GROUPS, POLES
from devloop_pm.rules.relations.clauses import Amount, Clause, topics
from devloop_pm.rules.relations.subjects import FAINT, LIKELY, SURE, covers, likeness

_FAR_APART = 15
"""Times. An amount is seldom changed by so much."""


class Clash(NamedTuple):
    reason: str
    """A key of `messages.toml`."""
    likeness: float
    new: str = ""
    old: str = ""
    span: tuple[int, int] | None = None
    """Where `old` stands in the earlier text, if `new` can simply take its place."""


def clash(new: Clause, old: Clause) -> Clash | None:
    """The surest one. Most pairs lack the cue for a rule, and are spared it."""
    if new.labels and old.labels and new.labels != old.labels and new.families.isdisjoint(EXCLUSIVE):
        return None
    if new.negated:
        return None if old.negated else _denial(new, old, "denies")
    if old.negated:
        return _denial(old, new, "forbidden")
    found = [
        _other_amount(new, old) if new.amounts and old.amounts else None,
        _restriction(new, old) or _restriction(old, new),
        _confinement(new, old) if "only" in new.cues and not new.sole_actors and not new.amounts else None,
        _waiver(new, old) or _waiver(old, new),
        _other_technology(new, old) if new.families & old.families & EXCLUSIVE else None,
        _opposite(new, old),
        _other_order(new, old) if "sort" in new.terms and "sort" in old.terms else None,
        _other_sequence(new, old) if new.condition & old.condition else None,
    ]
    return max(filter(None, found), key=lambda clash: clash.likeness, default=None)


def _denial(no: Clause, yes: Clause, reason: str) -> Clash | None:
    denied = no.terms & topics(no.main)
    other_people = no.roles and no.roles.isdisjoint(yes.roles)
    # A ban in some circumstances only narrows a general permission.
    if no.condition or no.waived or other_people or not covers(yes, denied, but=0.4) or denied & yes.waived:
        return None
    return Clash(reason, SURE if denied <= yes.said and not no.has("own") else FAINT)


def _restriction(only: Clause, other: Clause) -> Clash | None:
    """One keeps for some people what the other gives to others."""
    allowed = only.sole_actors
    if not allowed or other.sole_actors & allowed or (only.verb and not other.has(only.verb.concept)):
        return None
    action = only.terms - allowed - only.condition
    if not covers(other, action, but=0.4) or not topics(t for t in other.main if t.kind == "role") - allowed:
        return None
    # "Only its author can edit a post" says which users, and does not take the right from users.
    return Clash("restricted", SURE if covers(other, action) and "owner" not in allowed else FAINT)


def _confinement(only: Clause, other: Clause) -> Clash | None:
    """An "only" about things: "search covers titles only" against "search covers the full text"."""
    ours, theirs = only.terms - other.said, other.terms - only.said
    if any(FAMILIES.get(term, frozenset()) & only.families for term in theirs):
        return Clash("need", FAINT)
    close = len(only.terms & other.said) >= max(2, len(only.terms) - 2)
    return Clash("need", FAINT / 4) if ours and theirs and close else None


def _waiver(free: Clause, strict: Clause) -> Clash | None:
    """One lets people do without what the other demands."""
    spared = free.waived | {"login"} if "guest" in free.roles else free.waived
    if not spared or spared.isdisjoint(strict.said - strict.waived) or "guest" in strict.roles:
        return None
    ours, theirs = free.terms - spared, strict.terms - spared
    if len(ours & theirs) < max(1, min(len(ours), len(theirs)) / 2):
        return None
    return Clash("waived", SURE if free.waived else FAINT)


def _other_amount(new: Clause, old: Clause) -> Clash | None:
    # To keep something for a time is to delete it after that time.
    ignoring = GROUPS["lifetime"] if old.terms & GROUPS["lifetime"] else frozenset()
    if new.adds or not (alike := likeness(new, old, ignoring)):
        return None
    # "5% off over $100" and "10% off over $500" may be tiers.
    if len({amount.value for amount in new.amounts} - {amount.value for amount in old.amounts}) > 1:
        alike = min(alike, LIKELY)
    is_sure = alike >= LIKELY and bool(ignoring) == bool(new.terms & GROUPS["lifetime"])
    for ours in new.amounts:
        rivals = [theirs for theirs in old.amounts if _comparable(ours, theirs)]
        if not rivals or any(_agree(ours, theirs) for theirs in rivals):
            continue
        low, high = sorted((abs(ours.value), abs(rivals[0].value)))
        if is_sure or not 0 < _FAR_APART * low < high < inf:
            token, bounds = rivals[0].token, ("", rivals[0].bound)
            replaces = len(rivals) == 1 and token.quantity and ours.token.quantity and ours.bound in bounds
            span = (token.start, token.end) if replaces else None
            return Clash("amount", alike, new.quote(ours.token), old.quote(token), span)
    return None


def _comparable(ours: Amount, theirs: Amount) -> bool:
    both = {ours.dimension, theirs.dimension}
    return both.isdisjoint({"period", "clock"}) if "any" in both else len(both) == 1


def _agree(ours: Amount, theirs: Amount) -> bool:
    bounds = {ours.bound: ours.value, theirs.bound: theirs.value}
    if bounds.keys() == {"least", "most"}:
        return bounds["least"] <= bounds["most"]
    return ours.token.topic == theirs.token.topic


def _other_technology(new: Clause, old: Clause) -> Clash | None:
    family = min(new.families & old.families & EXCLUSIVE)
    ours, theirs = ({term for term in c.terms if family in FAMILIES.get(term, ())} for c in (new, old))
    jobs = [c.terms - c.labels - GROUPS["technical"] - FAMILIES.keys() for c in (new, old)]
    other_version = new.labels and old.labels and new.labels != old.labels
    if new.adds or not (ours - theirs or other_version) or not (new.changes or jobs[0] == jobs[1]):
        return None
    (start, end), span = _span(new, ours - theirs or ours), _span(old, theirs)
    return Clash("choice", SURE, new.text[start:end], old.text[slice(*span)], span if len(theirs) == 1 else None)


def _opposite(new: Clause, old: Clause) -> Clash | None:
    if POLES.keys().isdisjoint(new.terms) or new.adds or "can" in new.cues & old.cues:
        return None
    ours, theirs = ({POLES[term]: term for term in sorted(c.terms - c.condition) if term in POLES} for c in (new, old))
    for axis, side in sorted(ours.keys() - theirs.keys()):
        if (other := (axis, 1 - side)) in theirs and other not in ours:
            words = {ours[axis, side]}, {theirs[other]}
            if alike := likeness(new, old, words[0] | words[1]):
                # In a list of features, "Show the menu" and "Hide the menu" are two commands.
                alike = min(alike, LIKELY) if axis in ("showing", "switch") else alike
                return _differing("opposite", alike, new, old, words)
    return None


def _other_order(new: Clause, old: Clause) -> Clash | None:
    """Two keys for one list: the Y of "sort X by Y"."""
    words = new.terms - old.said, old.terms - new.said
    if len(words[0]) != 1 or not words[1] or new.adds or "can" in new.cues | old.cues:
        return None
    keys = [_after(clause, "by", "按") for clause in (new, old)]
    return _differing("choice", SURE, new, old, words) if words[0] <= keys[0] and words[1] <= keys[1] else None


def _other_sequence(new: Clause, old: Clause) -> Clash | None:
    """As "pay before delivery" against "pay after delivery"."""
    turned = new.has("before", "前", "之前") != old.has("before", "前", "之前")
    return Clash("need", FAINT) if turned and new.terms == old.terms and "can" not in new.cues | old.cues else None


def _after(clause: Clause, *markers: str) -> frozenset[str]:
    """The two names that follow one of those words."""
    place = next((place for place, token in enumerate(clause.tokens) if token.concept in markers), len(clause.tokens))
    return topics(clause.tokens[place + 1 : place + 3])


def _differing(reason: str, alike: float, new: Clause, old: Clause, words: tuple[Set[str], Set[str]]) -> Clash:
    return Clash(reason, alike, new.text[slice(*_span(new, words[0]))], old.text[slice(*_span(old, words[1]))])


def _span(clause: Clause, terms: Set[str]) -> tuple[int, int]:
    """Of the first of them, with its version if one follows."""
    place = next(place for place, token in enumerate(clause.tokens) if token.topic in terms)
    named = [token for token in clause.tokens[place : place + 2] if token.topic in terms | clause.labels]
    return named[0].start, named[-1].end
