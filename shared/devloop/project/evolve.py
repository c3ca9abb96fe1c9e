"""The fold: what each event does to a project, in place."""

from devloop.contracts import events
from devloop.contracts.events import Record
from devloop.contracts.runs import Failure
from devloop.project import assumptions, evolve_design, unit_answers
from devloop.project.decide import run_ended
from devloop.project.jobs import DesignRun, Job, Run
from devloop.project.prd import Prd
from devloop.project.site import Publication
from devloop.project.state import Project
from devloop.project.timeline import timeline_entry, timestamp


def evolve(project: Project, record: Record) -> None:
    event = record.envelope.data
    match event:
        case events.ProjectCreated():
            project.created, project.heard_at = event, record.envelope.time
            project.handed_off, project.engine = event.handoff == "auto", event.engine
        case events.EngineChosen():
            project.engine = event.engine
            for job in (job for job in project.under_way if job.phase == "waiting"):
                job.start_over(record)
        case events.ProjectClosed():
            _close(project, event, record)
        case events.ProjectArchived():
            project.status = "archived"
        case events.ProjectPurged():
            vars(project).update(vars(Project(project.key, purge_seq=record.seq)))
        case events.ProjectErased():
            project.purge_seq = None
        case (
            events.RequirementReceived()
            | events.DecisionReceived()
            | events.EditReceived()
            | events.RedraftRequested()
            | events.SortingReceived()
        ):
            _queue(project, Run(event), record)
        case events.HandoffAccepted() | events.DesignRequested() | events.ModuleMapEdited() | events.UnitEdited():
            evolve_design.enqueue(project, DesignRun(event), record)
        case events.RepositoryLinked():
            evolve_design.link(project, event, record)
        case events.PrdIndexed():
            project.index[event.prd_rev] = event.entries_hash
            _indexing_ended(project, event.prd_rev, record, partial=False)
        case events.PrdIndexFailed():
            _indexing_ended(project, event.prd_rev, record, partial=True)
        case events.InterventionNeeded(unit_id=str()):
            pass  # The report that it tells of has opened it.
        case events.RunEvent():
            _evolve_job(project, project.job(event.call_id), record)
        case _:
            evolve_design.evolve_work(project, record)
    if project.queue and project.queue[0].phase == "queued":
        project.queue[0].enter("drafting", record)
    evolve_design.advance(project, record)
    if entry := timeline_entry(project, record):
        project.timeline.append(entry)
    project.command_ids.add(record.envelope.id)
    project.seq = record.seq
    project.event_count += 1


def _queue(project: Project, run: Run, record: Record) -> None:
    if run.request.resumes:
        earlier = project.runs[run.request.resumes]
        earlier.resumed_as, run.recalled = run.call_id, earlier.recalled
        run.inherit(earlier)
    project.runs[run.call_id] = run
    if (sent := run.request).excerpt and not sent.resumes:
        path = f"inputs/{len(project.runs):04}-{run.call_id}.txt"
        project.texts[path] = (sent.text_hash,) if sent.text is None else sent.text.encode()
    project.queue.append(run)
    run.traceparent = record.envelope.traceparent
    project.status, project.heard_at = "active", record.envelope.time


def _close(project: Project, event: events.ProjectClosed, record: Record) -> None:
    """After a sign-off the Architect goes on, so that the design reflects the PRD that was signed."""
    project.status = "abandoned" if event.type == "project.abandoned" else "shipped-final"
    if project.status == "abandoned":
        for job in [job for job in (*project.queue, *project.design_queue) if not job.took_effect]:
            _cancel(project, job, f"{event.by} abandoned the project.", record)
    project.interventions.clear()


def _evolve_job(project: Project, job: Job, record: Record) -> None:
    match event := record.envelope.data:
        case events.RunCancelled() if job.done and isinstance(job, Run):
            job.dismissed = True
        case events.RunCancelled():
            _cancel(project, job, f"{event.by} cancelled the run.", record)
        case events.AgentStarted():
            job.started, job.started_at = event, record.envelope.time
            project.latest = job if isinstance(job, Run) else project.latest
        case events.AgentTodolist():
            job.todos = {item.id: item for item in event.items}
        case events.AgentStep():
            progress = {"status": event.status, "output_ref": event.output_ref}
            job.todos[event.step_id] = job.todos[event.step_id].model_copy(update=progress)
        case events.ModelCalled():
            job.usage += event.usage
            if event.draft_hash:
                job.drafts[event.prompt_hash] = event.draft_hash
        case events.DraftRequested():
            job.wait_for_drafts(event, record)
        case events.DraftAnswered():
            job.answer = event
            job.enter("drafting", record)
        case events.InterventionNeeded():
            job.interventions.append(event)
            if project.status in ("active", "archived"):
                project.interventions[event.id] = event
            if job.phase == "drafting":
                job.enter("closing", record)
        case events.PrdRejected() | events.DesignRejected():
            job.rejections.append(event.issues)
            job.enter("drafting" if job.worth_repair else "closing", record)
        case events.AgentDone():
            _end(project, job, event, record)
        case _ if isinstance(job, Run):
            _evolve_run(project, job, record)
        case _ if isinstance(job, DesignRun):
            evolve_design.evolve_run(project, job, record)


def _evolve_run(project: Project, run: Run, record: Record) -> None:
    match event := record.envelope.data:
        case events.MemoryUsed(type="memory.recalled"):
            run.recalled = event.items
        case events.MemoryUsed():
            run.recorded = event.items
        case events.InterventionOutdated(moot=True):
            project.interventions.pop(event.id, None)
        case events.InterventionOutdated() if event.id in project.interventions:
            news = {"detail": event.detail, "aside_hash": event.aside_hash}
            project.interventions[event.id] = project.interventions[event.id].model_copy(update=news)
        case events.PrdUnchanged():
            run.assessment, run.unchanged = event.assessment_hash, True
            run.enter("closing", record)
        case events.PrdProposed():
            run.proposal, run.assessment = event.revision_hash, event.assessment_hash
            run.enter("validating", record)
        case events.PrdUpdated():
            _publish(project, run, record)
            run.enter("indexing", record)


def _cancel(project: Project, job: Job, cause: str, record: Record) -> None:
    failure = Failure(code="cancelled", message=cause)
    _end(project, job, run_ended(project, job, record.envelope.time, failure), record)


def _end(project: Project, job: Job, done: events.AgentDone, record: Record) -> None:
    job.done = done
    jobs = project.queue if isinstance(job, Run) else project.design_queue
    del jobs[next(place for place, queued in enumerate(jobs) if queued is job)]
    job.enter("ended", record)
    if isinstance(job, DesignRun):
        job.prd = Prd()
    asked = None if job.failed else project.interventions.pop(job.request.answers or "", None)
    if asked and isinstance(job, Run):
        unit_answers.follow(project, asked, job)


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
    assumptions.follow(project, revision.change)


def _indexing_ended(project: Project, rev: int, record: Record, *, partial: bool) -> None:
    run = project.queue[0] if project.queue else None
    if run and run.phase == "indexing" and run.published and run.published.rev == rev:
        run.partial = partial
        run.enter("closing", record)
