"""Finds what a new requirement repeats, contradicts or brings into scope."""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from typing import Literal

from devloop.contracts.base import Language
from devloop_pm.drafts import ComparisonDraft, RelationDraft
from devloop_pm.engine import Case, Claim
from devloop_pm.rules.relations.clashes import clashes
from devloop_pm.rules.relations.clauses import Clash, Clause, read_clauses
from devloop_pm.rules.relations.concerned import concerned, revives
from devloop_pm.rules.relations.doubts import reconsidered
from devloop_pm.rules.relations.duplicates import repeats
from devloop_pm.rules.relations.explain import readings, reworded, say
from devloop_pm.rules.relations.removals import Target, replaced, ruled_out
from devloop_pm.rules.relations.subjects import SURE

_MOST_DOUBTED = 40
"""More new requirements than this are a document, which states things where feedback would hint at them."""


def compare(language: Language, cases: Sequence[Case]) -> ComparisonDraft:
    """`cases` must hold every new requirement, even one with nothing near it: that is how a brief's own are known."""
    brief = {case.new.id for case in cases}
    return ComparisonDraft(relations=[relation for case in cases for relation in _relations(language, *case, brief)])


def _relations(language: Language, new: Claim, earlier: Sequence[Claim], brief: Set[str]) -> Iterator[RelationDraft]:
    def relation(name: Literal["duplicate", "conflict", "extends"], claims: Sequence[Claim], why: str) -> RelationDraft:
        return RelationDraft(
            new=new.id, why=why, relation=name, earlier=[c.id for c in claims], wording="", readings=[]
        )

    removed, asked = _stance(new)
    for old in earlier:
        if repeats(new.text, old.text) and bool(removed) == bool(_stance(old)[0]):
            yield relation("duplicate", [old], say(language, "duplicate", old.text))
            return

    revived = {old: target for old in earlier for target in _excluded(old) if any(revives(c, target) for c in asked)}
    revived = {old: target for old, target in revived.items() if old.id not in brief or target.certainty == SURE}
    if revived:
        yield relation("extends", list(revived), say(language, "extends", old=next(iter(revived.values())).phrase))

    standing = [old for old in earlier if not _excluded(old) or _stance(old)[1]]
    found = _conflicts(new, standing)
    if not revived and len(brief) <= _MOST_DOUBTED and (published := [old for old in standing if old.id not in brief]):
        found = reconsidered(new, published, found)
    if found:
        # Feedback often changes the PRD, but one brief seldom contradicts itself: there a mere doubt is not enough.
        claims = [old for old in earlier if old in found and (old.id not in brief or found[old].likeness == SURE)]
        claims = [old for old in claims if old not in revived]
        if claims:
            clash = found[claims[0]]
            why = say(language, clash.reason, claims[0].text, new=clash.new, old=clash.old)
            wording = reworded(new, claims[0], clash) if len(claims) == 1 else ""
            ways = readings(language, new, claims, clash)
            yield relation("conflict", claims, why).model_copy(update={"wording": wording, "readings": ways})


@lru_cache(maxsize=50_000)
def _stance(claim: Claim) -> tuple[Sequence[Target], Sequence[Clause]]:
    """What it rules out, and its other clauses."""
    removed = ruled_out(claim.text, claim.kind)
    return removed, [clause for clause in read_clauses(claim.text) if all(clause is not t.clause for t in removed)]


@lru_cache(maxsize=50_000)
def _excluded(claim: Claim) -> Sequence[Target]:
    """What it only leaves out. Anywhere but in an out-of-scope entry, a plain "no" is a prohibition."""
    targets = _stance(claim)[0]
    return [t for t in targets if claim.kind == "out_of_scope" or not t.clause.cues.isdisjoint({"exclude", "remove"})]


def _conflicts(new: Claim, earlier: Sequence[Claim]) -> dict[Claim, Clash]:
    removed, asked = _stance(new)
    found: dict[Claim, Clash] = {}
    for target in removed:
        found |= {old: Clash("removes", fit, old=target.phrase) for old, fit in concerned(target, earlier).items()}
    for clause in asked:
        seen: dict[Claim, Clash] = {}
        for old in earlier:
            for other in _stance(old)[1] if _excluded(old) else read_clauses(old.text):
                for clash in clashes(clause, other):
                    if old not in seen or clash.likeness > seen[old].likeness:
                        seen[old] = clash
        best = max((clash.likeness for clash in seen.values()), default=0)
        found = {old: clash for old, clash in seen.items() if clash.likeness == best} | found
    if not found:
        for target in replaced(new.text):
            found |= {old: Clash("replaces", fit, old=target.phrase) for old, fit in concerned(target, earlier).items()}
    return found
