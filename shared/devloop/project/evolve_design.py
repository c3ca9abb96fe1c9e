"""The fold, for designs and the work on them."""

import hashlib

from devloop.contracts import events
from devloop.contracts.design import DesignChange
from devloop.contracts.events import Record
from devloop.contracts.prd import Story
from devloop.project import actions, changes, queue, stories
from devloop.project.design import Edition
from devloop.project.jobs import Base, DesignRun
from devloop.project.pending import is_design_due, is_disputed
from devloop.project.state import Project
from devloop.project.timeline import timestamp
from devloop.project.work import Changed, Link, Standing


def enqueue(project: Project, run: DesignRun, record: Record) -> None:
    project.design_runs[run.call_id] = run
    project.design_queue.append(run)
    run.traceparent = record.envelope.traceparent
    project.handed_off = True
    if not isinstance(run.request, events.DesignRequested):
        project.status, project.heard_at = "active", record.envelope.time


def link(project: Project, event: events.RepositoryLinked, record: Record) -> None:
    if not project.link or project.link.name != event.name:
        project.work.changed = {}
    project.link = Link(event.name, event.origin, timestamp(record), record.seq)
    if project.design.rev or project.design_queue:
        enqueue(project, DesignRun(event), record)


def advance(project: Project, record: Record) -> None:
    """After every event: begins the next run, or notes that one is due."""
    if project.design_queue and (run := project.design_queue[0]).phase == "queued":
        design = project.design
        run.base = Base(design.rev, design.prd.rev, len(design.units))
        if run.is_edit and design.rev:
            run.prd = design.prd
        else:
            if project.last_patch and project.last_patch.failed:
                run.inherit(project.last_patch)
                run.unmet = wish if isinstance(wish := project.last_patch.wish, events.HandoffAccepted) else None
            run.prd, project.last_patch = project.prd, run
        run.prd_rev, run.link = run.prd.rev, project.link
        run.enter("drafting", record)
    elif project.design_queue and _is_overtaken(project, run := project.design_queue[0]):
        run.prd, run.prd_rev = project.prd, project.prd_rev
        run.start_over(record)
    project.due_seq = (project.due_seq or record.seq) if is_design_due(project) else None


def _is_overtaken(project: Project, run: DesignRun) -> bool:
    """The PRD has moved on before any draft of the design was answered, so no agent need design the older one."""
    if run.phase != "waiting" or run.prd_rev == project.prd_rev or project.queue or is_disputed(project):
        return False
    return run is project.last_patch and not any(map(run.reply_to, run.asked))


def evolve_run(project: Project, run: DesignRun, record: Record) -> None:
    match event := record.envelope.data:
        case events.DesignUnchanged():
            run.unchanged = True
            run.enter("closing", record)
        case events.CodeConsulted():
            run.drafts[event.question_hash] = event.answer_hash
        case events.DesignProposed():
            run.proposal = event.change_hash
            run.enter("validating", record)
        case events.DesignUpdated():
            assert record.design is not None
            _publish(project, run, record.design, record)
            run.enter("closing", record)


def evolve_work(project: Project, record: Record) -> None:
    work = project.work
    match event := record.envelope.data:
        case _ if isinstance(event, events.UnitEvent):
            queue.evolve(project, event, record.seq)
        case _ if isinstance(event, events.ChangeEvent):
            changes.evolve(project, event, timestamp(record))
        case events.RepositoryUnlinked():
            project.link, work.changed = None, {}
        case events.UnitTraced():
            was = work.changed.get(event.unit_id, Changed())
            replaced = {*event.deleted, *(one.path for one in event.files)}
            kept = (one for one in was.files if one.path not in replaced)
            work.changed[event.unit_id] = Changed((*event.files, *kept), max(was.more, event.more))
        case events.StoryPlanned():
            work.stories[event.story_id] = stories.planned(work.standing(event.story_id), event.plan)
        case events.StoryMoved():
            standing = work.standing(event.story_id)
            agreed = project.prd.all(Story)[event.story_id] if standing.status == "draft" else standing.agreed
            work.stories[event.story_id] = Standing(event.status, agreed, standing.plan)
        case events.AdrAccepted() | events.ActionDecided() | events.ActionFailed() | events.PullRequestSeen():
            actions.evolve(work, event, record.seq)


def _publish(project: Project, run: DesignRun, change: DesignChange, record: Record) -> None:
    before = project.design
    design = project.design = before.after(change, run.prd)
    replaced = {key: before.units[key] for key in (*design.diff.changed, *design.diff.removed)}
    so_far = hashlib.sha256(f"{project.editions[-1].hash if before.rev else ''} {run.proposal}".encode()).hexdigest()
    run.published = Edition(record.seq, timestamp(record), so_far, change, design.diff, replaced)
    project.editions.append(run.published)
    work = project.work
    queue.follow_design(project, before)
    run.demoted = stories.revalidate(work, design, change)
    if changes.has_news(project, before.prd, change):
        changes.open_change(work, run.published, run.published.ts)
    actions.follow_adrs(work, change.adrs)
    for study in (one for one in change.studies if one.verdict != "ambiguous"):
        project.interventions.pop(question_id(study.method), None)


def question_id(method: str) -> str:
    return f"i-{method}"
