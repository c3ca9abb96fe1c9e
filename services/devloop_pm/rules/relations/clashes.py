"""The ways in which two clauses contradict each other. Each rule returns the clash that it sees, if any."""

from collections.abc import Iterator
from itertools import takewhile
from math import inf
from typing import NamedTuple

from devloop.text.vocabulary import EXCLUSIVE, FAMILIES, POLES
from devloop_pm.rules.relations.clauses import GROUPS, Amount, Clause, topics
from devloop_pm.rules.relations.subjects import (
    DOUBT,
    SURE,
    covers,
    families,
    likeness,
    rival_kinds,
    same_people,
    weight,
)

_COUNTS = frozenset({"number", "count"})
_TIMES = frozenset({"time", "period"})
_BEFORE = frozenset({"before", "prior to", "until", "unless", "前", "之前", "以前"})
_AFTER = frozenset({"after", "once", "后", "之后", "以后"})
_PRODUCT_WIDE = frozenset({"tongue", "money", "handset", "desktop", "browser", "region", "tender"})
_SINGLE_VALUED = frozenset({"money", "region", "colour", "weekday", "measure"})
_COMPLEMENTARY = frozenset({"control", "switch", "showing", "direction", "age", "audience", "network"})


class Clash(NamedTuple):
    reason: str
    """A key of `messages.toml`."""
    likeness: float
    new: str = ""
    old: str = ""
    swap: tuple[Amount, Amount] | None = None
    """The new amount, and the old one whose place it takes."""


def clashes(new: Clause, old: Clause) -> Iterator[Clash | None]:
    """Most pairs have no cue for a rule, and are turned away here."""
    if new.negated != old.negated:
        yield _denial(new, old, "denies") if new.negated else _denial(old, new, "forbidden")
    if new.negated or old.negated:
        return
    if new.amounts and old.amounts:
        yield _amounts(new, old)
    if "only" in new.cues or "only" in old.cues:
        yield _restriction(new, old) or _restriction(old, new)
    if new.spares or old.spares:
        yield _waiver(new, old) or _waiver(old, new)
    if not FAMILIES.keys().isdisjoint(new.terms):
        yield _alternatives(new, old)
    if not (POLES.keys().isdisjoint(new.terms) and POLES.keys().isdisjoint(old.terms)):
        yield _opposites(new, old)
    if new.terms == old.terms:
        yield _responsibility(new, old) or _sequence(new, old)
    if not (new.terms & old.terms).isdisjoint(GROUPS["settings"]):
        yield _setting(new, old)


def _denial(no: Clause, yes: Clause, reason: str) -> Clash | None:
    denied = no.terms - (no.condition | no.waived) or no.terms & topics(no.main)
    if not covers(yes, denied, but=0.4) or not denied.isdisjoint(yes.waived) or denied <= yes.condition:
        return None
    if not same_people(no, yes) or rival_kinds(no, yes) or (denied - yes.said) & GROUPS["verbs"] - GROUPS["plain"]:
        return None
    if not covers(yes, denied) and weight(denied & yes.said) < 2:
        return None
    alike = SURE if covers(yes, denied) else DOUBT
    # A ban on some people, or in some circumstances, only narrows a general permission that came before it.
    if no.roles - GROUPS["anyone"] - yes.roles and not _for_everyone(yes):
        alike = DOUBT
    if no.qualified and not _always(yes):
        if no.waived or yes.condition:
            same = (no.condition | no.waived) & (yes.condition | yes.waived) and _order(no) == _order(yes)
            heedless = no.waived and no.waived.isdisjoint(yes.said) and (yes.waived or "every" in yes.cues)
            return Clash(reason, alike) if (same and bool(no.waived) == bool(yes.waived)) or heedless else None
        return Clash(reason, DOUBT) if reason == "forbidden" or yes.amounts else None
    return Clash(reason, alike)


def _always(clause: Clause) -> bool:
    return "forever" in clause.cues


def _order(clause: Clause) -> bool:
    """Whether its condition is about what comes first."""
    return any(token.concept in _BEFORE for token in clause.tokens)


