"""What one remark asks for: an exact edit, a new requirement, nothing, or something that must be asked about."""

import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import Literal, NamedTuple

from devloop.contracts.prd import Priority, Requirement, Term
from devloop.project.assumptions import open_questions
from devloop.text.classifier import Sentence, classify
from devloop.text.clauses import actor_of
from devloop.text.language import HAN
from devloop.text.shortlist import canonical
from devloop.text.tokens import tokenize
from devloop_pm.drafts import EditDraft
from devloop_pm.material import Known
from devloop_pm.rules.edits.amounts import quotes, with_new_amount
from devloop_pm.rules.edits.intent import Intent, intent_of
from devloop_pm.rules.edits.names import with_new_name
from devloop_pm.rules.edits.substitution import Substitution
from devloop_pm.rules.edits.targets import ID, Match, candidates, clear_best, named_in, ranked
from devloop_pm.rules.lexicon import CUES, SIGNS
from devloop_pm.rules.relations.near_copies import nearness

MOST_OFFERED = 3
_MEANS = re.compile(
    r"(?i)\b(?:means?|refers? to|counts? as|defined as|stands? for|is now|(?:should|will) be|is|are)\b(?: now)?:? |"
    r" ?[=：:] ?|(?:指的?是|是指|定义[为成]|改[成为]|意思是|就是|指)[，：]?"
)
_DEFINES = re.compile(r"(?i)\b(?:means?|defin\w+|counts? as)\b| = |定义|是指|指的是|[也都就]要?算")
_ADDS_TO_TERM = re.compile(r"(?i)\b(?:also|too|as well|includes?|excludes?)\b|也|还|除了|包[括含]")
_POINTS = re.compile(
    r"(?i)^(?:(?!need|want)\w+ )?(?:it|they)\b(?! would|'d)|\b(?:that|this) one\b|^add (?:that|this|it)\b|[那这]条"
)
_TALK = re.compile(r"(?i)\b(?:i|we|our|my|you|it|that|they|will|please)\b|[,:;–—?'’] |'[sl]|[我咱你，：了吧啊呢哈]|,\D")
_EDITING = frozenset({"becomes", "now", "instead", "replace", "change", "drop", "exclude", "needless"})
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
        self._known, self._around, self._named = known, around, named_in(known, text)
        self._text = ID.sub("it" if text.isascii() else "这条", text) if self._named else text
        self._texts = candidates(known, " ".join([self._text, *around]))
        self._texts |= {key: known.prd.wordings[key] for key in (*self._named, *about) if key in known.prd.wordings}
        self._about = [key for key in about if key in self._texts]
        bonus = dict.fromkeys(about, 0.6) | dict.fromkeys(self._named, 10)
        matches = ranked(self._text, around, self._texts)
        self._matches = sorted((Match(score + bonus.get(key, 0), key) for score, key in matches), reverse=True)
        self._closeness = self._matches[0].score if self._matches else 0
        lowered = self._text.casefold()
        self._terms = [term for term in known.prd.active(Term) if term.name.casefold() in lowered]
        self._rewording = self._best_rewording()
        self._intent = self._weighed(intent_of(self._text))

    def _weighed(self, intent: Intent) -> Intent:
        """With what the PRD shows: a remark that has a new value for a requirement may well mean to change it."""
        odds = intent._replace(change=intent.change * (1 + min(self._rewording[0].score, 2) if self._rewording else 1))
        return Intent(*(chance / sum(odds) for chance in odds))

    def read(self) -> Reading:
        """Whatever is not plainly one thing is unclear: to ask costs less than a wrong edit."""
        intent, said = self._intent, canonical(self._text)
        near = [self._texts[match.id] for match in self._matches[:MOST_OFFERED]]
        if any(said == canonical(old) or nearness(self._text, old) for old in near) and intent.none < 0.9:
            return Reading("addition")
        if edit := self._redefinition() or self._answer():
            return Reading("edit", [edit])
        if self._is_tidy():
            return Reading("addition")
        if self._is_exclusion():
            return Reading("statement")
        if self._closeness > 0.6 and self._is_excluded(self._matches[0].id) and intent.none + intent.retire < 0.7:
            return Reading("addition")
        is_refusal = SIGNS["refusal"].find(self._text)
        if not is_refusal and (edits := self._reprioritised() or self._retired() or self._reworded()):
            return Reading("edit", edits)
        if intent_of(self._text).none > (0.4 if is_refusal else 0.85 if self._closeness > 0.85 else 0.6):
            return Reading("statement" if self._tells_something() else "talk")
        if self._is_new():
            return Reading("addition")
        is_doubtful = max(intent._replace(add=0)) < 0.5 and not (
            self._rewording or is_refusal or _POINTS.search(self._text)
        )
        if self._tells_something() or (is_doubtful and self._closeness < 0.75):
            return Reading("statement")
        return Reading("unclear", nearest=[match.id for match in self._matches[:MOST_OFFERED] if match.score > 0.2])

    def _is_excluded(self, key: str) -> bool:
        return self._known.prd.all(Requirement)[key].kind == "out_of_scope"

    def _is_tidy(self) -> bool:
        """Whether it is worded as a requirement is, with no sign of talk or of an edit."""
        text, alone = self._text, intent_of(self._text)
        if self._named or text[0].islower() or not text.endswith((".", "。")) or _TALK.search(text):
            return False
        is_edit = (
            any(token.kind in _EDITING for token in tokenize(text))
            or alone.priority + alone.retire + alone.unclear > 0.6
        )
        return not is_edit and alone.add > 0.15 and alone.none < 0.5 and classify(Sentence(text)).requirement > 0.7

    def _is_new(self) -> bool:
        """Whether it states a requirement that stands by itself."""
        is_about_term = any(self._text.casefold().startswith(term.name.casefold()) for term in self._terms)
        if (
            self._named
            or is_about_term
            or _POINTS.search(self._text)
            or (self._rewording and self._rewording[0].score > 1.5 and intent_of(self._text).add < 0.95)
        ):
            return False
        is_formal = actor_of(self._text) or CUES["demands"].find(self._text) or SIGNS["addition"].find(self._text)
        return self._intent.add > min(0.7 + 0.1 * self._closeness, 0.95) - 0.2 * bool(is_formal)

    def _tells_something(self) -> bool:
        return any(CUES[role].find(self._text) for role in ("goal", "term", "background", "convention"))

    def _is_exclusion(self) -> bool:
        """Whether it plainly rules out a subject, which may be that of several requirements or of none."""
        text = self._text
        if self._named or self._about or not (CUES["drops"].find(text) or CUES["may_drop"].opens(text)):
            return False
        tied = [match for match in self._matches if match.score > max(0.75 * self._closeness, 0.3)]
        is_scope = any(token.kind == "exclude" for token in tokenize(text)) and not re.search("[,，]", text)
        return self._intent.none < 0.5 and not _POINTS.search(text) and (is_scope or len(tied) > 1)

    def _edit(self, operation: Literal["reword", "retire", "reprioritise"], target: str, **fields: object) -> EditDraft:
        return EditDraft.model_validate({"operation": operation, "target": target, "statements": [], **fields})

    def _targets(self) -> list[str]:
        best = clear_best(self._matches, 0.6)
        return [key for key in self._named or ([best] if best else []) if not self._is_excluded(key)]

    def _reprioritised(self) -> list[EditDraft]:
        intent = self._intent
        chances: dict[Priority, float] = {"must": intent.must, "should": intent.should, "could": intent.could}
        priority = max(chances, key=chances.__getitem__)
        is_sure = intent.priority > 0.6 and chances[priority] > 0.55 * intent.priority and intent.retire < 0.2
        return [self._edit("reprioritise", key, priority=priority) for key in self._targets() if is_sure]

    def _retired(self) -> list[EditDraft]:
        intent = self._intent
        if intent.retire < 0.5 or max(intent.none, intent.add) > 0.3 or intent.change > 0.15:
            return []
        return [self._edit("retire", key) for key in self._targets()]

    def _reworded(self) -> list[EditDraft]:
        if not self._rewording:
            return []
        (score, key), text = self._rewording
        intent, alone = self._intent, intent_of(self._text)
        may_add = alone.add > (0.9 if score > 1.5 and not SIGNS["addition"].find(self._text) else 0.6)
        is_sure = intent.change > max(intent.none, 2 * intent.retire, 2 * intent.priority, intent.unclear, 0.15) * 1.3
        return (
            [self._edit("reword", key, text=text, may_be_new=alone.add > 0.15)]
            if is_sure and not may_add and alone.change > 1.2 * alone.none
            else []
        )

    def _best_rewording(self) -> tuple[Match, str] | None:
        """The requirement that has a detail for which the remark gives another, and its new text."""
        whole, found = " ".join([*self._around, self._text]), {}
        may_rename = intent_of(self._text).change > 0.3
        for score, key in self._matches:
            old = self._texts[key]
            if new := with_new_amount(self._text, old) or (
                with_new_name(self._text, old) if score > 0.5 and may_rename else None
            ):
                found[key] = Substitution(new.text, max(new.evidence, 0.9 * quotes(whole, old)))
        # Evidence that many have says little.
        holders = Counter(new.evidence for new in found.values())
        evidence = {key: new.evidence / sqrt(holders[new.evidence]) for key, new in found.items()}
        # A requirement that is nearer, and has no such detail, may be the one that is meant.
        scores = (Match(score + evidence[key] if key in found else 0.75 * score, key) for score, key in self._matches)
        matches = sorted(scores, reverse=True)
        best = clear_best(matches, 0.65)
        return (matches[0], found[best].text) if best in found else None

    def _redefinition(self) -> EditDraft | None:
        if not self._terms or not (intent_of(self._text).define > 0.1 or _DEFINES.search(self._text)):
            return None
        term, lowered = max(self._terms, key=lambda term: len(term.name)), self._text.casefold()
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
