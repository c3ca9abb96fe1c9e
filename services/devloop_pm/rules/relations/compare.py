"""Finds what a new requirement repeats, contradicts or brings into scope."""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import chain
from typing import Literal

from devloop.contracts.base import Language
from devloop.text.clauses import split_label
from devloop_pm.drafts import ComparisonDraft, RelationDraft
from devloop_pm.material import Case, Claim
from devloop_pm.rules.relations.clashes import Clash, clash
from devloop_pm.rules.relations.clauses import Clause, read_clauses
from devloop_pm.rules.relations.duplicates import marks, nearly_repeats, repeats
from devloop_pm.rules.relations.explain import readings, reworded, say
from devloop_pm.rules.relations.hints import reconsidered
from devloop_pm.rules.relations.near_copies import nearness
from devloop_pm.rules.relations.removals import Target, ruled_out
from devloop_pm.rules.relations.subjects import LIKELY, SURE

_MOST_COPIED = 5
_MOST_HINTED = 40
"""More new requirements than this are a document, which states things where feedback would hint at them."""


class _Stance:
    """What is asked of a claim each time that it meets another."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.marks = claim, marks(claim.text)
        self.removed = ruled_out(claim.text, claim.kind)
        self.asked: Sequence[Clause] = read_clauses(claim.text)
        """Its clauses that rule nothing out."""
        self.excluded: Sequence[Target] = ()
        """What it only leaves out. Anywhere but in an out-of-scope entry, a plain "no" is a prohibition."""
        self.binding: Sequence[Clause] = self.asked
        """The clauses that a later claim can go against."""
        if self.removed:
            self.asked = [clause for clause in self.asked if all(clause is not t.clause for t in self.removed)]
            self.excluded = [
                t for t in self.removed if claim.kind == "out_of_scope" or t.clause.cues & {"exclude", "remove"}
            ]
            self.binding = self.asked if self.excluded else self.binding


_stance = lru_cache(maxsize=50_000)(_Stance)


def compare(language: Language, cases: Sequence[Case]) -> ComparisonDraft:
    """`cases` must hold every new requirement, even one with nothing near it: that is how a brief's own are known."""
    brief = {case.new.id for case in cases}
    found = (_softened(relation, case) for case in cases for relation in _relations(language, *case, brief))
    return ComparisonDraft(relations=list(chain.from_iterable(found)))


def _softened(relation: RelationDraft, case: Case) -> list[RelationDraft]:
    """Inside one document, all but an unmistakable conflict is a doubt, and the rows of a table do not conflict."""
    new = case.new
    inside = [old for old in case.earlier if old.id in relation.earlier and old.document == new.document != ""]
    if relation.relation == "duplicate" or not inside:
        return [relation]
    rows = {old.id for old in inside if old.is_row and new.is_row and old.under == new.under}
    # "Storage: 1 GB" means another thing under each heading.
    apart = {old.id for old in inside if old.under != new.under and split_label(new.text)[0]}
    doubted = [
        old.id for old in inside if old.id not in rows and (old.id in apart or not nearly_repeats(new.text, old.text))
    ]
    sure = [key for key in relation.earlier if key not in rows and key not in doubted]
    changes = ({"earlier": sure}, {"earlier": doubted, "relation": "doubt"})
    return [relation.model_copy(update=change) for change in changes if change["earlier"]]


def _relations(language: Language, new: Claim, earlier: Sequence[Claim], brief: Set[str]) -> Iterator[RelationDraft]:
    def relation(name: Literal["duplicate", "conflict", "extends"], claims: Sequence[Claim], why: str) -> RelationDraft:
        return RelationDraft(
            new=new.id, why=why, relation=name, earlier=[c.id for c in claims], wording="", readings=[]
        )

    ours, others = _stance(new), list(map(_stance, earlier))
    for old in others:
        alike = not ours.marks.isdisjoint(old.marks) and bool(ours.removed) == bool(old.removed)
        if alike and repeats(new.text, old.claim.text):
            yield relation("duplicate", [old.claim], say(language, "duplicate", old.claim.text))
            return

    revived = {old.claim: t for old in others for t in old.excluded if any(t.is_revived_by(c) for c in ours.asked)}
    revived = {old: target for old, target in revived.items() if old.id not in brief or target.certainty == SURE}
    if revived:
        yield relation("extends", list(revived), say(language, "extends", old=next(iter(revived.values())).phrase))

    standing = [old for old in others if old.asked or not old.excluded]
    found = _conflicts(ours, standing)
    published = [old.claim for old in standing if old.claim.id not in brief]
    if copied := _copied(new, published):
        found = {copied: found.get(copied) or Clash("near_copy", LIKELY)}
    elif published and not (revived or new.is_edit) and len(brief) <= _MOST_HINTED:
        found = reconsidered(new, published, found)
    if found:
        # Feedback often changes the PRD, but one brief seldom contradicts itself: there a likeness is not enough.
        claims = [old for old in earlier if old in found and (old.id not in brief or found[old].likeness == SURE)]
        claims = [old for old in claims if old not in revived]
        if claims:
            first = found[claims[0]]
            why = say(language, first.reason, claims[0].text, new=first.new, old=first.old)
            wording = reworded(new, claims[0], first) if len(claims) == 1 else ""
            ways = readings(language, new, claims, first)
            yield relation("conflict", claims, why).model_copy(update={"wording": wording, "readings": ways})


def _copied(new: Claim, published: Sequence[Claim]) -> Claim | None:
    """The requirement that it restates with one detail changed."""
    wanted = (old for old in published[:_MOST_COPIED] if "out_of_scope" not in (old.kind, new.kind))
    near = {old: share for old in wanted if not new.is_edit and (share := nearness(new.text, old.text))}
    return max(near, key=near.__getitem__, default=None)


def _conflicts(new: _Stance, earlier: Sequence[_Stance]) -> dict[Claim, Clash]:
    """All that it removes, and for each other clause those that it most surely contradicts."""
    found = {
        old.claim: Clash("removes", target.certainty, old=target.phrase)
        for target in new.removed
        for old in earlier
        if any(map(target.concerns, old.asked))
    }
    for clause in new.asked:
        seen = [(old.claim, how) for old in earlier for other in old.binding if (how := clash(clause, other))]
        best = max((how.likeness for _, how in seen), default=0)
        found = {claim: how for claim, how in reversed(seen) if how.likeness == best} | found
    return found
