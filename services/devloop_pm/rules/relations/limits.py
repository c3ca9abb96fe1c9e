"""Clauses that give different amounts for one thing."""

from math import inf

from devloop_pm.rules.relations.clauses import Amount, Clash, Clause
from devloop_pm.rules.relations.grammar import GROUPS
from devloop_pm.rules.relations.subjects import DOUBT, LIKELY, likeness

_COUNTS = frozenset({"number", "count"})
_TIMES = frozenset({"time", "period"})
_WORLDS_APART = 15
"""Times. An amount is seldom changed by so much."""


def changed_amount(new: Clause, old: Clause) -> Clash | None:
    either_side = {new.timing, old.timing} == {"before", "after"} and new.condition & old.condition
    if new.adds or (either_side and not new.changes) or outlasts(new, old) or outlasts(old, new):
        return None
    for ours in new.amounts:
        rivals = [theirs for theirs in old.amounts if _comparable(new, ours, old, theirs)]
        if not rivals or any(_agree(ours, theirs) for theirs in rivals):
            continue
        rivals = [rival for rival in rivals if rival.dimension == ours.dimension] or rivals
        rivals = [rival for rival in rivals if rival.bound == ours.bound] or rivals
        theirs = rivals[0]
        if alike := _likeness(new, ours, old, theirs):
            alike_in_unit = ours.dimension == theirs.dimension and ours.token.quantity and theirs.token.quantity
            certain = alike_in_unit and len(rivals) == 1 and (not ours.bound or theirs.bound in ("", ours.bound))
            span = (theirs.token.start, theirs.token.end) if certain else None
            return Clash(
                "amount",
                min(alike, LIKELY) if _may_be_tiers(new, old) else alike,
                new.quote(ours.token),
                old.quote(theirs.token),
                span,
            )
    return None


def outlasts(keeping: Clause, act: Clause) -> bool:
    """As "bookings are kept for 7 years" does "cancel a booking within 2 hours": a lifetime, and a time to act in."""
    if "can" in keeping.cues or keeping.terms.isdisjoint({"store", "delete"}) or _is_lifetime(act):
        return False
    if "can" not in act.cues and not act.has("within", "内", "以内", "之内"):
        return False
    kept, windows = ([one.value for one in clause.amounts if one.dimension == "time"] for clause in (keeping, act))
    return bool(kept and windows) and min(kept) > _WORLDS_APART * max(windows)


def _may_be_tiers(new: Clause, old: Clause) -> bool:
    """As "5% off over $100" and "10% off over $500" are, or a first reminder and a second."""
    differing = {amount.value for amount in new.amounts} - {amount.value for amount in old.amounts}
    return not new.changes and (len(differing) > 1 or "remind" in new.terms or new.has("more than", "less than"))


def _comparable(new: Clause, ours: Amount, old: Clause, theirs: Amount) -> bool:
    both = {ours.dimension, theirs.dimension}
    values = {ours.value, theirs.value}
    if "several" in both:
        return bool(both & _COUNTS) and 1 in values
    if "any" in both:
        return both.isdisjoint({"period", "clock"})
    if both in ({"time", "clock"}, {"time", "count"}):
        return inf in values
    if both == _TIMES:
        # "An interval of 10 s" is a frequency, but a deadline or a lifetime is not.
        alone = len(new.amounts) == len(old.amounts) == 1 and "most" not in (ours.bound, theirs.bound)
        return bool(values & {0, inf}) or (alone and _is_lifetime(new) == _is_lifetime(old))
    if both <= _COUNTS and ours.noun and theirs.noun and not new.changes:
        same = ours.noun == theirs.noun or (ours.noun in old.said and theirs.noun in new.said)
        return same or len(new.terms & old.terms) > 1
    if any(one.dimension == "number" and one.noun for one in (ours, theirs)) and not both <= {*_COUNTS, "characters"}:
        return False
    return len(both) == 1 or ("number" in both and (new.changes or both.isdisjoint({"clock", "share", *_TIMES})))


def _agree(one: Amount, other: Amount) -> bool:
    if {one.bound, other.bound} == {"most", "least"} and inf not in (one.value, other.value):
        least, most = (one, other) if one.bound == "least" else (other, one)
        return least.value <= most.value
    return one.value == other.value and (one.variant == other.variant or not one.value)


def _likeness(new: Clause, ours: Amount, old: Clause, theirs: Amount) -> float:
    if ours.dimension == "time" and _is_lifetime(new) and _is_lifetime(old):
        # To keep something for a time is to delete it after that time.
        ignoring = GROUPS["lifetime"] if new.terms - GROUPS["lifetime"] else frozenset()
    else:
        ignoring = GROUPS["charges"] if ours.dimension == "money" else frozenset()
    alike = likeness(new, old, ignoring) or (likeness(new, old) if ignoring else 0)
    if not new.terms and (new.changes or not old.terms):
        # "Raise the limit to 50 MB" names no subject.
        return DOUBT / 100
    if ours.dimension in ("any", "number") and (theirs.dimension in _TIMES or theirs.bound == "least" != ours.bound):
        # With no unit, it is more likely about a count or a ceiling, if the subject has one.
        return alike / 100 if alike >= LIKELY or new.changes else 0
    low, high = sorted((abs(ours.value), abs(theirs.value)))
    worlds_apart = 0 < _WORLDS_APART * low < high < inf
    return 0 if worlds_apart and alike < LIKELY and not new.changes else alike


def _is_lifetime(clause: Clause) -> bool:
    return "forever" in clause.cues or not clause.terms.isdisjoint(GROUPS["lifetime"])
