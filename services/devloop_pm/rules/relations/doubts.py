"""Feedback that no exact rule faults, but that is about one requirement and shows a sign of going against it."""

from collections.abc import Sequence
from itertools import dropwhile

from devloop.text.vocabulary import POLES
from devloop_pm.engine import Claim
from devloop_pm.rules.relations.clauses import Clash
from devloop_pm.rules.relations.grammar import NEGATIONS
from devloop_pm.rules.relations.permissions import only_people
from devloop_pm.rules.relations.remarks import remark, spelled_out
from devloop_pm.rules.relations.resemblance import Pair, Scale
from devloop_pm.rules.relations.subjects import DOUBT, SURE, rival_kinds

_DEMANDS = frozenset({"must", "only", "most", "least", "every", "then", "never"})


def reconsidered(claim: Claim, earlier: Sequence[Claim], found: dict[Claim, Clash]) -> dict[Claim, Clash]:
    """What the exact rules `found`, less the look-alikes, and with any closer requirement that is in doubt."""
    new = remark(spelled_out(claim.text, (old.text for old in earlier)), excludes=claim.kind == "out_of_scope")
    scale = Scale([remark(old.text) for old in earlier])
    pairs = {old: Pair(new, remark(old.text), scale) for old in earlier}
    closest = max(pairs.values(), key=lambda pair: pair.closeness)
    for pair in pairs.values():
        pair.outdone = pair.closeness < closest.closeness
    found = {old: c for old, c in found.items() if old not in pairs or not _looks_alike(pairs[old], c, closest)}
    floor = max((1.2 * pairs[old].closeness for old in found if old in pairs), default=0)
    near = {
        old: pair
        for old, pair in pairs.items()
        if pair.closeness >= max(floor, (0.3 if pair.same_deed else 0.7) * closest.closeness) and not pair.apart
    }
    doubts = {
        old: why for old, pair in near.items() for test, why in _TESTS.items() if test(pair) and not _restates(closest)
    }
    best = max((pairs[old].closeness for old in doubts), default=0)
    return {old: Clash(why, DOUBT) for old, why in doubts.items() if pairs[old].closeness >= 0.95 * best} | found


def _restates(pair: Pair) -> bool:
    """Whether it gives a requirement's own numbers again, in other words."""
    new, old = pair.new, pair.old
    values = [{value for dimension, value in one.quantities if dimension != "period" or value} for one in (new, old)]
    plain = not (new.orders or new.signs & {"complaint", "leave"} or new.negated != old.negated)
    return bool(values[0]) and values[0] <= values[1] and plain and pair.focus >= 0.6


def _looks_alike(pair: Pair, clash: Clash, closest: Pair) -> bool:
    """Whether what seemed to clash is about something else."""
    if clash.reason != "amount":
        return clash.reason == "denies" and pair.new.adds and clash.likeness < SURE
    if pair.new.orders or clash.likeness == SURE:
        return False
    return pair.parallel or pair.new.adds or pair.other_act or pair.mentions or _restates(closest)


def _changes_amount(pair: Pair) -> bool:
    if not pair.other_amount or pair.new.adds:
        return False
    if pair.new.orders or "complaint" in pair.new.signs:
        return pair.shared >= 0.3 or pair.cover >= 0.5 or pair.quotes or (pair.new.orders and len(pair.new.words) < 3)
    if pair.mentions or pair.parallel or pair.other_act or pair.new.bounds ^ pair.old.bounds == {"most", "least"}:
        return False
    if (
        pair.new.counted
        and pair.old.counted
        and not pair.new.counted & pair.old.said
        and not pair.old.counted & pair.new.said
    ):
        return False
    return (
        pair.cover >= 0.5
        or (pair.counts_alike and not pair.siblings)
        or (pair.cover >= 0.3 and pair.shared >= 0.6 and not pair.siblings)
    )


def _orders_change(pair: Pair) -> bool:
    new = pair.new
    if not new.orders or new.adds or (new.negated and pair.old.negated):
        return False
    if new.cues & {"drop", "remove"} and any(
        rival_kinds(a, b) and a.families & b.families for a in new.clauses for b in pair.old.clauses
    ):
        return False
    return pair.shared >= 0.6 and pair.cover >= 0.2 and pair.focus >= 0.12


