"""The fold: what each event does to a project. It changes the project in place, so an event costs what it changes."""

from devloop.contracts import events, limits
from devloop.contracts.events import Record
from devloop.contracts.runs import Intervention
from devloop.project.state import Phase, Project, Publication, Run
from devloop.project.timeline import timeline_entry


def evolve(project: Project, record: Record) -> None:
    event = record.envelope.data
    match event:
        case events.ProjectCreated():
            project.created = event
        case events.RequirementReceived():
            project.runs[event.call_id] = Run(event)
            project.queue.append(project.runs[event.call_id])
            if event.answers:
                del project.interventions[event.answers]
        case events.PrdIndexed():
            project.indexed_rev, project.index_files = event.prd_rev, event.files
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


def _evolve_run(project: Project, run: Run, record: Record) -> None:
    match event := record.envelope.data:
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
        case events.InterventionNeeded():
            run.intervention = Intervention.model_validate(event.model_dump())
            project.interventions[event.id] = run
            _enter(run, "closing", record)
        case events.PrdProposed():
            run.proposal = event.revision_hash
            _enter(run, "validating", record)
        case events.PrdRejected():
            run.rejections.append(event.issues)
            _enter(run, "drafting" if _worth_repair(run) else "closing", record)
        case events.PrdUpdated():
            _publish(project, run, record)
            _enter(run, "indexing", record)
        case events.AgentDone():
            run.done = event
            _enter(project.queue.popleft(), "ended", record)


def _worth_repair(run: Run) -> bool:
    """Only a model can write a different draft, and only of the content."""
    by_model = run.started is not None and run.started.engine != "rules"
    return by_model and len(run.rejections) <= limits.REPAIRS and all(issue.step for issue in run.rejections[-1])


def _publish(project: Project, run: Run, record: Record) -> None:
    revision = record.revision
    assert revision is not None
    run.published = Publication(
        rev=revision.content.rev,
        seq=record.seq,
        time=record.envelope.time,
        request=run.request,
        summary=revision.summary,
        files=revision.files,
        diff=revision.diff,
    )
    project.publications.append(run.published)
    project.prd = revision.content
    project.files |= revision.files
    # Questions about what to build lapse once something is being built.
    project.interventions.clear()


def _indexing_ended(project: Project, rev: int, record: Record, *, partial: bool) -> None:
    run = project.queue[0] if project.queue else None
    if run and run.phase == "indexing" and run.published and run.published.rev == rev:
        run.partial = partial
        _enter(run, "closing", record)


def _enter(run: Run, phase: Phase, record: Record) -> None:
    run.phase, run.phase_seq = phase, record.seq
