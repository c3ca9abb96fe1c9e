"""Every way in which two clauses can contradict each other."""

from collections.abc import Iterator

from devloop.text.vocabulary import EXCLUSIVE, POLES
from devloop_pm.rules.relations.choices import alternatives, opposites, setting
from devloop_pm.rules.relations.clauses import Clash, Clause
from devloop_pm.rules.relations.grammar import GROUPS
from devloop_pm.rules.relations.limits import changed_amount
from devloop_pm.rules.relations.permissions import confinement, denial, responsibility, restriction, sequence, waiver


def clashes(new: Clause, old: Clause) -> list[Clash]:
    # Numbers beside a technology are its versions. Any others name different things.
    if new.labels and old.labels and new.labels != old.labels and new.families.isdisjoint(EXCLUSIVE):
        return []
    return [clash for clash in _verdicts(new, old) if clash]


def _verdicts(new: Clause, old: Clause) -> Iterator[Clash | None]:
    """Most pairs lack the cue for a rule, and are spared it."""
    if new.negated != old.negated:
        yield denial(new, old, "denies") if new.negated else denial(old, new, "forbidden")
    if new.negated or old.negated:
        return
    if new.amounts and old.amounts:
        yield changed_amount(new, old)
    if "only" in new.cues or "only" in old.cues:
        yield restriction(new, old) or restriction(old, new) or confinement(new, old) or confinement(old, new)
    if new.spares or old.spares:
        yield waiver(new, old) or waiver(old, new)
    if new.families and old.families:
        yield alternatives(new, old)
    if not (POLES.keys().isdisjoint(new.terms) and POLES.keys().isdisjoint(old.terms)):
        yield opposites(new, old)
    if new.terms == old.terms:
        yield responsibility(new, old) or sequence(new, old)
    if new.terms & old.terms & GROUPS["settings"]:
        yield setting(new, old)
