"""Clauses that disagree on whether something may be done, by whom, or after what."""

from functools import lru_cache
from itertools import pairwise, takewhile

from devloop_pm.rules.relations.clauses import Clash, Clause
from devloop_pm.rules.relations.grammar import GROUPS, topics
from devloop_pm.rules.relations.subjects import (
    DOUBT,
    LIKELY,
    SURE,
    covers,
    does_otherwise,
    likeness,
    rival_kinds,
    same_people,
    verb_of,
    weight,
)


def denial(no: Clause, yes: Clause, reason: str) -> Clash | None:
    if no.terms.isdisjoint(yes.said):
        return None
    denied = _denied(no, yes)
    # More of the ban may be missing if the act is the same, or if the other has a word that could stand for it.
    slack = 0.4 if denied & yes.said & GROUPS["verbs"] or yes.terms - no.said else 0.25
    if not covers(yes, denied, but=slack) or not denied.isdisjoint(yes.waived) or denied <= yes.condition:
        return None
    if not same_people(no, yes) or rival_kinds(no, yes) or (denied - yes.said) & GROUPS["verbs"] - GROUPS["plain"]:
        return None
    if (not covers(yes, denied) and weight(denied & yes.said) < 2) or (
        no.terms & GROUPS["verbs"] and does_otherwise(yes, no)
    ):
        return None
    clash = Clash(reason, SURE if denied <= yes.said else LIKELY if covers(yes, denied) else DOUBT)
    if no.roles - GROUPS["anyone"] - yes.roles and not _for_everyone(yes):
        if "can" not in yes.cues:
            return None
        clash = Clash(reason, DOUBT)
    if no.has("own") and not yes.has("own"):
        # A ban on one's own things is an exception.
        clash = Clash(reason, DOUBT)
    if not no.qualified or "forever" in yes.cues:
        return clash
    if no.waived:
        heedless = no.waived.isdisjoint(yes.said) and (yes.waived or "every" in yes.cues)
        return clash if heedless or no.waived & yes.waived else None
    if yes.condition:
        nested = no.condition <= yes.said or yes.condition <= no.said
        return clash if nested and (no.timing == "before") == (yes.timing == "before") else None
    # A ban in some circumstances only narrows a general permission that came before it.
    return Clash(reason, DOUBT) if reason == "forbidden" or yes.amounts else None


def _denied(no: Clause, yes: Clause) -> frozenset[str]:
    """Of a list, such as "age or photo", one item is enough."""
    denied = no.terms - (no.condition | no.waived) or no.terms & topics(no.main)
    if "every" in yes.cues and len(denied) > 2:
        denied -= {"other"}
    listed = topics(
        token for pair in pairwise(no.tokens) if {pair[0].kind, pair[1].kind} & {"and", "or"} for token in pair
    )
    return denied - (listed - yes.said) if listed & yes.said else denied


def _for_everyone(clause: Clause) -> bool:
    return "everyone" in clause.roles or ("every" in clause.cues and "user" in clause.roles)


def restriction(only: Clause, other: Clause) -> Clash | None:
    if not (allowed := only_people(only)):
        return None
    action = only.terms - allowed - only.condition
    if only_people(other) and only_people(other) <= allowed <= other.said:
        return None
    if "public" in other.terms and likeness(only, other, {"public", "view", "show", *allowed}):
        return Clash("restricted", SURE) if "view" in only.said else None
    if not action or allowed <= only.condition or other.labels != only.labels:
        return None
    verbs = verb_of(only), verb_of(other)
    if verbs[0] and not other.has(verbs[0].concept) and verbs[0].topic not in other.said and weight(action) < 2:
        return None
    if verbs[1] and weight(action) < 2 < weight(other.terms - action):
        return None
    plain = covers(other, action) or (weight(other.terms) > 1 and covers(only, other.terms))
    near = covers(other, action, but=0.4) and not (action - other.said) & GROUPS["verbs"]
    if not (plain or near) or rival_kinds(only, other, allowed) or does_otherwise(other, only):
        return None
    clash = Clash("restricted", SURE if plain else DOUBT)
    others = _actors(other) - allowed
    if not others or (allowed <= _actors(other) and "only" not in other.cues and not others & other.roles):
        return None
    if _for_everyone(other) or "every" in other.cues:
        return clash
    # "Only its author can edit a post" says which users, and does not take the right from users.
    narrows = others <= GROUPS["public"] and "owner" in allowed and "only" not in other.cues
    owns = other.has("own") and "owner" in allowed
    return None if owns else clash._replace(likeness=DOUBT) if narrows else clash


def confinement(only: Clause, other: Clause) -> Clash | None:
    """An "only" about things: "search covers titles only" against "search covers the full text"."""
    if "only" not in only.cues or only_people(only) or only.amounts or only.families or not same_people(only, other):
        return None
    if only.has("own"):
        wider = "other" in other.terms or "every" in other.cues
        return Clash("need", LIKELY) if wider and only.roles == other.roles and covers(other, only.terms) else None
    shared = only.terms & other.said
    lasts = only.row[-1:], other.row[-1:]
    differ = all(last and last[0] not in shared for last in lasts)
    close = weight(shared) >= max(2, weight(only.terms) - 2) and not does_otherwise(other, only)
    return Clash("need", DOUBT / 4) if differ and close else None


@lru_cache(maxsize=10_000)
def only_people(clause: Clause) -> frozenset[str]:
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


def _actors(clause: Clause) -> frozenset[str]:
    subject = list(takewhile(lambda token: token.kind != "can", clause.main))
    if "can" in clause.cues and not any(token.concept == "be" for token in clause.main) and topics(subject):
        last = max((place for place, token in enumerate(subject) if token.kind == "role"), default=len(subject))
        return topics(subject[: last + 1])
    return clause.roles


def waiver(free: Clause, strict: Clause) -> Clash | None:
    """One lets people do without what the other demands."""
    if not free.spares:
        return None
    spared = free.spares | GROUPS["signing_in"] if free.spares & GROUPS["signing_in"] else free.spares
    comes_first = strict.condition & spared or (strict.timing == "before" and "can" not in strict.cues)
    demands = strict.cues & {"must", "only"} or "required" in strict.terms or comes_first
    if not demands or weight(spared & strict.said) < 1 or spared & strict.spares or "guest" in strict.roles:
        return None
    ours, theirs = free.terms - spared, strict.terms - spared - {"required"}
    if (ours - theirs) & GROUPS["verbs"] and (theirs - ours) & GROUPS["verbs"] - GROUPS["plain"]:
        return None
    shared = weight(ours & theirs)
    if shared >= max(1, min(weight(ours), weight(theirs)) / 2):
        return Clash("waived", SURE if free.waived and not theirs - ours else DOUBT)
    return (
        Clash("waived", DOUBT / 2 * len(spared & strict.said) / len(spared))
        if not theirs or (not ours and free.waived)
        else None
    )


def responsibility(new: Clause, old: Clause) -> Clash | None:
    """The same work is given to other people: "approved by HR" against "approved by a manager"."""
    assigned = all("can" not in c.cues and c.has("by", "由", "改由") for c in (new, old))
    return Clash("restricted", DOUBT) if assigned and not new.adds and not same_people(new, old) else None


def sequence(new: Clause, old: Clause) -> Clash | None:
    """As "pay before delivery" against "pay after delivery"."""
    turned = {new.timing, old.timing} == {"before", "after"} and new.condition & old.condition
    binding = "can" not in new.cues | old.cues and not new.adds
    return Clash("need", DOUBT) if turned and binding and same_people(new, old) else None
