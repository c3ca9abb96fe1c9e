"""Signs that feedback goes against the requirement that it is about. A strong sign needs little likeness."""

from itertools import dropwhile

from devloop.text.vocabulary import POLES
from devloop_pm.rules.relations.grammar import GROUPS, NEGATIONS
from devloop_pm.rules.relations.permissions import only_people
from devloop_pm.rules.relations.resemblance import Pair
from devloop_pm.rules.relations.subjects import rival_kinds

_DEMANDS = frozenset({"must", "only", "most", "least", "every", "then", "never"})


def suspicion(pair: Pair) -> str:
    """A key of `messages.toml`, or empty."""
    if pair.apart or pair.standing < (0.3 if pair.same_deed else 0.7):
        return ""
    for test, reason in ((_breaks_ban, "forbidden"), (_intrudes, "restricted"), (_withdraws, "denies")):
        if test(pair):
            return reason
    tests = (_orders_change, _changes_amount, _chooses_otherwise, _reverses, _waives, _departs)
    return "changes" if any(test(pair) for test in tests) else ""


def _breaks_ban(pair: Pair) -> bool:
    new, old = pair.new, pair.old
    if not old.negated or "default" in old.topics or new.negated or "notice" in pair.own_signs:
        return False
    ours, theirs = (one.topics & GROUPS["verbs"] - GROUPS["plain"] for one in (new, old))
    elsewhere = ours and theirs and ours.isdisjoint(old.said) and theirs.isdisjoint(new.said)
    if (pair.either_side and pair.focus == 1) or (
        elsewhere and pair.cover < 0.5 and ("can" in new.cues or "wish" in new.signs)
    ):
        return False
    if pair.other_act or (new.orders and not pair.same_deed and not new.signs & {"grant", "leave"}):
        return pair.has(1.5, 0.4) and pair.standing == 1 and not pair.parallel
    if pair.standing < 1 and not pair.same_deed:
        return pair.has(0.9, 0.3)
    return pair.has(0.5, 0.4) if "notice" in new.signs else pair.has(0 if pair.same_deed else 0.9, 0.25)


def _intrudes(pair: Pair) -> bool:
    """Whether it gives to others what the requirement keeps for some."""
    new, old = pair.new, pair.old
    people = frozenset().union(*map(only_people, old.clauses))
    if not people or new.negated or pair.mentions:
        return False
    if people <= new.said and any(only_people(clause) & people for clause in new.clauses):
        return False
    others = bool(new.roles - people)
    qualifiers = {word.topic for word in old.words if word.topic in people and word.kind == "word"}
    same_people = people & new.said and qualifiers <= new.said and not others
    if same_people and ("widening" not in new.signs or pair.other_act):
        return False
    act = [word for word in old.words if word.topic not in people]
    share = pair.scale.share(act, new)
    if pair.other_act and not (len(act) > 1 and (new.echo(act[0]) > 0.5 or (others and share > 0.7))):
        return False
    named = sum(new.echo(word) > 0 for word in act) >= min(2, len(act))
    if "grant" in new.signs or new.orders:
        return named and share >= 0.38
    return named and share >= 0.7 and "must" in new.cues and (others or new.adds)


def _withdraws(pair: Pair) -> bool:
    """Whether what it denies or confines is what the requirement asks for."""
    new, old = pair.new, pair.old
    if old.negated or new.adds or pair.parallel or not (pair.has(1, 0.3) or (pair.focus == 1 and len(new.tokens) < 4)):
        return False
    if "only" in new.cues - old.cues and "public" in old.topics:
        return True
    if new.roles and old.roles and new.roles.isdisjoint(old.roles):
        return False
    if pair.either_side or pair.narrower_ban or "never" in old.cues:
        return False
    cues = NEGATIONS if pair.focus > 0.95 else {*NEGATIONS, "only"}
    # A ban in circumstances of its own only adds to the requirement.
    general = (
        c for c in new.clauses if not only_people(c) and (not c.qualified or (c.condition | c.waived) & old.said)
    )
    denied = (dropwhile(lambda token: token.kind not in cues, clause.main) for clause in general)
    return any(pair.scale.share(new.words_of(tokens), old) >= 0.6 for tokens in denied)


