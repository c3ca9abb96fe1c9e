"""A second look at feedback: which one requirement is it about, and is there any sign that it goes against it?"""

from collections.abc import Sequence

from devloop_pm.material import Claim
from devloop_pm.rules.relations.clauses import Clash
from devloop_pm.rules.relations.remarks import remark, spelled_out
from devloop_pm.rules.relations.resemblance import Pair, pairs_of
from devloop_pm.rules.relations.subjects import DOUBT, SURE
from devloop_pm.rules.relations.suspicions import suspicion


def reconsidered(claim: Claim, earlier: Sequence[Claim], found: dict[Claim, Clash]) -> dict[Claim, Clash]:
    """What the exact rules `found`, less the look-alikes, and with any closer requirement that is in doubt."""
    new = remark(spelled_out(claim.text, (old.text for old in earlier)), excludes=claim.kind == "out_of_scope")
    pairs = dict(zip(earlier, pairs_of(new, [remark(old.text) for old in earlier]), strict=True))
    restates = _restates(max(pairs.values(), key=lambda pair: pair.closeness))
    found = {old: c for old, c in found.items() if old not in pairs or not _looks_alike(pairs[old], c, restates)}
    if restates:
        return found
    # Two members of a family prove little, since most families let several stand together.
    floor = 1.2 * max((pairs[old].standing for old in found.keys() & pairs if found[old].reason != "choice"), default=0)
    doubts = {old: why for old, pair in pairs.items() if pair.standing >= floor and (why := suspicion(pair))}
    best = max((pairs[old].standing for old in doubts), default=0)
    return {old: Clash(why, DOUBT) for old, why in doubts.items() if pairs[old].standing >= 0.95 * best} | found


def _restates(pair: Pair) -> bool:
    """Whether it gives a requirement's own numbers again, in other words."""
    new, old = pair.new, pair.old
    turned = new.negated != old.negated or new.bounds ^ old.bounds == {"most", "least"}
    plain = not (turned or new.orders or new.signs & {"complaint", "leave"})
    return bool(new.values) and new.values <= old.values and plain and pair.focus >= 0.6 and new.roles <= old.roles


def _looks_alike(pair: Pair, clash: Clash, restates: bool) -> bool:
    """Whether what seemed to clash is about something else."""
    if clash.likeness == SURE:
        return False
    if clash.likeness <= DOUBT and pair.standing < 0.8 and len(pair.new.clauses) == 1:
        return True
    if clash.reason == "amount" and not pair.new.orders:
        return restates or pair.parallel or pair.new.adds or pair.other_act or pair.mentions
    return clash.reason == "denies" and (pair.new.adds or pair.narrower_ban)
