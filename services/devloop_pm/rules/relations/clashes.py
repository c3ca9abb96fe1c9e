"""Every way in which two clauses can contradict each other."""

from devloop.text.vocabulary import EXCLUSIVE
from devloop_pm.rules.relations.choices import alternatives, opposites, setting
from devloop_pm.rules.relations.clauses import Clash, Clause
from devloop_pm.rules.relations.grammar import GROUPS
from devloop_pm.rules.relations.limits import changed_amount
from devloop_pm.rules.relations.permissions import confinement, denial, responsibility, restriction, sequence, waiver

_SETTINGS = GROUPS["settings"]


def clash(new: Clause, old: Clause) -> Clash | None:
    """The surest one. Most pairs lack the cue for a rule, and are spared it."""
    # Numbers beside a technology are its versions. Any others name different things.
    if new.labels and old.labels and new.labels != old.labels and new.families.isdisjoint(EXCLUSIVE):
        return None
    if new.negated:
        return None if old.negated else denial(new, old, "denies")
    if old.negated:
        return denial(old, new, "forbidden")
    found = []
    if new.amounts and old.amounts:
        found.append(changed_amount(new, old))
    if "only" in new.cues or "only" in old.cues:
        found.append(restriction(new, old) or restriction(old, new) or confinement(new, old) or confinement(old, new))
    if new.spares or old.spares:
        found.append(waiver(new, old) or waiver(old, new))
    if new.families and old.families:
        found.append(alternatives(new, old))
    if new.polar or old.polar:
        found.append(opposites(new, old))
    if new.terms == old.terms:
        found.append(responsibility(new, old) or sequence(new, old))
    if not _SETTINGS.isdisjoint(new.terms) and new.terms & old.terms & _SETTINGS:
        found.append(setting(new, old))
    return max(filter(None, found), key=lambda one: one.likeness) if any(found) else None
