"""The edits that a remark surely asks for. Each function gives none where there is doubt."""

import re

from devloop.contracts.prd import Kind, Priority
from devloop.project.assumptions import open_questions
from devloop.text.language import HAN
from devloop_pm.drafts import EditDraft
from devloop_pm.rules.edits.names import with_new_name
from devloop_pm.rules.edits.remark import Remark
from devloop_pm.rules.edits.targets import clear_best, ranked
from devloop_pm.rules.lexicon import SIGNS, say

_DEFINES = re.compile(r"(?i)\b(?:means?|defin\w+|counts? as)\b| = |定义|是指|指的是|[也都就]要?算")
_BEFORE_DEFINITION = re.compile(
    r"(?i)\b(?:means?|refers? to|counts? as|defined as|stands? for|is now|(?:should|will) be|is|are)\b(?: now)?:? |"
    r" ?[=：:] ?|(?:指的?是|是指|定义[为成]|改[成为]|意思是|就是|指)[，：]?"
)
_ADDS_TO_TERM = re.compile(r"(?i)\b(?:also|too|as well|includes?|excludes?)\b|也|还|除了|包[括含]")
_HEREAFTER = re.compile(r"(?i)\b(?:instead|from now|going forward)\b|[以今往]后")
_DENIES = re.compile(r"(?i)(?:^|[,:–—-] ?)(?:no|nope|not)\b|[，：]不")


def reprioritised(remark: Remark) -> list[EditDraft]:
    intent = remark.intent
    chances: dict[Priority, float] = {"must": intent.must, "should": intent.should, "could": intent.could}
    priority = max(chances, key=chances.__getitem__)
    is_sure = intent.priority > 0.6 and chances[priority] > 0.55 * intent.priority and intent.retire < 0.2
    return [EditDraft(operation="reprioritise", target=key, priority=priority) for key in remark.targets if is_sure]


def retired(remark: Remark) -> list[EditDraft]:
    intent = remark.intent
    is_sure = intent.retire > 0.5 and max(intent.none, intent.add) < 0.3 and intent.change < 0.15
    # "The old form is gone, it is Form E now" replaces a detail.
    replaced = (with_new_name(remark.text, remark.candidates[key]) for key in remark.targets if is_sure)
    is_sure = is_sure and not any(new and (new.evidence or _HEREAFTER.search(remark.text)) for new in replaced)
    return [EditDraft(operation="retire", target=key) for key in remark.targets if is_sure]


def reworded(remark: Remark) -> list[EditDraft]:
    if not (rewording := remark.rewording):
        return []
    intent, alone = remark.intent, remark.alone
    is_near = rewording.score > 1.5 and not SIGNS["addition"].find(remark.text)
    rival = max(intent.none, 2 * intent.retire, 2 * intent.priority, intent.unclear, 0.15)
    is_sure = intent.change > 1.3 * rival and alone.change > 1.2 * alone.none and alone.add < (0.9 if is_near else 0.45)
    edit = EditDraft(operation="reword", target=rewording.id, text=rewording.text, may_be_new=alone.add > 0.15)
    return [edit] if is_sure else []


def redefined(remark: Remark) -> list[EditDraft]:
    """What only widens or narrows a term is put after its definition."""
    text = remark.text
    if not remark.terms or not (remark.alone.define > 0.2 or _DEFINES.search(text)):
        return []
    term = max(remark.terms, key=lambda term: len(term.name))
    lead = _BEFORE_DEFINITION.search(text, text.casefold().index(term.name.casefold()) + len(term.name))
    definition = text[lead.end() :].strip() if lead else text
    if _ADDS_TO_TERM.search(text) and term.definition:
        definition = _joined(term.definition, text)
    return [EditDraft(operation="redefine", target=term.id, text=definition)] if definition else []


def answered(remark: Remark) -> list[EditDraft]:
    """The requirement that it makes quotes the question too, since an answer seldom stands alone."""
    questions = {question.id: question.text for question in open_questions(remark.prd)}
    # Unless it sounds like an answer, it must open with the question's subject.
    is_likely = remark.intent.answer > 0.2
    words = remark.text if is_likely else remark.text[: 24 if remark.text[0].isascii() else 8]
    matches = ranked(words, remark.around if is_likely else (), remark.candidates | questions) if questions else []
    key = clear_best(matches, 0.5 if is_likely else 0.7)
    if (
        key not in questions
        or remark.text.endswith(("?", "？"))
        or remark.intent.unclear > 0.5
        or (remark.alone.change > 0.3 and not is_likely)
    ):
        return []
    kind: Kind = "out_of_scope" if _DENIES.search(remark.text) else "functional"
    text, feature = _joined(questions[key], remark.text), say(remark.prd.language, "other")
    return [EditDraft(operation="answer", target=key, text=text, kind=kind, feature=feature)]


def _joined(first: str, second: str) -> str:
    return f"{first}{' ' * (not HAN.search(second))}{second}"
