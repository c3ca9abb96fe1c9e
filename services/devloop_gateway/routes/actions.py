"""ADRs, and the actions that take them to pull requests."""

from functools import partial

from litestar import get, post
from litestar.params import FromPath, JSONBody
from litestar.response import Redirect

from devloop.contracts.commands import Signed
from devloop.contracts.design_views import Action, AdrView
from devloop.contracts.forge_queries import LocatePullRequest, Location
from devloop.contracts.queries import Listing
from devloop.project import actions
from devloop.project.errors import NotFound
from devloop_gateway.routes.common import GivenDesk, GivenKey, GivenWindow, Loaded


@get("/actions", operation_id="list_actions")
async def list_actions(project: Loaded, window: GivenWindow) -> Listing[Action]:
    return window.of(list(project.work.actions.values()))


@post("/actions/{action_id:str}/approve", operation_id="approve_action", status_code=200)
async def approve_action(
    desk: GivenDesk, key: GivenKey, action_id: FromPath[str], data: JSONBody[Signed | None] = None
) -> Action:
    """Has the ADR's pull request opened. It is safe to repeat, and tries a failed action again."""
    rule = partial(actions.approve, key=action_id, by=(data or Signed()).origin)
    return actions.action_of(await desk.do(key, rule), action_id)


@post("/actions/{action_id:str}/deny", operation_id="deny_action", status_code=200)
async def deny_action(
    desk: GivenDesk, key: GivenKey, action_id: FromPath[str], data: JSONBody[Signed | None] = None
) -> Action:
    """Opens no pull request, and so rejects the ADR."""
    rule = partial(actions.deny, key=action_id, by=(data or Signed()).origin)
    return actions.action_of(await desk.do(key, rule), action_id)


@get("/actions/{action_id:str}/pull-request", operation_id="open_pull_request", status_code=302)
async def open_pull_request(desk: GivenDesk, project: Loaded, action_id: FromPath[str]) -> Redirect:
    """Redirects to the pull request. Pages link here, since they may hold no forge's address."""
    query = LocatePullRequest(project=project.key, number=actions.pull_request_of(project, action_id).number)
    if (url := (await desk.bus.ask(query, Location)).url) is None:
        raise NotFound("No repository serves this project any more.", remedy="Ask the operator to set it again.")
    return Redirect(url, status_code=302, headers={"Cache-Control": "no-store"})


@post("/adrs/{adr_id:str}/accept", operation_id="accept_adr", status_code=200)
async def accept_adr(
    desk: GivenDesk, key: GivenKey, adr_id: FromPath[str], data: JSONBody[Signed | None] = None
) -> AdrView:
    """Accepts an ADR without a pull request."""
    project = await desk.do(key, partial(actions.accept, key=adr_id, by=(data or Signed()).origin))
    return actions.adr_view(project.work, actions.adr_of(project, adr_id))


ROUTES = (list_actions, approve_action, deny_action, open_pull_request, accept_adr)
