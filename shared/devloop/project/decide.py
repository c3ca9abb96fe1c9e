"""The rules for what services report. A report on a run that has moved on is refused."""

from datetime import datetime
from typing import TypeVar

from devloop.contracts import events
from devloop.contracts.runs import Failure, Outcome, TodoStatus
from devloop.project.errors import Superseded
from devloop.project.jobs import Job, Phase, Run
from devloop.project.state import Project

Report = TypeVar("Report", bound=events.RunEvent)


def current_run(project: Project, call_id: str, *phases: Phase) -> Job:
    run = project.find_job(call_id)
    if run is None or run.phase not in phases:
        raise Superseded(f"Run {call_id} is not {phases[0]}.")
    return run


def report(project: Project, event: Report, phase: Phase) -> Report:
    run = current_run(project, event.call_id, phase)
    if isinstance(event, events.PrdProposed | events.DesignProposed) and event.repairs != len(run.rejections):
        raise Superseded(f"Run {run.call_id} is past repair {event.repairs}.")
    return event


def report_step(project: Project, call_id: str, step_id: str, status: TodoStatus, ref: str | None) -> events.AgentStep:
    run = current_run(project, call_id, "drafting", "closing")
    done = sum((status if todo.id == step_id else todo.status) == "done" for todo in run.todos.values())
    progress = 100 * done // len(run.todos)
    return events.AgentStep(
        call_id=call_id, agent=run.agent, step_id=step_id, status=status, output_ref=ref, progress_pct=progress
    )


def give_verdict(project: Project, proposal: str, verdict: Report) -> Report:
    if current_run(project, verdict.call_id, "validating").proposal != proposal:
        raise Superseded(f"Run {verdict.call_id} has proposed another revision since.")
    return verdict


def report_index(project: Project, event: events.PrdIndexed | events.PrdIndexFailed) -> events.Event:
    if not project.indexed_rev < event.prd_rev <= project.prd_rev:
        raise Superseded(f"Revision {event.prd_rev} needs no index.")
    return event


def report_erased(project: Project) -> events.ProjectErased:
    if not project.purge_seq:
        raise Superseded("The project is erased already.")
    return events.ProjectErased()


def run_ended(project: Project, run: Job, now: datetime, error: Failure | None = None) -> events.AgentDone:
    outcome: Outcome
    if run.interventions and isinstance(run, Run):
        outcome = "conflict" if run.interventions[0].reason == "prd_conflict" else "clarification"
    elif run.published:
        outcome = "published"
    elif run.unchanged and not error:
        outcome = "unchanged"
    else:
        outcome = "failed"
        error = error or Failure(
            code="validation_failed",
            message=f"The draft broke a rule and was not published: {run.rejections[-1][0].message}",
        )
    return events.AgentDone(
        call_id=run.call_id,
        agent=run.agent,
        outcome=outcome,
        prd_rev=project.prd_rev,
        summary=error.message if error else "",
        unsure=len(project.prd.unsure) if isinstance(run, Run) else 0,
        error=error,
        duration_ms=max(0, round((now - (run.started_at or now)).total_seconds() * 1000)),
        tokens_used=run.usage.tokens,
    )