def _for_everyone(clause: Clause) -> bool:
    return "everyone" in clause.roles or ("every" in clause.cues and "user" in clause.roles)


def _amounts(new: Clause, old: Clause) -> Clash | None:
    if new.adds:
        return None
    for ours in new.amounts:
        rivals = [theirs for theirs in old.amounts if _comparable(ours, theirs, new.changes)]
        rivals = [theirs for theirs in rivals if not _count_different_things(new, ours, old, theirs)]
        if not rivals or any(_agree(ours, theirs) for theirs in rivals):
            continue
        theirs = next((rival for rival in rivals if rival.bound == ours.bound), rivals[0])
        # To keep something for a time is to delete it after that time.
        ignoring = GROUPS["lifetime"] if ours.dimension == "time" and _is_lifetime(new) and _is_lifetime(old) else set()
        ignoring = {"free", "fee"} if ours.dimension == "money" else ignoring
        alike = likeness(new, old, ignoring) or (bool(ignoring) and likeness(new, old)) or _bare(new, old)
        if alike:
            # A bare number or a lifted limit names no unit, and is more likely about a count than about a time.
            if ours.dimension in ("any", "number") and (
                theirs.dimension in _TIMES or theirs.bound == "least" != ours.bound
            ):
                alike = DOUBT / 50 if alike == SURE or new.changes else 0
            if not alike:
                continue
            certain = len(rivals) == 1 or sum(rival.bound == ours.bound for rival in rivals) == 1
            swap = (ours, theirs) if certain else None
            return Clash("amount", alike, new.quote(ours.token), old.quote(theirs.token), swap)
    return None


def _count_different_things(new: Clause, ours: Amount, old: Clause, theirs: Amount) -> bool:
    counted = ours.dimension in _COUNTS and ours.noun and theirs.noun and not new.changes
    return (
        bool(counted) and ours.noun not in old.said and theirs.noun not in new.said and len(new.terms & old.terms) < 2
    )


def _bare(new: Clause, old: Clause) -> float:
    """For "Raise the limit to 50 MB", which names no subject."""
    return DOUBT / 100 if not new.terms and (new.changes or not old.terms) else 0


def _is_lifetime(clause: Clause) -> bool:
    return _always(clause) or not clause.terms.isdisjoint(GROUPS["lifetime"])


def _comparable(one: Amount, other: Amount, changing: bool) -> bool:
    both = {one.dimension, other.dimension}
    if "several" in both:
        return not both.isdisjoint(_COUNTS) and 1 in (one.value, other.value)
    if "any" in both:
        return both.isdisjoint({"period", "clock"})
    if both == {"time", "clock"}:
        return inf in (one.value, other.value)
    if both == _TIMES:
        return not {0, inf}.isdisjoint((one.value, other.value))
    return len(both) == 1 or ("number" in both and (changing or both.isdisjoint({"clock", "share", *_TIMES})))


def _agree(one: Amount, other: Amount) -> bool:
    if {one.bound, other.bound} == {"most", "least"}:
        least, most = (one, other) if one.bound == "least" else (other, one)
        return least.value <= most.value
    if inf in (one.value, other.value) and one.value != other.value:
        return False
    return one.value == other.value and one.variant == other.variant


def _restriction(only: Clause, other: Clause) -> Clash | None:
    allowed = _only(only)
    action = only.terms - allowed - only.condition
    if "public" in other.terms and allowed and likeness(only, other, {"public", "view", "show", *allowed}):
        return Clash("restricted", SURE) if "view" in only.said else None
    if not allowed or not action or allowed <= only.condition or other.labels != only.labels:
        return None
    plain = covers(other, action) or (weight(other.terms) > 1 and covers(only, other.terms))
    near = covers(other, action, but=0.4) and not (action - other.said) & GROUPS["verbs"]
    if not (plain or near) or rival_kinds(only, other, allowed):
        return None
    clash = Clash("restricted", SURE if plain else DOUBT)
    others = _actors(other) - allowed
    if not others or (allowed <= _actors(other) and "only" not in other.cues and not others & other.roles):
        return None
    if _for_everyone(other) or "every" in other.cues:
        return clash
    # "Only its author can edit a post" says which users, and does not take the right from users.
    narrows = others <= GROUPS["public"] and "owner" in allowed and "only" not in other.cues
    owns = any(token.concept == "own" for token in other.tokens) and "owner" in allowed
    return None if owns else clash._replace(likeness=DOUBT) if narrows else clash


