"""A second look at feedback: which one requirement is it about, and is there any sign that it goes against it?"""

from collections.abc import Sequence

from devloop.text.vocabulary import EXCLUSIVE, GROUPS
from devloop_pm.material import Claim
from devloop_pm.rules.edits.intent import intent_of
from devloop_pm.rules.relations.clashes import Clash
from devloop_pm.rules.relations.clauses import families_of
from devloop_pm.rules.relations.remarks import remark
from devloop_pm.rules.relations.resemblance import Pair, pairs_of
from devloop_pm.rules.relations.subjects import FAINT, SURE

_DEMANDS = frozenset({"must", "only", "most", "least", "every", "then", "never"})


def reconsidered(claim: Claim, earlier: Sequence[Claim], found: dict[Claim, Clash]) -> dict[Claim, Clash]:
    """What the exact rules `found`, less the look-alikes, and with the closest requirements that a hint points to."""
    pairs = dict(zip(earlier, pairs_of(remark(claim.text), [remark(old.text) for old in earlier]), strict=True))
    found = {old: clash for old, clash in found.items() if old not in pairs or not _looks_alike(pairs[old], clash)}
    if _restates(max(pairs.values(), key=lambda pair: pair.closeness)):
        return {old: clash for old, clash in found.items() if clash.likeness == SURE}
    hinted = {old: reason for old, pair in pairs.items() if pair.standing >= 0.7 and (reason := _hint(pair))}
    best = max((pairs[old].standing for old in hinted), default=0)
    return {old: Clash(reason, FAINT) for old, reason in hinted.items() if pairs[old].standing >= 0.95 * best} | found


def _restates(pair: Pair) -> bool:
    """Whether it gives a requirement's own amounts again, in other words."""
    new, old = pair.new, pair.old
    plain = new.negated == old.negated and not (pair.displeased or "leave" in new.signs) and new.roles <= old.roles
    return bool(new.quantities) and new.quantities <= old.quantities and plain and pair.focus >= 0.6


def _looks_alike(pair: Pair, clash: Clash) -> bool:
    """Whether what seemed to clash is about something else."""
    if clash.likeness <= FAINT and pair.standing < 0.8:
        return True
    if clash.reason == "amount":
        return pair.parallel or pair.mentions
    # A formal ban on a case of its own adds to the requirement.
    return clash.reason == "denies" and "ban" in pair.new.signs and pair.focus < 0.9


def _hint(pair: Pair) -> str:
    """A key of `messages.toml`, or empty."""
    if _breaks_ban(pair):
        return "forbidden"
    if _intrudes(pair):
        return "restricted"
    if "only" in pair.new.cues - pair.old.cues and "public" in pair.old.topics:
        return "denies"
    tests = [_chooses_otherwise, _loosens] + [_orders_change, _changes_amount] * (intent_of(pair.new.text).add < 0.9)
    return "changes" if any(test(pair) for test in tests) else ""


def _breaks_ban(pair: Pair) -> bool:
    if not pair.old.negated or pair.new.negated or "notice" in pair.own_signs:
        return False
    same_act = pair.new.topics & pair.old.said & GROUPS["verbs"] - GROUPS["plain"]
    return bool(same_act or pair.cover >= 0.5) and (pair.standing == 1 if pair.other_act else pair.close)


def _intrudes(pair: Pair) -> bool:
    """Whether it gives to others what the requirement keeps for some."""
    people = {actor for clause in pair.old.clauses for actor in clause.sole_actors}
    if not people or "grant" not in pair.new.signs or pair.new.negated:
        return False
    if any(clause.sole_actors & people for clause in pair.new.clauses):
        return False
    act = [word for word in pair.old.words if word.topic not in people]
    echoes = [pair.new.echo(word) for word in act]
    return sum(map(bool, echoes)) > 1 and echoes[0] > 0.5 and pair.share(act, pair.new) >= 0.38


def _orders_change(pair: Pair) -> bool:
    new, old = pair.new, pair.old
    # "Drop SMS sign-in" leaves other ways of signing in alone.
    rivals = families_of(new.topics - old.said) & families_of(old.topics - new.said)
    return new.orders and not new.adds and not rivals and pair.anchored and pair.focus > 0.12


def _changes_amount(pair: Pair) -> bool:
    other = pair.other_amount and not pair.new.adds and pair.shared >= 0.5 and pair.anchored
    return pair.displeased and (pair.quotes or pair.names_amount or other)


def _chooses_otherwise(pair: Pair) -> bool:
    """Another default or technology, or another way beside the only one."""
    new, old = pair.new, pair.old
    if "default" in new.topics & old.topics:
        return not new.adds and pair.focus < 1
    if families_of(new.topics - old.said) & families_of(old.topics) & EXCLUSIVE:
        return pair.close
    if any(clause.sole_actors for clause in old.clauses):
        return False
    is_sole = "only" in old.cues and pair.standing == 1 and not pair.other_act and pair.focus < 1
    return is_sole and pair.shared >= 0.6 and pair.cover >= (0.25 if new.adds else 0.34)


def _loosens(pair: Pair) -> bool:
    """Whether it lets people off a demand, does by hand what is automatic, or keeps up what is to end."""
    lets_off = "leave" in pair.own_signs and not pair.mentions and not pair.old.cues.isdisjoint(_DEMANDS)
    by_hand = "oneself" in pair.new.signs and "automatic" in pair.old.topics - pair.new.topics
    keeps_up = "keeping" in pair.own_signs and bool(pair.old.cues & {"if", "then"}) and not pair.new.quantities
    return (lets_off or by_hand or keeps_up) and pair.close
