"""The rules for what people ask of a project: a project and a request in, one event out."""

from datetime import datetime, timedelta

from devloop.contracts import events, limits
from devloop.contracts.commands import ChooseEngine, CreateProject, Resume
from devloop.contracts.prd import Feature, Item, Requirement, Story, T
from devloop.project.errors import Invalid, NotFound, Refused, Superseded, TooLarge
from devloop.project.prd import Prd
from devloop.project.state import Project
from devloop.project.statements import changes_of

RESUME_PREFIX = "resume-"


def create_project(project: Project, command: CreateProject) -> events.ProjectCreated:
    if project.created:
        raise Refused(f"There is already a project {command.pid}.", remedy="Choose another pid, or leave it out.")
    if project.purge_seq:
        raise Refused(f"An earlier project {command.pid} is still being erased.", remedy="Try again in a moment.")
    return events.ProjectCreated(**command.model_dump(exclude={"pid"}))


def choose_engine(project: Project, command: ChooseEngine) -> events.EngineChosen:
    if project.still_open().engine == command.engine:
        raise Superseded("It has that engine already.")
    return events.EngineChosen(engine=command.engine, by=command.origin)


def receive(project: Project, request: events.Request) -> events.Request:
    check_room(project, request.call_id)
    if request.answers:
        check_answer(project, request.answers, request.option if isinstance(request, events.DecisionReceived) else None)
    if isinstance(request, events.RedraftRequested) and not project.prd_rev:
        raise Refused("There is no PRD to draft again.", remedy="Send a brief first.")
    if isinstance(request, events.SortingReceived):
        changes_of(project.prd, request.roles)
    if isinstance(request, events.EditReceived):
        editable(project.prd, request)
        for run in project.queue:
            if isinstance(run.request, events.EditReceived) and run.request.item_id == request.item_id:
                raise Refused(
                    f"{run.request.origin} has just changed {request.item_id}.",
                    remedy=f"Wait for run {run.call_id}, read it again, and edit from the new revision.",
                )
    return request


def check_room(project: Project, call_id: str) -> None:
    if project.find_job(call_id):
        raise Refused(f"The call_id {call_id} is that of another run.", remedy="Give each request one of its own.")
    if len(project.still_open().queue) + len(project.design_queue) >= limits.QUEUED_RUNS:
        raise TooLarge(f"{limits.QUEUED_RUNS:,} runs are queued, which is the limit.", remedy="Wait for some to end.")


def check_answer(project: Project, key: str, option: str | None) -> None:
    if key not in project.open_interventions:
        raise Refused(f"{key} is no longer open.", remedy="To change what was decided, send feedback.")
    offered = [one.id for one in project.interventions[key].options]
    if option and option not in offered:
        raise Invalid(f"{option} is not on offer.", remedy=f"Choose one of: {', '.join(offered)}.")


def intervention(project: Project, key: str) -> events.InterventionNeeded:
    """Open or not."""
    jobs = (*project.existing().runs.values(), *project.design_runs.values())
    asked = (one for job in jobs for one in job.interventions if one.id == key)
    if found := project.work.asked.get(key) or next(asked, None):
        return found
    raise NotFound(f"There is no intervention {key[:80]}.", remedy="List the open ones, and pick one.")


def item_of(prd: Prd, key: str, kind: type[T]) -> T:
    item = prd.find(key)
    if not isinstance(item, kind):
        raise NotFound(f"The PRD has no {kind.__name__.lower()} {key[:80]}.", remedy="Check the id.")
    return item


def editable(prd: Prd, edit: events.EditReceived) -> Item:
    """Asked when the edit arrives, and again at its turn, since runs ahead of it may have changed the item."""
    item = item_of(prd, edit.item_id, Item)
    if edit.base_rev > prd.rev:
        raise Refused(f"There is no revision {edit.base_rev}.", remedy=f"The latest is {prd.rev}.")
    if item.rev > edit.base_rev:
        raise Refused(
            f"{item.id} changed in revision {item.rev}, after revision {edit.base_rev}.",
            remedy=f"Read it again, and edit from revision {prd.rev}.",
        )
    if item.status == "removed":
        raise Refused(f"{item.id} was removed in revision {item.rev}.", remedy="Send it again as feedback.")
    if isinstance(item, Feature):
        raise Invalid(f"{item.id} is a feature, which follows its requirements.", remedy="Edit those.")
    if isinstance(item, Story) and edit.action == "remove":
        told = {key for story in prd.active(Story) if story is not item for key in story.requirement_ids}
        for key in item.requirement_ids:
            if key not in told and prd.all(Requirement)[key].kind == "functional":
                raise Refused(f"{item.id} is the only story of {key}.", remedy=f"Edit the story, or remove {key}.")
    return item


def resume(project: Project, command: Resume) -> events.Request:
    run = project.existing().runs.get(command.resume_token.removeprefix(RESUME_PREFIX))
    if not (run and run.failed and command.resume_token.startswith(RESUME_PREFIX)):
        raise NotFound("No run has that resume token.", remedy="Take it from the result of a paused or failed run.")
    if run.resumed_as:
        raise Refused(f"Run {run.call_id} was resumed already.", remedy=f"Follow run {run.resumed_as}.")
    return receive(project, run.request.model_copy(update={"call_id": command.call_id, "resumes": run.call_id}))


def cancel(project: Project, call_id: str, by: str) -> events.RunCancelled:
    run = project.job(call_id)
    if (run.done or run.took_effect) and not (run.failed and run.agent == "pm"):
        raise Refused(f"Run {call_id} is past cancelling.", remedy="To undo what it did, edit or send feedback.")
    return events.RunCancelled(call_id=call_id, by=by)


def sign_off(project: Project, by: str) -> events.ProjectClosed:
    if project.still_open().queue or project.design_queue:
        raise Refused("A run is still under way.", remedy="Wait for it or cancel it, then sign off.")
    for key, asked in project.interventions.items():
        if asked.reason != "assumption":
            raise Refused(f"{key} is still open.", remedy="Resolve it, then sign off.")
    for key, progress in project.work.units.items():
        if progress.lease:
            raise Refused(f"{progress.lease.executor} is working on {key}.", remedy="Wait or cancel it, then sign off.")
    if not project.prd_rev:
        raise Refused("There is no PRD to sign off.", remedy="Send a brief, or abandon the project.")
    return events.ProjectClosed(type="project.signed_off", by=by, prd_rev=project.prd_rev)


def abandon(project: Project, by: str) -> events.ProjectClosed:
    return events.ProjectClosed(type="project.abandoned", by=by, prd_rev=project.still_open().prd_rev)


def purge(project: Project) -> events.ProjectPurged:
    project.existing()
    return events.ProjectPurged()


def archive(project: Project, now: datetime, idle: timedelta) -> events.ProjectArchived:
    if project.status != "active" or project.queue or not project.heard_at or now - project.heard_at < idle:
        raise Superseded("The project is not idle.")
    return events.ProjectArchived()
