"""One remark beside the PRD: the requirements that it is near, the detail that it would replace, and its intent."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from devloop.contracts.prd import Requirement, Term
from devloop_pm.material import Known
from devloop_pm.rules.edits.amounts import quotes, with_new_amount
from devloop_pm.rules.edits.intent import Intent, intent_of
from devloop_pm.rules.edits.names import with_new_name
from devloop_pm.rules.edits.substitution import Substitution
from devloop_pm.rules.edits.targets import ID, Match, candidates, clear_best, named_in, ranked

ENOUGH, NAMED = 0.6, 10
"""Scores: of a requirement that may be the one meant, and of one whose id the remark has."""


class Rewording(NamedTuple):
    score: float
    id: str
    text: str


class Remark:
    def __init__(self, text: str, known: Known, around: Sequence[str] = (), about: Sequence[str] = ()) -> None:
        """`around` are the message's other sentences. `about` are the requirements that the message answers about."""
        self.prd, self.around, self.named = known.prd, around, named_in(known, text)
        self.text = ID.sub("it" if text.isascii() else "这条", text) if self.named else text
        self.about = [key for key in about if key in self.prd.wordings]
        self.candidates = candidates(known, " ".join([self.text, *around]))
        self.candidates |= {key: self.prd.wordings[key] for key in (*self.named, *self.about)}
        bonus = dict.fromkeys(self.about, ENOUGH) | dict.fromkeys(self.named, NAMED)
        matches = ranked(self.text, around, self.candidates)
        self.matches = sorted((Match(score + bonus.get(key, 0), key) for score, key in matches), reverse=True)
        self.closeness = self.matches[0].score if self.matches else 0
        lowered = self.text.casefold()
        self.terms = [term for term in self.prd.active(Term) if term.name.casefold() in lowered]
        self.alone = intent_of(self.text)
        """Its intent, by its words alone."""

        self.rewording = self._best_rewording()
        # A remark that has a new value for a requirement may well mean to change it.
        raised = 1 + min(self.rewording.score, 2) if self.rewording else 1
        odds = self.alone._replace(change=self.alone.change * raised)
        self.intent = Intent(*(chance / sum(odds) for chance in odds))

    @property
    def targets(self) -> list[str]:
        """The requirements in scope that it names, or else the one that is clearly nearest."""
        best = clear_best(self.matches, ENOUGH)
        return [key for key in self.named or filter(None, [best]) if not self.is_excluded(key)]

    def is_excluded(self, key: str) -> bool:
        return self.prd.all(Requirement)[key].kind == "out_of_scope"

    def _best_rewording(self) -> Rewording | None:
        """Of the requirement that has a detail for which the remark gives another, if one is clearly nearest."""
        whole, found = " ".join([*self.around, self.text]), {}
        for score, key in self.matches:
            old, may_rename = self.candidates[key], score > 0.5 and self.alone.change > 0.3
            if new := with_new_amount(self.text, old) or (with_new_name(self.text, old) if may_rename else None):
                found[key] = Substitution(new.text, max(new.evidence, 0.9 * quotes(whole, old)))
        # Evidence that many have says little.
        holders = Counter(new.evidence for new in found.values())
        evidence = {key: new.evidence / sqrt(holders[new.evidence]) for key, new in found.items()}
        # A requirement that is nearer, and has no such detail, may be the one that is meant.
        scores = (Match(score + evidence[key] if key in found else 0.75 * score, key) for score, key in self.matches)
        matches = sorted(scores, reverse=True)
        best = clear_best(matches, ENOUGH + 0.05)
        return Rewording(*matches[0], found[best].text) if best in found else None
