"""What one remark asks for: an exact edit, a new requirement, nothing, or something that must be asked about."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from devloop.contracts.prd import Priority, Requirement, Term
from devloop.project.assumptions import open_questions
from devloop.text.clauses import actor_of
from devloop.text.language import HAN
from devloop.text.shortlist import canonical
from devloop_pm.drafts import EditDraft
from devloop_pm.material import Known
from devloop_pm.rules.edits.amounts import quotes, with_new_amount
from devloop_pm.rules.edits.intent import intent_of
from devloop_pm.rules.edits.names import with_new_name
from devloop_pm.rules.edits.targets import ID, Match, candidates, clear_best, named_in, ranked
from devloop_pm.rules.lexicon import CUES, SIGNS
from devloop_pm.rules.relations.near_copies import nearness

MOST_OFFERED = 3
_MEANS = re.compile(
    r"(?i)\b(?:means?|refers? to|counts? as|defined as|stands? for|is now|(?:should|will) be|is|are)\b(?: now)?:? |"
    r" ?[=：:] ?|(?:指的?是|是指|定义[为成]|改[成为]|意思是|就是|指)[，：]?"
)
_ADDS_TO_TERM = re.compile(r"(?i)\b(?:also|too|as well|includes?|excludes?)\b|也|还|除了|包[括含]")
_DENIES = re.compile(r"(?i)(?:^|[,:–—-] ?)(?:no|nope|not)\b|[，：]不")


class Reading(NamedTuple):
    kind: Literal["edit", "statement", "addition", "talk", "unclear"]
    """A `statement` stands by itself, and is sorted as any other. An `addition` is surely a new requirement."""

    edits: Sequence[EditDraft] = ()
    nearest: Sequence[str] = ()
    """The requirements that an unclear one may be about."""


class Remark:
    def __init__(self, text: str, known: Known, around: Sequence[str] = (), about: Sequence[str] = ()) -> None:
        """`around` are the message's other sentences. `about` are the requirements that the message answers about."""
        self._known, self._named = known, named_in(known, text)
        self._text = ID.sub("it" if text.isascii() else "这条", text) if self._named else text
        self._around, self._intent = around, intent_of(self._text)
        self._texts = candidates(known, " ".join([self._text, *around]))
        self._texts |= {key: known.prd.wordings[key] for key in (*self._named, *about) if key in known.prd.wordings}
        bonus = dict.fromkeys(about, 0.6) | dict.fromkeys(self._named, 10)
        matches = ranked(self._text, around, self._texts)
        self._matches = sorted((Match(score + bonus.get(key, 0), key) for score, key in matches), reverse=True)
        self._about = [key for key in about if key in self._texts]

    def read(self) -> Reading:
        """Whatever is not plainly one thing is unclear: to ask costs less than a wrong edit."""
        intent, said = self._intent, canonical(self._text)
        near = [self._texts[match.id] for match in self._matches[:MOST_OFFERED]]
        if any(said == canonical(old) or nearness(self._text, old) for old in near) and intent.none < 0.8:
            return Reading("statement")
        if edit := self._redefinition() or self._answer():
            return Reading("edit", [edit])
        if edits := self._reprioritised() or self._retired() or self._reworded():
            return Reading("edit", edits)
        is_close = bool(self._matches) and self._matches[0].score > 0.9
        if intent.none > (0.7 if is_close else 0.55) and not (self._is_formal() and intent.none < 0.9):
            return Reading("talk")
        if intent.add > (0.85 if is_close else 0.65):
            return Reading("addition")
        if self._is_formal() or any(CUES[role].find(self._text) for role in ("goal", "term", "background")):
            return Reading("statement")
        return Reading("unclear", nearest=[match.id for match in self._matches[:MOST_OFFERED] if match.score > 0.2])

    def _is_formal(self) -> bool:
        """Whether it is written as a requirement, and does not tell of an edit."""
        text = self._text[:400]
        is_edit = self._named or SIGNS["change"].find(text) or self._intent.add < 0.25
        return bool(actor_of(text) or CUES["demands"].find(text)) and not is_edit

    def _edit(self, operation: Literal["reword", "retire", "reprioritise"], target: str, **fields: object) -> EditDraft:
        return EditDraft.model_validate({"operation": operation, "target": target, "statements": [], **fields})

    def _targets(self) -> list[str]:
        best = clear_best(self._matches, 0.6)
        return self._named or ([best] if best else [])

    def _reprioritised(self) -> list[EditDraft]:
        chances: dict[Priority, float] = {
            "must": self._intent.must,
            "should": self._intent.should,
            "could": self._intent.could,
        }
        priority = max(chances, key=chances.__getitem__)
        is_sure = self._intent.priority > 0.5 and chances[priority] > 0.6 * self._intent.priority
        return [self._edit("reprioritise", key, priority=priority) for key in self._targets() if is_sure]

    def _retired(self) -> list[EditDraft]:
        if self._intent.retire < 0.5:
            return []
        # "Skip it" names nothing, and means all that was asked about.
        is_all = self._about and not self._named and self._matches[0].score < 1
        return [self._edit("retire", key) for key in (self._about if is_all else self._targets())]

    def _reworded(self) -> list[EditDraft]:
        intent, whole = self._intent, " ".join([*self._around, self._text])
        if intent.retire + intent.priority + intent.none > 0.55 or intent.none > 0.3:
            return []
        found: dict[str, tuple[float, str]] = {}
        for score, key in self._matches:
            old = self._texts[key]
            new = with_new_amount(self._text, old) or (
                with_new_name(self._text, old) if score > 0.5 and intent.change > 0.5 else None
            )
            if new:
                found[key] = score + max(new.evidence, 0.8 * quotes(whole, old)), new.text
        # A requirement that is nearer, and has no such detail, may be the one that is meant.
        rivals = (Match(0.8 * score, key) for score, key in self._matches if key not in found)
        matches = sorted([*(Match(score, key) for key, (score, _) in found.items()), *rivals], reverse=True)
        adds = intent.add > 0.5 or (SIGNS["addition"].find(self._text[:400]) and intent.change < 0.5)
        key = clear_best(matches, 3 if adds else 0.7 if intent.change > 0.5 else 1.5)
        return [self._edit("reword", key, text=found[key][1], may_be_new=intent.change < 0.8)] if key in found else []

    def _redefinition(self) -> EditDraft | None:
        lowered = self._text.casefold()
        terms = [term for term in self._known.prd.active(Term) if term.name.casefold() in lowered]
        if not terms or not (self._intent.define > 0.2 or CUES["term"].find(self._text[:400])):
            return None
        term = max(terms, key=lambda term: len(term.name))
        means = _MEANS.search(self._text, lowered.index(term.name.casefold()) + len(term.name))
        definition = self._text[means.end() :].strip() if means else self._text
        if _ADDS_TO_TERM.search(self._text) and term.definition:
            definition = f"{term.definition}{' ' * (not HAN.search(self._text))}{self._text}"
        return EditDraft(operation="redefine", target=term.id, statements=[], text=definition) if definition else None

    def _answer(self) -> EditDraft | None:
        """The requirement that it makes quotes the question too, since an answer seldom stands alone."""
        questions = {question.id: question.text for question in open_questions(self._known.prd)}
        matches = ranked(self._text, self._around, self._texts | questions) if questions else []
        key = clear_best(matches, 0.5 if self._intent.answer > 0.2 else 0.9)
        if key not in questions or self._text.endswith(("?", "？")) or self._intent.unclear > 0.5:
            return None
        text = f"{questions[key]}{' ' * (not HAN.search(self._text))}{self._text}"
        kind = "out_of_scope" if _DENIES.search(self._text) else "functional"
        return EditDraft(operation="answer", target=key, statements=[], text=text, kind=kind)
