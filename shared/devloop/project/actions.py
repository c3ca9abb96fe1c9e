"""An ADR's way from proposed to accepted, and the action that takes it to a pull request."""

from collections.abc import Iterable

from devloop.contracts import events
from devloop.contracts.design import Adr
from devloop.contracts.design_views import Action, AdrStatus, AdrView, PullRequest
from devloop.project.errors import NotFound, Refused, Superseded
from devloop.project.state import Project
from devloop.project.work import Work


def action_id(adr: Adr) -> str:
    return adr.id.replace("ADR", "A")


def action_of(project: Project, key: str) -> Action:
    if key not in project.existing().work.actions:
        raise NotFound(f"There is no action {key[:80]}.", remedy="List the actions, and pick one.")
    return project.work.actions[key]


def adr_of(project: Project, key: str) -> Adr:
    if key not in project.existing().design.adrs:
        raise NotFound(f"There is no ADR {key[:80]}.", remedy="Pick one from GET /architecture.")
    return project.design.adrs[key]


def adr_view(work: Work, adr: Adr) -> AdrView:
    action = work.actions.get(action_id(adr))
    request = action.pull_request if action else None
    status: AdrStatus = "proposed"
    if adr.superseded:
        status = "superseded"
    elif adr.id in work.accepted_adrs or (request and request.state == "merged"):
        status = "accepted"
    elif (action and action.status == "denied") or (request and request.state == "closed"):
        status = "rejected"
    return AdrView(**vars(adr), status=status, action_id=action_id(adr), pull_request=request)


def approve(project: Project, key: str, by: str) -> events.ActionDecided:
    """Raises Superseded for one that is approved already: a second approval changes nothing."""
    action = action_of(project.still_open(), key)
    if action.status in ("approved", "executed"):
        raise Superseded(f"{key} is approved already.")
    if action.status in ("denied", "withdrawn"):
        raise Refused(f"{key} was {action.status}.", remedy="Only a pending or failed action can be approved.")
    return events.ActionDecided(type="action.approved", action_id=key, by=by)


def deny(project: Project, key: str, by: str) -> events.ActionDecided:
    action = action_of(project.still_open(), key)
    if action.status in ("denied", "withdrawn"):
        raise Superseded(f"{key} is {action.status} already.")
    if action.adr_id in project.work.accepted_adrs:
        raise Refused(f"{action.adr_id} is accepted.", remedy="To decide otherwise, change its requirement.")
    if action.status in ("approved", "executed"):
        raise Refused(f"{key} was approved by {action.decided_by}.", remedy="Close its pull request on the forge.")
    return events.ActionDecided(type="action.denied", action_id=key, by=by)


def accept(project: Project, key: str, by: str) -> events.AdrAccepted:
    """For a team that reviews its ADRs without a forge."""
    if (adr := adr_of(project.still_open(), key)).superseded:
        raise Refused(f"{key} is superseded.", remedy=f"Accept {adr.superseded_by or 'a current one'}.")
    if key in project.work.accepted_adrs:
        raise Superseded(f"{key} is accepted already.")
    if (action := project.work.actions.get(action_id(adr))) and action.status == "denied":
        raise Refused(f"{key} was denied.", remedy="To decide otherwise, change its requirement.")
    return events.AdrAccepted(adr_id=key, by=by)


def approved_by_event(project: Project, seq: int) -> Action | None:
    """None once that approval is carried out, given up, withdrawn or purged."""
    return next((project.work.actions[key] for key, at in project.work.approvals.items() if at == seq), None)


def report_failure(project: Project, approval: int, message: str, final: bool) -> events.ActionFailed:
    if (action := approved_by_event(project, approval)) is None:
        raise Superseded("The approval no longer stands.")
    return events.ActionFailed(action_id=action.id, message=message, final=final)


def report_pull_request(project: Project, was: Action, seen: PullRequest) -> events.PullRequestSeen:
    """`was` is the action before the forge was asked, so that a slow answer cannot undo a newer one.

    A request is recorded even if its action was withdrawn meanwhile: it is there, and people should know.
    """
    now = project.work.actions.get(was.id)
    if not now or (now.branch, now.pull_request) != (was.branch, was.pull_request) or seen == now.pull_request:
        raise Superseded("There is nothing new about the pull request.")
    return events.PullRequestSeen(action_id=was.id, pull_request=seen)


def followed(project: Project) -> list[Action]:
    """Those whose pull request may yet change: a closed one can be reopened."""
    every = () if project.status == "abandoned" else project.work.actions.values()
    return [one for one in every if one.pull_request and one.pull_request.state != "merged"]


def pull_request_of(project: Project, key: str) -> PullRequest:
    if (action := action_of(project, key)).pull_request is None:
        raise NotFound(f"{key} is {action.status}, and has no pull request.", remedy="An approval opens one.")
    return action.pull_request


def follow_adrs(work: Work, adrs: Iterable[Adr]) -> None:
    for adr in adrs:
        key = action_id(adr)
        if (action := work.actions.get(key)) is None:
            branch, path = f"feature/adr-{adr.slug}", f"docs/adr/{adr.slug}.md"
            work.actions[key] = Action(id=key, adr_id=adr.id, title=adr.title, branch=branch, path=path)
        elif adr.superseded and action.status in ("pending", "approved", "failed"):
            work.actions[key] = action.model_copy(update={"status": "withdrawn", "error": None})
            work.approvals.pop(key, None)


def evolve(work: Work, event: events.ActionEvent, seq: int) -> None:
    news: dict[str, object]
    match event:
        case events.AdrAccepted():
            return work.accepted_adrs.add(event.adr_id)
        case events.ActionDecided():
            news = {"status": event.type.removeprefix("action."), "decided_by": event.by, "error": None}
        case events.ActionFailed():
            news = {"status": "failed" if event.final else "approved", "error": event.message}
        case events.PullRequestSeen():
            news = {"status": "executed", "pull_request": event.pull_request, "error": None}
    work.actions[event.action_id] = work.actions[event.action_id].model_copy(update=news)
    if news["status"] == "approved":
        work.approvals.setdefault(event.action_id, seq)
    else:
        work.approvals.pop(event.action_id, None)
    return None