def _chooses_otherwise(pair: Pair) -> bool:
    """Another default, another product, or the opposite of a word."""
    new, old = pair.new, pair.old
    if new.adds or (pair.parallel and "default" not in new.topics and not new.products):
        return False
    if (
        "default" in new.topics & old.topics
        and max(pair.focus, pair.cover) < 1
        and (pair.cover >= 0.4 or not pair.siblings)
    ):
        return True
    ours, theirs = ({POLES[topic] for topic in one.topics if topic in POLES} for one in (new, old))
    if any((axis, 1 - side) in theirs - ours and axis != "showing" for axis, side in ours - theirs):
        return (pair.cover >= 0.5 or new.orders) and not pair.other_act and new.negated == old.negated
    if not (new.products - old.said and old.products) or "can" in old.cues:
        return False
    if new.orders or "only" in old.cues:
        return pair.shared >= 0.3
    return old.products.isdisjoint(new.said) and pair.shared >= 0.9 and pair.cover >= 0.3 and not pair.parallel


def _breaks_ban(pair: Pair) -> bool:
    if not pair.old.negated or pair.new.negated or "notice" in pair.own_signs:
        return False
    if pair.other_act:
        return pair.shared >= 1.5 and pair.cover >= 0.4 and not (pair.outdone or pair.parallel)
    if "notice" in pair.new.signs:
        return pair.shared >= 0.5 and pair.cover >= 0.4
    return pair.cover >= 0.25 and (pair.shared >= 0.9 or pair.same_deed)


def _intrudes(pair: Pair) -> bool:
    """Whether it gives to others what the earlier one keeps for some."""
    new, old = pair.new, pair.old
    if new.negated or pair.mentions or not ("grant" in new.signs or new.orders):
        return False
    people = frozenset().union(*map(only_people, old.clauses))
    if not people or (people <= new.said and any(only_people(clause) & people for clause in new.clauses)):
        return False
    others = any(word.kind == "role" and word.topic not in people for word in new.words)
    among = people & new.said and all(w.topic in new.said for w in old.words if w.topic in people and w.kind == "word")
    if among and not others and ("widening" not in new.signs or pair.other_act):
        return False
    act = [word for word in old.words if word.topic not in people]
    named = [word for word in act if new.echo(word)]
    enough = len(named) >= min(2, len(act)) and pair.scale.share(act, new) >= 0.38
    return enough and (not pair.other_act or (len(act) > 1 and new.echo(act[0]) > 0.5))


def _waives(pair: Pair) -> bool:
    """Whether one lets people off what the other demands."""
    new, old = pair.new, pair.old
    if "leave" in pair.own_signs and not pair.mentions and not (new.negated and old.negated):
        demands = bool(old.cues & _DEMANDS) or not ("can" in old.cues or pair.other_act)
        return demands and pair.cover >= 0.25 and pair.shared >= 0.9
    spared = any(clause.waived & new.said for clause in old.clauses)
    return spared and ("must" in new.cues or new.negated) and "leave" not in new.signs and pair.cover >= 0.4


def _withdraws(pair: Pair) -> bool:
    """Whether what it denies or confines is what the earlier one asks for."""
    if pair.old.negated or pair.parallel or pair.new.adds or pair.cover < 0.3 or pair.shared < 1:
        return False
    if pair.new.roles and pair.old.roles and pair.new.roles.isdisjoint(pair.old.roles):
        return False
    if {clause.timing for clause in (*pair.new.clauses, *pair.old.clauses)} >= {"before", "after"}:
        return False
    cues = NEGATIONS if pair.focus > 0.95 else {*NEGATIONS, "only"}
    # A ban in circumstances of its own only adds to the requirement.
    general = (c for c in pair.new.clauses if not only_people(c) and (not c.condition or c.condition & pair.old.said))
    denied = (dropwhile(lambda token: token.kind not in cues, clause.main) for clause in general)
    return any(pair.scale.share(pair.new.words_of(tokens), pair.old) >= 0.6 for tokens in denied)


def _departs(pair: Pair) -> bool:
    """Whether it speaks of what may be done only one way, and shows no sign of leaving that alone."""
    new, old = pair.new, pair.old
    if pair.mentions or pair.parallel or pair.outdone or new.negated or old.negated:
        return False
    if (
        "keeping" in pair.own_signs
        and old.cues & {"if", "then"}
        and not (new.adds or new.quantities or "can" in old.cues)
    ):
        return pair.shared >= 0.9 and pair.cover >= 0.25
    binds = "only" in old.cues and not any(map(only_people, old.clauses))
    return binds and (new.adds or not pair.other_act) and pair.cover >= 0.4 and pair.shared >= 0.7 and pair.focus < 1


# Where several hold, the last gives the reason.
_TESTS = {
    _departs: "changes",
    _orders_change: "changes",
    _chooses_otherwise: "changes",
    _changes_amount: "changes",
    _withdraws: "denies",
    _waives: "waived",
    _intrudes: "restricted",
    _breaks_ban: "forbidden",
}
