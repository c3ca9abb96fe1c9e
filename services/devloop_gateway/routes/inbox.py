"""What waits for a person, and what an answer or an edit would cost."""

from typing import Literal

from litestar import get
from litestar.params import FromPath, FromQuery

from devloop.bus.disputes import disputes_of, with_sides
from devloop.contracts.fields import ProjectKey
from devloop.contracts.inbox import Cost, DecisionCost, InboxItem, LineCost, OptionCost, RequirementVersion
from devloop.contracts.prd import Requirement, Story
from devloop.contracts.queries import Listing
from devloop.project import cost, requests
from devloop.project.assumptions import retired_by
from devloop.project.inbox import waiting
from devloop.project.review import ACCEPT, Choice, open_lines
from devloop.project.versions import versions
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import GivenCompany, GivenDesk, GivenWindow, Loaded, Window
from devloop_gateway.routes.projects import projects_of


@get("/inbox", operation_id="list_company_inbox")
async def list_company_inbox(desk: GivenDesk, cid: GivenCompany, window: GivenWindow) -> Listing[InboxItem]:
    """All that waits for a person in the company, by project."""
    items: list[InboxItem] = []
    skip = window.offset
    async for view in projects_of(desk, cid):
        if skip >= view.waiting:
            skip -= view.waiting
            continue
        end = str(window.offset + window.limit)
        if len(items) == window.limit:
            return Listing(items=items, next=end)
        project = await desk.bus.log.load(ProjectKey(cid, view.pid))
        page = await _page(desk, project, Window(skip, window.limit - len(items)))
        items, skip = items + page.items, 0
        if page.next:
            return Listing(items=items, next=end)
    return Listing(items=items, next=None)


@get("/inbox", operation_id="list_inbox")
async def list_inbox(desk: GivenDesk, project: Loaded, window: GivenWindow) -> Listing[InboxItem]:
    """All that waits for a person: conflicts, questions, blocked units, stopped runs, approvals, unsure statements."""
    return await _page(desk, project, window)


@get("/interventions/{intervention_id:str}/cost", operation_id="get_decision_cost")
async def get_decision_cost(desk: GivenDesk, project: Loaded, intervention_id: FromPath[str]) -> DecisionCost:
    """What each option would reopen, and each line of a review. 409 once it is no longer open."""
    asked = requests.intervention(project, intervention_id)
    requests.check_answer(project, asked.id, None)
    dispute = (await disputes_of(desk.bus.blobs, project, [asked.id])).get(asked.id)
    retiring = {
        option: cost.of_requirement(project, project.prd.all(Requirement)[key], "remove")
        for option, key in retired_by(asked).items()
    }
    costs = (
        (one, cost.of_option(project, dispute, one.id) if dispute else retiring.get(one.id, Cost()))
        for one in asked.options
    )
    lines = open_lines(project.prd, dispute) if dispute else {}
    accepted = {number: cost.of_choices(project, [Choice(line, ACCEPT)]) for number, line in lines.items()}
    return DecisionCost(
        id=asked.id,
        options=tuple(OptionCost(**vars(option), **vars(its)) for option, its in costs),
        lines=tuple(LineCost(number=number, **vars(its)) for number, its in accepted.items()),
    )


@get("/requirements/{item_id:str}/cost", operation_id="get_requirement_cost")
async def get_requirement_cost(
    project: Loaded, item_id: FromPath[str], action: FromQuery[Literal["change", "remove"]] = "change"
) -> Cost:
    """What another text would reopen; with `remove`, what retiring it or putting it out of scope would."""
    return cost.of_requirement(project, requests.item_of(project.prd, item_id, Requirement), action)


@get("/stories/{item_id:str}/cost", operation_id="get_story_cost")
async def get_story_cost(project: Loaded, item_id: FromPath[str]) -> Cost:
    """What other acceptance criteria would reopen. An edit to the rest of a story reopens nothing."""
    return cost.of_story(project, requests.item_of(project.prd, item_id, Story))


@get("/requirements/{item_id:str}/history", operation_id="get_requirement_history")
async def get_requirement_history(
    project: Loaded, window: GivenWindow, item_id: FromPath[str]
) -> Listing[RequirementVersion]:
    """Each version, oldest first."""
    return window.of(versions(project, requests.item_of(project.prd, item_id, Requirement).id))


async def _page(desk: Desk, project: Loaded, window: Window) -> Listing[InboxItem]:
    page = window.of([one.item for one in waiting(project)])
    return Listing(items=await with_sides(desk.bus.blobs, project, page.items), next=page.next)


ROUTES = (list_inbox, get_decision_cost, get_requirement_cost, get_story_cost, get_requirement_history)