def _orders_change(pair: Pair) -> bool:
    new, old = pair.new, pair.old
    if not new.orders or new.adds or ("notice" in pair.own_signs and new.quantities) or (new.negated and old.negated):
        return False
    # A new number or a new product seldom goes against a requirement that has none.
    if (new.quantities and not pair.other_amount and any(token.quantity for token in new.tokens)) or (
        new.choices - old.said and not old.names
    ):
        return pair.has(0.75, 0.33)
    # "Drop SMS sign-in" leaves other ways of signing in alone.
    rivals = any(
        a.families - b.families or (a.families and rival_kinds(a, b)) for a in new.clauses for b in old.clauses
    )
    return not (rivals and new.cues & {"drop", "remove"}) and pair.has(0.6, 0.2) and pair.anchored and pair.focus > 0.12


def _changes_amount(pair: Pair) -> bool:
    new, old = pair.new, pair.old
    if pair.quotes and pair.displeased and (pair.shared or new.quantities & old.quantities):
        return True
    if not pair.other_amount or new.adds:
        return False
    if pair.displeased:
        return (pair.shared >= 0.5 and pair.anchored) or pair.has(0.1, 0.4) or pair.alone or not new.words
    elsewhere = pair.mentions or pair.parallel or (pair.other_act and not (pair.counts_alike and pair.cover == 1))
    if elsewhere or new.bounds ^ old.bounds == {"most", "least"}:
        return False
    if new.counted and old.counted and new.counted.isdisjoint(old.said) and old.counted.isdisjoint(new.said):
        return False
    return pair.cover >= 0.5 or (not pair.siblings and (pair.counts_alike or pair.has(0.6, 0.3)))


def _chooses_otherwise(pair: Pair) -> bool:
    """Another default or another product."""
    new, old = pair.new, pair.old
    if "default" in new.topics & old.topics and max(pair.focus, pair.cover) < 1 and not new.adds:
        return pair.cover >= 0.4 or not pair.siblings
    if not (new.names - old.said and old.choices) or "can" in old.cues:
        return False
    if "only" in old.cues or (new.orders and not new.adds):
        return pair.shared >= 0.3 and pair.anchored
    return old.choices.isdisjoint(new.said) and pair.has(0.9, 0.3) and not (pair.parallel or new.adds or pair.other_act)


def _reverses(pair: Pair) -> bool:
    """Whether it has the opposite of one of the requirement's words."""
    new, old = pair.new, pair.old
    if new.adds or new.negated != old.negated:
        return False
    if (
        "default" not in new.topics
        and "can" not in old.cues
        and any(f"un{topic}" in new.topics for topic in old.topics)
    ):
        return pair.has(0.5, 0.3) and "can" in new.cues and "must" in old.cues
    if pair.parallel or pair.other_act:
        return False
    by_hand = "oneself" in new.signs or (new.roles and "approve" in new.topics)
    if by_hand and "automatic" in old.topics - new.topics:
        return pair.has(0.9, 0.2)
    ours, theirs = ({POLES[topic] for topic in one.topics if topic in POLES} for one in (new, old))
    opposed = any((axis, 1 - side) in theirs - ours and axis != "showing" for axis, side in ours - theirs)
    return opposed and (pair.cover >= 0.5 or (new.orders and pair.standing == 1))


def _waives(pair: Pair) -> bool:
    """Whether one lets people off what the other demands."""
    new, old = pair.new, pair.old
    if "leave" in pair.own_signs and not pair.mentions and not (new.negated and (old.negated or "without" in new.cues)):
        demands = bool(old.cues & _DEMANDS) or not ("can" in old.cues or pair.other_act or pair.cover < 0.45)
        return demands and pair.has(0.9, 0.25) and pair.anchored
    spared = any(clause.waived & new.said for clause in old.clauses)
    return spared and ("must" in new.cues or new.negated) and "leave" not in new.signs and pair.cover >= 0.4


def _departs(pair: Pair) -> bool:
    """Whether it wants another way for what has only one, or wants to keep up what is to end."""
    new, old = pair.new, pair.old
    if pair.mentions or pair.parallel or pair.standing < 1 or (new.negated and not new.adds) or old.negated:
        return False
    if "only" in old.cues and not any(map(only_people, old.clauses)):
        return (new.adds or not pair.other_act) and pair.has(0.7, 0.3 if new.adds else 0.4) and pair.focus < 1
    if new.adds or "can" in old.cues:
        return False
    keeps = "keeping" in pair.own_signs and bool(old.cues & {"if", "then"}) and not new.quantities
    return (keeps and pair.has(0.9, 0.25)) or ("blanket" in pair.own_signs and pair.has(0.9, 0.35))
