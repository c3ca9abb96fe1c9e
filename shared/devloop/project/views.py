"""A project and its runs, as callers see them."""

from devloop.contracts.design import UnitDiff
from devloop.contracts.events import AgentDone, InterventionNeeded
from devloop.contracts.queries import ProjectView
from devloop.contracts.runs import DesignOutput, Intervention, PMOutput, RunStatus, RunView, SectionDiff, Validation
from devloop.contracts.site import INDEX_JSON, INDEX_SCRIPT
from devloop.project.drafts import waits_for_draft
from devloop.project.history import archived
from devloop.project.inbox import PAUSES, project_name, waiting
from devloop.project.jobs import DesignRun, Job, Run
from devloop.project.pending import design_status
from devloop.project.requests import RESUME_PREFIX
from devloop.project.state import Project

INDEX_FILES = (INDEX_JSON, INDEX_SCRIPT)
HOW_TO_SORT = "Run `devloop statements sort`, open Statements in the dashboard, or POST /statements."


def project_view(project: Project) -> ProjectView:
    return ProjectView(
        pid=project.key.pid,
        name=project_name(project),
        status=project.status,
        language=project.language,
        handoff=project.settings.handoff,
        engine=project.engine,
        created=project.timeline[0].ts,
        prd_rev=project.prd_rev,
        design_rev=project.design.rev,
        design_status=design_status(project),
        waiting=len(waiting(project)),
    )


def intervention_view(event: InterventionNeeded) -> Intervention:
    return Intervention.model_validate(event.model_dump())


def run_status(project: Project, run: Job) -> RunStatus:
    if run.done is None:
        return "paused" if run.phase == "waiting" else "running" if run.started else "queued"
    if run.failed:
        return "paused" if run.done.error and run.done.error.code in PAUSES and not run.resumed_as else "failed"
    return "paused" if any(one.id in project.interventions for one in run.interventions) else "done"


def run_view(project: Project, run: Job) -> RunView:
    return RunView(
        call_id=run.call_id,
        agent=run.agent,
        status=run_status(project, run),
        todolist=tuple(run.todos.values()),
        progress_pct=run.progress_pct,
        result=_result(project, run),
    )


def _result(project: Project, run: Job) -> PMOutput | DesignOutput | None:
    if (done := _pause(project, run) if waits_for_draft(project, run) else run.done) is None:
        return None
    return pm_output(run, done) if isinstance(run, Run) else design_output(project.design_runs[run.call_id], done)


def _pause(project: Project, run: Job) -> AgentDone:
    """What a run that waits for a draft has to tell so far. It is not stored."""
    return AgentDone(
        call_id=run.call_id,
        outcome="awaiting_draft",
        prd_rev=project.prd_rev,
        summary="It waits for a coding agent's draft.",
        error=None,
        duration_ms=0,
        tokens_used=run.usage.tokens,
    )


def pm_output(run: Run, done: AgentDone) -> PMOutput:
    conflicts = [one for one in run.interventions if one.reason == "prd_conflict"]
    written = ["index.html"] if conflicts else []
    if published := run.published:
        written += [*published.revision.pages, *published.revision.assets, *(() if run.partial else INDEX_FILES)]
    return PMOutput(
        ok=not run.failed,
        call_id=run.call_id,
        mode=run.started.mode if run.started else "incremental" if done.prd_rev else "init",
        outcome=done.outcome,
        prd_rev=done.prd_rev,
        files_written=tuple(f"prd/{path}" for path in dict.fromkeys(written)),
        files_archived=tuple(archived(published)) if published else (),
        change_summary=done.summary[:500],
        diff=published.revision.diff if published else SectionDiff(),
        has_conflict=bool(conflicts),
        conflict_detail="\n".join(one.detail for one in conflicts) or None,
        intervention=intervention_view(run.interventions[0]) if run.interventions else None,
        duplicates=done.duplicates,
        unsure=done.unsure,
        how_to_sort=HOW_TO_SORT if done.unsure else None,
        left_out=run.request.left_out,
        memory_used=run.recalled or (),
        memory_recorded=run.recorded,
        memory_departures=done.departures,
        validation=_validation(run),
        partial=run.partial,
        error=done.error,
        resume_token=f"{RESUME_PREFIX}{run.call_id}" if run.failed else None,
        engine=run.started.engine if run.started else None,
        duration_ms=done.duration_ms,
        tokens_used=run.usage.tokens,
        usage=run.usage,
    )


def design_output(run: DesignRun, done: AgentDone) -> DesignOutput:
    edition = run.published
    return DesignOutput(
        ok=not run.failed,
        call_id=run.call_id,
        mode="patch" if run.base.rev else "generate",
        outcome=done.outcome,
        design_rev=edition.change.rev if edition else run.base.rev,
        prd_rev=edition.change.prd_rev if edition else run.base.prd_rev,
        change_summary=done.summary,
        diff=edition.diff if edition else UnitDiff(unchanged=run.base.units),
        intervention=intervention_view(run.interventions[0]) if run.interventions else None,
        validation=_validation(run),
        error=done.error,
        engine=run.started.engine if run.started else None,
        duration_ms=done.duration_ms,
        tokens_used=run.usage.tokens,
        usage=run.usage,
    )


def _validation(run: Job) -> Validation:
    issues = [issue.message for issue in run.rejections[-1]] if run.rejections and not run.published else []
    if not issues and run.done and run.done.error and run.done.error.code == "validation_failed":
        issues = [run.done.error.message]
    return Validation(ok=not issues, issues=tuple(issues))
