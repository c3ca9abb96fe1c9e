"""A project and its runs, as callers see them."""

from devloop.contracts.queries import ProjectView
from devloop.contracts.runs import PMOutput, RunStatus, RunView, SectionDiff, Validation
from devloop.project.state import Project, Run


def project_view(project: Project) -> ProjectView:
    return ProjectView(
        pid=project.key.pid,
        name=project.settings.name or (project.prd.title if project.prd else project.key.pid),
        status="active",
        language=project.language,
        handoff=project.settings.handoff,
        prd_rev=project.prd_rev,
        design_rev=0,
    )


def run_status(project: Project, run: Run) -> RunStatus:
    if run.done is None:
        return "running" if run.started else "queued"
    if run.done.outcome == "failed":
        return "failed"
    return "paused" if run.intervention and run.intervention.id in project.interventions else "done"


def run_view(project: Project, run: Run) -> RunView:
    return RunView(
        call_id=run.call_id,
        status=run_status(project, run),
        todolist=tuple(run.todos.values()),
        progress_pct=run.progress_pct,
        result=pm_output(project, run),
    )


def pm_output(project: Project, run: Run) -> PMOutput | None:
    if (done := run.done) is None:
        return None
    published = run.published
    written = [*published.files, *(() if run.partial else project.index_files)] if published else []
    issues = run.rejections[-1] if run.rejections and not published else ()
    if published:
        summary = published.summary
    elif run.intervention:
        summary = " ".join(run.intervention.questions)
    else:
        summary = done.error.message if done.error else ""
    return PMOutput(
        ok=done.outcome != "failed",
        call_id=run.call_id,
        mode=run.started.mode if run.started else "init",
        outcome=done.outcome,
        prd_rev=done.prd_rev,
        files_written=tuple(f"prd/{path}" for path in written),
        files_archived=(),
        change_summary=summary[:500],
        diff=published.diff if published else SectionDiff(),
        has_conflict=False,
        conflict_detail=None,
        intervention=run.intervention,
        memory_recorded=(),
        validation=Validation(ok=done.outcome != "failed", issues=tuple(issue.message for issue in issues)),
        partial=run.partial,
        error=done.error,
        engine=run.started.engine if run.started else None,
        duration_ms=done.duration_ms,
        tokens_used=run.usage.tokens,
        usage=run.usage,
    )
