"""ADRs, and the actions that take them to pull requests."""

from functools import partial

from litestar import get, post

from devloop.contracts.commands import Signed
from devloop.contracts.design_views import Action, AdrView
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing
from devloop.project import actions
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import Loaded, Window


@get("/actions", operation_id="list_actions")
async def list_actions(project: Loaded, window: Window) -> Listing[Action]:
    return window.of(list(project.work.actions.values()))


@post("/actions/{action_id:str}/approve", operation_id="approve_action", status_code=200)
async def approve_action(desk: Desk, key: ProjectKey, action_id: str, data: Signed | None = None) -> Action:
    """Has the ADR's pull request opened. It is safe to repeat, and tries a failed action again."""
    rule = partial(actions.approve, key=action_id, by=(data or Signed()).origin)
    return actions.action_of(await desk.do(key, rule), action_id)


@post("/actions/{action_id:str}/deny", operation_id="deny_action", status_code=200)
async def deny_action(desk: Desk, key: ProjectKey, action_id: str, data: Signed | None = None) -> Action:
    """Opens no pull request, and so rejects the ADR."""
    rule = partial(actions.deny, key=action_id, by=(data or Signed()).origin)
    return actions.action_of(await desk.do(key, rule), action_id)


@post("/adrs/{adr_id:str}/accept", operation_id="accept_adr", status_code=200)
async def accept_adr(desk: Desk, key: ProjectKey, adr_id: str, data: Signed | None = None) -> AdrView:
    """Accepts an ADR without a pull request."""
    project = await desk.do(key, partial(actions.accept, key=adr_id, by=(data or Signed()).origin))
    return actions.adr_view(project.work, actions.adr_of(project, adr_id))


ROUTES = (list_actions, approve_action, deny_action, accept_adr)
