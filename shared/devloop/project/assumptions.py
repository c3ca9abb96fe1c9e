"""The PM's questions that come with a proposed answer. They wait for a person, and hold nothing up."""

from devloop.contracts.events import InterventionNeeded
from devloop.contracts.prd import Change
from devloop.contracts.runs import Option
from devloop.project.state import Project

_LABELS = {"en": ("Accept the proposed answer", "Leave it out"), "zh": ("采纳建议的答案", "不需要这一条")}


def follow(project: Project, change: Change) -> None:
    """Opens the questions that a revision asks, and closes those that it settles."""
    yes, no = _LABELS[change.language]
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
            options=(Option(id="yes", label=yes), Option(id="no", label=no)),
            questions=(question.text,),
        )
