"""An ADR's way from proposed to accepted, and the action that takes it to a pull request."""

from collections.abc import Iterable

from devloop.contracts import events
from devloop.contracts.design import Adr
from devloop.contracts.design_views import Action, AdrStatus, AdrView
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
    if action.status in ("approved", "executed"):
        raise Refused(f"{key} was approved by {action.decided_by}.", remedy="Close its pull request on the forge.")
    return events.ActionDecided(type="action.denied", action_id=key, by=by)


def accept(project: Project, key: str, by: str) -> events.AdrAccepted:
    """For a team that reviews its ADRs without a forge."""
    if (adr := adr_of(project.still_open(), key)).superseded:
        raise Refused(f"{key} is superseded.", remedy=f"Accept {adr.superseded_by or 'a current one'}.")
    return events.AdrAccepted(adr_id=key, by=by)


def follow_adrs(work: Work, adrs: Iterable[Adr]) -> None:
    for adr in adrs:
        key = action_id(adr)
        if (action := work.actions.get(key)) is None:
            branch, path = f"feature/adr-{adr.slug}", f"docs/adr/{adr.slug}.md"
            work.actions[key] = Action(id=key, adr_id=adr.id, title=adr.title, branch=branch, path=path)
        elif adr.superseded and action.status in ("pending", "failed"):
            work.actions[key] = action.model_copy(update={"status": "withdrawn"})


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