def _only(clause: Clause) -> frozenset[str]:
    """The people that "only" picks out."""
    place = next((place for place, token in enumerate(clause.main) if token.kind == "only"), None)
    if place is None:
        return frozenset()
    after = clause.main[place + 1 :]
    subject = list(takewhile(lambda token: token.kind not in ("can", "must"), after))
    if len(subject) < len(after) and any(token.kind == "role" for token in subject):
        last = max(place for place, token in enumerate(subject) if token.kind == "role")
        return topics(subject[: last + 1])
    if len(subject) < len(after) and not any(token.concept == "be" for token in after):
        return topics(subject)
    near = after if topics(after) else clause.main[max(place - 2, 0) : place]
    return topics(token for token in near if token.kind == "role")


def _responsibility(new: Clause, old: Clause) -> Clash | None:
    """The same work is given to other people: "approved by HR" against "approved by a manager"."""
    assigned = all("can" not in c.cues and any(t.concept in ("by", "由", "改由") for t in c.tokens) for c in (new, old))
    return Clash("restricted", DOUBT) if assigned and not new.adds and not same_people(new, old) else None


def _sequence(new: Clause, old: Clause) -> Clash | None:
    """As "pay before delivery" against "pay after delivery"."""
    timed = all(any(t.concept in _BEFORE | _AFTER for t in c.tokens) and "can" not in c.cues for c in (new, old))
    turned = timed and _order(new) != _order(old) and not new.condition.isdisjoint(old.condition)
    return Clash("need", DOUBT) if turned and not new.adds and same_people(new, old) else None


def _actors(clause: Clause) -> frozenset[str]:
    subject = list(takewhile(lambda token: token.kind != "can", clause.main))
    if "can" in clause.cues and not any(token.concept == "be" for token in clause.main) and topics(subject):
        last = max((place for place, token in enumerate(subject) if token.kind == "role"), default=len(subject))
        return topics(subject[: last + 1])
    return clause.roles


def _waiver(free: Clause, strict: Clause) -> Clash | None:
    """One lets people do without what the other demands."""
    spared = free.spares | GROUPS["signing_in"] if free.spares & GROUPS["signing_in"] else free.spares
    demands = not strict.cues.isdisjoint({"must", "only"}) or "required" in strict.terms or strict.condition & spared
    if not demands or weight(spared & strict.said) < 1 or spared & strict.spares or "guest" in strict.roles:
        return None
    ours, theirs = free.terms - spared, strict.terms - spared - {"required"}
    if (ours - theirs) & GROUPS["verbs"] and (theirs - ours) & GROUPS["verbs"] - GROUPS["plain"]:
        return None
    shared = weight(ours & theirs)
    if shared >= max(1, min(weight(ours), weight(theirs)) / 2):
        return Clash("waived", SURE if free.waived and not theirs - ours else DOUBT)
    return Clash("waived", DOUBT / 2) if not theirs or (not ours and free.waived) else None


def _alternatives(new: Clause, old: Clause) -> Clash | None:
    for family in sorted(families(new.terms) & families(old.terms)):
        ours, theirs = ({term for term in c.terms if family in FAMILIES.get(term, ())} for c in (new, old))
        clash = Clash("choice", SURE, new.word_for(min(ours - theirs or ours)), old.word_for(min(theirs)))
        disputed = ours | theirs | new.labels | old.labels
        if family in EXCLUSIVE:
            versions = ours == theirs and _version(new, ours) and _version(old, ours) not in ("", _version(new, ours))
            if (versions or ours.isdisjoint(theirs)) and not new.adds and _same_use(new, old, disputed):
                return clash._replace(reason="version") if versions else clash
            continue
        sole = (_is_sole(old, theirs) and ours - theirs) or (_is_sole(new, ours) and theirs - ours)
        displaced = ours.isdisjoint(theirs) and not new.adds and (new.changes or _is_single(new, old, family))
        if sole or displaced:
            rest = new.terms - disputed, old.terms - disputed
            alike = likeness(new, old, disputed) if all(rest) else DOUBT
            if alike or (sole and family in _PRODUCT_WIDE):
                return clash._replace(likeness=alike or DOUBT)
    return None


