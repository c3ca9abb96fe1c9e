"""A person's answer to a blocked unit frees the unit, and goes to its next executor."""

from dataclasses import replace

from devloop.contracts import events
from devloop.project.jobs import Run
from devloop.project.queue import set_progress
from devloop.project.review import ACCEPT
from devloop.project.state import Project


def follow(project: Project, asked: events.InterventionNeeded, run: Run) -> None:
    """`run` has settled `asked`. An answer that would change a requirement is passed on only once that is accepted."""
    if asked.unit_id:
        set_progress(project, asked.unit_id, replace(project.work.progress(asked.unit_id), status="pending"))
        if run.request.excerpt and not any(review.requirement_ids for review in run.interventions):
            _pass_on(project, asked, run.request)
    elif isinstance(decision := run.request, events.DecisionReceived) and asked.requirement_ids:
        answer = project.runs[asked.call_id].request
        is_accepted = decision.option == "replace" or {line.option for line in decision.lines} == {ACCEPT}
        if is_accepted and (question := project.work.asked.get(answer.answers or "")):
            _pass_on(project, question, answer)


def _pass_on(project: Project, question: events.InterventionNeeded, answer: events.Request) -> None:
    if was := project.work.units.get(question.unit_id or ""):
        project.work.units[question.unit_id or ""] = replace(was, answers=(*was.answers, (question.detail, answer)))
