"""Clauses that choose differently where only one choice can stand: a technology, a default, one of two opposites."""

from functools import lru_cache
from itertools import pairwise

from devloop.text.vocabulary import EXCLUSIVE, FAMILIES, POLES
from devloop_pm.rules.relations.clauses import Clash, Clause
from devloop_pm.rules.relations.grammar import GROUPS, topics
from devloop_pm.rules.relations.permissions import only_people
from devloop_pm.rules.relations.subjects import DOUBT, LIKELY, SURE, likeness, rival_kinds

_PRODUCT_WIDE = frozenset({"tongue", "money", "handset", "desktop", "browser", "region", "tender"})
_SINGLE_VALUED = frozenset({"money", "region", "colour", "weekday", "measure"})
_COMPLEMENTARY = frozenset({"control", "switch", "showing", "direction", "age", "audience", "network"})
_KEYED = ("by", "按", "按照", "根据")


def alternatives(new: Clause, old: Clause) -> Clash | None:
    for family in sorted(new.families & old.families):
        ours, theirs = ({term for term in c.terms if family in FAMILIES.get(term, ())} for c in (new, old))
        if new.changes and theirs < ours and "also" not in new.cues:
            ours -= theirs
        span = old.span_of(min(theirs)) if len(ours) == len(theirs) == 1 and family in EXCLUSIVE else None
        clash = Clash("choice", SURE, new.word_for(min(ours - theirs or ours)), old.word_for(min(theirs)), span)
        disputed = ours | theirs | new.labels | old.labels
        if family in EXCLUSIVE:
            versions = ours == theirs and _version(new, ours) and _version(old, ours) not in ("", _version(new, ours))
            if (versions or ours.isdisjoint(theirs)) and not new.adds and (alike := _same_use(new, old, disputed)):
                return clash._replace(likeness=alike)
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
    return next((b for a, b in pairwise(clause.row) if a in names and b in clause.labels), "")


def _same_use(new: Clause, old: Clause, disputed: set[str]) -> float:
    """How likely it is that two technologies of one family are chosen for one job."""
    ours, theirs = ({t for t in c.terms - disputed - GROUPS["technical"] if t not in FAMILIES} for c in (new, old))
    sides = new.terms & GROUPS["sides"], old.terms & GROUPS["sides"]
    if all(sides):
        return SURE if sides[0] & sides[1] else 0
    if ("can" in new.cues and "can" in old.cues) or (ours | theirs) & GROUPS["per_language"]:
        return 0
    if new.changes or ours == theirs:
        return SURE
    if not ours or not theirs:
        return 0 if any(sides) and not (ours | theirs) <= GROUPS["sides"] else LIKELY
    return LIKELY if ours & theirs and not rival_kinds(new, old, disputed) else 0


def _is_sole(clause: Clause, members: set[str]) -> bool:
    return "only" in clause.cues and not only_people(clause) - members - clause.terms and members <= topics(clause.main)


def _is_single(new: Clause, old: Clause, family: str) -> bool:
    """Whether each states the one value of something, and does not offer one of many."""
    if "default" in new.terms and "default" in old.terms:
        return True
    return family in _SINGLE_VALUED and "can" not in new.cues | old.cues


def opposites(new: Clause, old: Clause) -> Clash | None:
    if not (ours := _poles(new)) or not (theirs := _poles(old)):
        return None
    for axis in sorted(ours.keys() & theirs.keys()):
        (side, word), (other_side, other_word) = ours[axis], theirs[axis]
        if side == other_side or not (word or other_word) or new.adds:
            continue
        # Being able to do a thing does not stand against its opposite: "can hide" and "can show".
        offered = [clause for clause in (new, old) if "can" in clause.cues]
        if (
            offered
            and not new.changes
            and "only" not in new.cues | old.cues
            and axis != "need"
            and (len(offered) == 2 or axis in _COMPLEMENTARY)
        ):
            continue
        if new.condition and old.condition and new.condition != old.condition and not new.changes:
            continue
        if alike := likeness(new, old, {word, other_word, *GROUPS["entering"]}):
            # In a list of features, "Show the menu" and "Hide the menu" are two commands.
            if axis in ("showing", "switch") and not (new.changes or "must" in new.cues or "default" in new.terms):
                alike = min(alike, LIKELY)
            return Clash(
                "opposite" if word and other_word else "need", alike, new.word_for(word), old.word_for(other_word)
            )
    return None


@lru_cache(maxsize=10_000)
def _poles(clause: Clause) -> dict[str, tuple[int, str]]:
    poles: dict[str, tuple[int, str]] = {}
    if "must" in clause.cues and "can" not in clause.cues:
        poles["need"] = (0, "")
    if clause.roles and "can" not in clause.cues and clause.has("by", "由", "confirm", "approve", "review"):
        poles["control"] = (1, "")
    if not clause.polar:
        return poles
    # "Paid members" and "free users" are two kinds of people.
    kinds = {
        word.topic for word, head in pairwise(clause.tokens) if head.kind == "role" and word.topic in ("free", "paid")
    }
    stated = [(POLES[term], term) for term in sorted(clause.terms - clause.condition - kinds) if term in POLES]
    both = {axis for (axis, side), _ in stated if any(pole == (axis, 1 - side) for pole, _ in stated)}
    return {axis: pole for axis, pole in (poles | {a: (s, t) for (a, s), t in stated}).items() if axis not in both}


def setting(new: Clause, old: Clause) -> Clash | None:
    """Two values for what can have only one, such as a sort order or a default."""
    ours, theirs = new.terms - old.said, old.terms - new.said
    if not ours or not theirs or "can" in new.cues | old.cues or new.adds or new.amounts or new.labels != old.labels:
        return None
    subjects = [next((t for t in c.row if t in c.terms and t not in GROUPS["settings"]), "") for c in (new, old)]
    if subjects[0] != subjects[1] or ("sort" not in new.terms and _leads(new, ours) and _leads(old, theirs)):
        return None
    if (one := _sorted_thing(new)) - (other := _sorted_thing(old)) and other - one:
        return None
    return Clash("choice", SURE, new.word_for(min(ours)), old.word_for(min(theirs)))


def _sorted_thing(clause: Clause) -> set[str]:
    """The X of "sort X by Y" and of 按 Y 对 X 排序, or nothing if it names no such Y."""
    if "sort" not in clause.terms or not clause.has(*_KEYED):
        return set()
    thing, in_key = set(), False
    for token in clause.main:
        in_key = token.concept in _KEYED or (in_key and token.concept not in ("对", "将", "把", "给"))
        if not in_key and token.kind in ("word", "light") and token.topic not in GROUPS["settings"]:
            thing.add(token.topic)
    return thing


def _leads(clause: Clause, own: frozenset[str]) -> bool:
    """Whether its own words are more than the value at its end."""
    return len(own) > 1 and clause.row[-1] in own