def _version(clause: Clause, names: set[str]) -> str:
    return next((b for a, b in zip(clause.row, clause.row[1:], strict=False) if a in names and b in clause.labels), "")


def _same_use(new: Clause, old: Clause, disputed: set[str]) -> bool:
    ours, theirs = ({t for t in c.terms - disputed - GROUPS["technical"] if t not in FAMILIES} for c in (new, old))
    sides = new.terms & GROUPS["sides"], old.terms & GROUPS["sides"]
    if all(sides):
        return not sides[0].isdisjoint(sides[1])
    if "can" in new.cues and "can" in old.cues:
        return False
    if not ours and not theirs:
        return True
    if not ours or not theirs:
        return new.changes or not any(sides) or not (ours | theirs)
    return new.changes or (bool(ours & theirs) and not rival_kinds(new, old, disputed))


def _is_sole(clause: Clause, members: set[str]) -> bool:
    return "only" in clause.cues and not _only(clause) - members - clause.terms and members <= topics(clause.main)


def _is_single(new: Clause, old: Clause, family: str) -> bool:
    """Whether each states the one value of something, and does not offer one of many."""
    if "default" in new.terms and "default" in old.terms:
        return True
    return family in _SINGLE_VALUED and "can" not in new.cues | old.cues


def _opposites(new: Clause, old: Clause) -> Clash | None:
    ours, theirs = _poles(new), _poles(old)
    for axis in sorted(ours.keys() & theirs.keys()):
        (side, word), (other_side, other_word) = ours[axis], theirs[axis]
        if side == other_side or not (word or other_word) or new.adds:
            continue
        # Being able to do a thing does not stand against its opposite: "can hide" and "can show".
        offered = [clause for clause in (new, old) if "can" in clause.cues and "only" not in clause.cues]
        if offered and not new.changes and axis != "need" and (len(offered) == 2 or axis in _COMPLEMENTARY):
            continue
        if new.condition and old.condition and new.condition != old.condition and not new.changes:
            continue
        if alike := likeness(new, old, {word, other_word, *GROUPS["entering"]}):
            return Clash(
                "opposite" if word and other_word else "need", alike, new.word_for(word), old.word_for(other_word)
            )
    return None


def _poles(clause: Clause) -> dict[str, tuple[int, str]]:
    poles: dict[str, tuple[int, str]] = {}
    if "must" in clause.cues and "can" not in clause.cues:
        poles["need"] = (0, "")
    by_hand = any(token.concept in ("by", "由", "confirm", "approve", "review") for token in clause.tokens)
    if by_hand and clause.roles and "can" not in clause.cues:
        poles["control"] = (1, "")
    stated = [(POLES[term], term) for term in sorted(clause.terms - clause.condition) if term in POLES]
    both = {axis for (axis, side), _ in stated if any(pole == (axis, 1 - side) for pole, _ in stated)}
    return {axis: pole for axis, pole in (poles | {a: (s, t) for (a, s), t in stated}).items() if axis not in both}


def _setting(new: Clause, old: Clause) -> Clash | None:
    """Two values for what can have only one, such as a sort order or a default."""
    ours, theirs = new.terms - old.said, old.terms - new.said
    if not ours or not theirs or "can" in new.cues | old.cues or new.adds or new.amounts or new.labels != old.labels:
        return None
    subjects = [next((t for t in c.row if t in c.terms and t not in GROUPS["settings"]), "") for c in (new, old)]
    if subjects[0] != subjects[1] or ("sort" not in new.terms and _leads(new, ours) and _leads(old, theirs)):
        return None
    return Clash("choice", SURE, new.word_for(min(ours)), old.word_for(min(theirs)))


def _leads(clause: Clause, own: frozenset[str]) -> bool:
    """Whether its own words are more than the value at its end."""
    return len(own) > 1 and clause.row[-1] in own
