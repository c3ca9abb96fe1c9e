"""The fold: what each event does to a project, in place."""

from devloop.contracts import events, limits
from devloop.contracts.events import Record
from devloop.contracts.runs import Failure
from devloop.project.decide import run_ended
from devloop.project.state import Phase, Project, Publication, Run
from devloop.project.timeline import timeline_entry, timestamp


def evolve(project: Project, record: Record) -> None:
    event = record.envelope.data
    match event:
        case events.ProjectCreated():
            project.created, project.heard_at = event, record.envelope.time
        case events.ProjectClosed():
            _close(project, event, record)
        case events.ProjectArchived():
            project.status = "archived"
        case events.ProjectPurged():
            vars(project).update(vars(Project(project.key, purge_seq=record.seq)))
        case events.ProjectErased():
            project.purge_seq = None
        case events.RequirementReceived() | events.DecisionReceived() | events.EditReceived():
            _queue(project, Run(event), record)
        case events.PrdIndexed():
            project.index[event.prd_rev] = event.entries_hash
            _indexing_ended(project, event.prd_rev, record, partial=False)
        case events.PrdIndexFailed():
            _indexing_ended(project, event.prd_rev, record, partial=True)
        case _:
            _evolve_run(project, project.runs[event.call_id], record)
    if project.queue and project.queue[0].phase == "queued":
        _enter(project.queue[0], "drafting", record)
    if entry := timeline_entry(project, record):
        project.timeline.append(entry)
    project.command_ids.add(record.envelope.id)
    project.seq = record.seq
    project.event_count += 1


def _queue(project: Project, run: Run, record: Record) -> None:
    if run.request.resumes:
        earlier = project.runs[run.request.resumes]
        earlier.resumed_as = run.call_id
        run.drafts, run.recalled = dict(earlier.drafts), earlier.recalled
        if earlier.rejections:
            # The same drafts would break the same rules.
            run.drafts.clear()
    project.runs[run.call_id] = run
    project.queue.append(run)
    project.status, project.heard_at = "active", record.envelope.time


def _close(project: Project, event: events.ProjectClosed, record: Record) -> None:
    project.status = "abandoned" if event.type == "project.abandoned" else "shipped-final"
    for run in [run for run in project.queue if not run.took_effect]:
        _cancel(project, run, f"{event.by} abandoned the project.", record)
    project.interventions.clear()


def _evolve_run(project: Project, run: Run, record: Record) -> None:
    match event := record.envelope.data:
        case events.RunCancelled():
            _cancel(project, run, f"{event.by} cancelled the run.", record)
        case events.AgentStarted():
            run.started, run.started_at = event, record.envelope.time
            project.latest = run
        case events.AgentTodolist():
            run.todos = {item.id: item for item in event.items}
        case events.AgentStep():
            progress = {"status": event.status, "output_ref": event.output_ref}
            run.todos[event.step_id] = run.todos[event.step_id].model_copy(update=progress)
        case events.ModelCalled():
            run.usage += event.usage
            if event.draft_hash:
                run.drafts[event.prompt_hash] = event.draft_hash
        case events.MemoryUsed(type="memory.recalled"):
            run.recalled = event.items
        case events.MemoryUsed():
            run.recorded = event.items
        case events.InterventionNeeded():
            run.interventions.append(event)
            if project.status != "abandoned":
                project.interventions[event.id] = event
            if run.phase == "drafting":
                _enter(run, "closing", record)
        case events.InterventionOutdated() if event.id in project.interventions:
            news = {"detail": event.detail, "aside_hash": event.aside_hash}
            project.interventions[event.id] = project.interventions[event.id].model_copy(update=news)
        case events.PrdUnchanged():
            run.assessment, run.unchanged = event.assessment_hash, True
            _enter(run, "closing", record)
        case events.PrdProposed():
            run.proposal, run.assessment = event.revision_hash, event.assessment_hash
            _enter(run, "validating", record)
        case events.PrdRejected():
            run.rejections.append(event.issues)
            _enter(run, "drafting" if _worth_repair(run) else "closing", record)
        case events.PrdUpdated():
            _publish(project, run, record)
            _enter(run, "indexing", record)
        case events.AgentDone():
            _end(project, run, event, record)


def _cancel(project: Project, run: Run, cause: str, record: Record) -> None:
    failure = Failure(code="cancelled", message=cause)
    _end(project, run, run_ended(project, run, record.envelope.time, failure), record)


def _end(project: Project, run: Run, done: events.AgentDone, record: Record) -> None:
    run.done = done
    del project.queue[next(place for place, queued in enumerate(project.queue) if queued is run)]
    _enter(run, "ended", record)
    if run.request.answers and not run.failed:
        project.interventions.pop(run.request.answers, None)


def _worth_repair(run: Run) -> bool:
    """Only a model can write a different draft, and only of the content."""
    by_model = run.started is not None and run.started.engine != "rules"
    return by_model and len(run.rejections) <= limits.REPAIRS and all(issue.step for issue in run.rejections[-1])


def _publish(project: Project, run: Run, record: Record) -> None:
    revision = record.revision
    assert revision is not None
    if not project.prd_rev:
        # Questions about what to build lapse once something is being built.
        project.interventions.clear()
    replaced = {path: project.site.pages[path] for path in revision.pages if path in project.site.pages}
    run.published = Publication(record.seq, timestamp(record), revision, replaced)
    project.publications.append(run.published)
    project.prd, project.site = project.prd.after(revision.change), project.site.after(revision)


def _indexing_ended(project: Project, rev: int, record: Record, *, partial: bool) -> None:
    run = project.queue[0] if project.queue else None
    if run and run.phase == "indexing" and run.published and run.published.rev == rev:
        run.partial = partial
        _enter(run, "closing", record)


def _enter(run: Run, phase: Phase, record: Record) -> None:
    run.phase, run.phase_seq = phase, record.seq
