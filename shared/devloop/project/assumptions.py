"""The PM's questions that come with a proposed answer. They wait for a person, and hold nothing up."""

from devloop.contracts.base import Language
from devloop.contracts.events import InterventionNeeded
from devloop.contracts.prd import Change, Question
from devloop.contracts.runs import Option
from devloop.project.prd import Prd
from devloop.project.state import Project

_LABELS = {"en": ("Accept the proposed answer", "Leave it out"), "zh": ("采纳建议的答案", "不需要这一条")}
_DOUBT_LABELS = {"en": ("Keep both", "Retire {}"), "zh": ("两条都保留", "撤销 {}")}
_RETIRING = ("retire-first", "retire-second")


def follow(project: Project, change: Change) -> None:
    """Opens the questions that a revision asks, and closes those that it settles."""
    for question in (question for question in change.questions if question.proposal):
        if question.status == "removed" or question.basis == "confirmed":
            project.interventions.pop(question.id, None)
            continue
        project.interventions[question.id] = project.work.asked[question.id] = InterventionNeeded(
            call_id=change.call_id,
            id=question.id,
            reason="assumption",
            detail=question.proposal,
            requirement_ids=question.requirement_ids,
            options=_options(question, change.language),
            questions=(question.text,),
        )


def open_questions(prd: Prd) -> list[Question]:
    """Those that people raised themselves, and that have no proposed answer."""
    return [question for question in prd.active(Question) if question.basis != "derived" and not question.proposal]


def retired_by(asked: InterventionNeeded) -> dict[str, str]:
    """Option → the requirement that it retires. Empty unless the question is about a doubtful conflict."""
    is_doubt = any(option.id in _RETIRING for option in asked.options)
    return dict(zip(_RETIRING, asked.requirement_ids, strict=True)) if is_doubt else {}


def _options(question: Question, language: Language) -> tuple[Option, ...]:
    if not question.doubt:
        yes, no = _LABELS[language]
        return Option(id="yes", label=yes), Option(id="no", label=no)
    both, retire = _DOUBT_LABELS[language]
    sides = zip(_RETIRING, question.requirement_ids, strict=True)
    return Option(id="yes", label=both), *(Option(id=option, label=retire.format(key)) for option, key in sides)
