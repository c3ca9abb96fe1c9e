"""The rules: a project and a request in, one event out."""

from datetime import datetime
from typing import TypeVar

from devloop.contracts import events, limits
from devloop.contracts.commands import CreateProject
from devloop.contracts.runs import Failure, Outcome, TodoStatus
from devloop.project.errors import NotFound, Refused, Superseded, TooLarge
from devloop.project.state import Phase, Project, Run

Report = TypeVar("Report", bound=events.RunEvent)


def create_project(project: Project, command: CreateProject) -> events.ProjectCreated:
    if project.created:
        raise Refused(f"There is already a project {command.pid}.", remedy="Choose another pid, or leave it out.")
    return events.ProjectCreated(name=command.name, language=command.language, handoff=command.handoff)


def receive_requirement(project: Project, request: events.RequirementReceived) -> events.RequirementReceived:
    if len(project.existing().queue) >= limits.QUEUED_RUNS:
        raise TooLarge(f"{limits.QUEUED_RUNS:,} runs are queued, which is the limit.", remedy="Wait for some to end.")
    if request.answers:
        waiting_run(project, request.answers)
    if project.prd or project.queue:
        raise Refused(f"{project.key.pid} already has its brief.", remedy="Send the new brief to a new project.")
    return request


def waiting_run(project: Project, intervention_id: str) -> Run:
    if intervention_id not in project.existing().interventions:
        raise NotFound(f"No intervention {intervention_id} is open.", remedy="List the open ones, and pick one.")
    return project.interventions[intervention_id]


def current_run(project: Project, call_id: str, *phases: Phase) -> Run:
    run = project.runs[call_id]
    if run.phase not in phases:
        raise Superseded(f"Run {call_id} is {run.phase}.")
    return run


def report_drafting(project: Project, report: Report) -> Report:
    run = current_run(project, report.call_id, "drafting")
    if isinstance(report, events.PrdProposed) and report.repairs != len(run.rejections):
        raise Superseded(f"Run {run.call_id} is past repair {report.repairs}.")
    return report


def report_step(project: Project, call_id: str, step_id: str, status: TodoStatus, ref: str | None) -> events.AgentStep:
    run = current_run(project, call_id, "drafting", "closing")
    done = {todo.id for todo in run.todos.values() if todo.status == "done"} | (
        {step_id} if status == "done" else set()
    )
    progress = 100 * len(done) // len(run.todos)
    return events.AgentStep(call_id=call_id, step_id=step_id, status=status, output_ref=ref, progress_pct=progress)


def give_verdict(project: Project, verdict: events.PrdUpdated | events.PrdRejected) -> events.Event:
    if current_run(project, verdict.call_id, "validating").proposal != verdict.revision_hash:
        raise Superseded(f"Run {verdict.call_id} has proposed another revision since.")
    return verdict


def report_index(project: Project, report: events.PrdIndexed | events.PrdIndexFailed) -> events.Event:
    if report.prd_rev <= project.indexed_rev:
        raise Superseded(f"Revision {project.indexed_rev} is indexed already.")
    return report


def end_run(project: Project, call_id: str, now: datetime, error: Failure | None = None) -> events.AgentDone:
    run = current_run(project, call_id, "drafting", "closing")
    outcome: Outcome
    if run.published:
        outcome, error = "published", None
    elif run.intervention:
        outcome, error = "clarification", None
    else:
        outcome = "failed"
        error = error or Failure(
            code="validation_failed",
            message=f"The draft broke a rule and was not published: {run.rejections[-1][0].message}",
        )
    return events.AgentDone(
        call_id=call_id,
        outcome=outcome,
        prd_rev=project.prd_rev,
        error=error,
        duration_ms=max(0, round((now - (run.started_at or now)).total_seconds() * 1000)),
        tokens_used=run.usage.tokens,
    )
