from functools import partial
from typing import Literal

from litestar import get, patch, post
from litestar.params import FromPath, FromQuery, JSONBody

from devloop.contracts.commands import EditStory
from devloop.contracts.design_commands import MoveStory, PlanStory, StoryStatus
from devloop.contracts.design_views import StoryView
from devloop.contracts.prd import Story
from devloop.contracts.queries import Listing
from devloop.project import stories
from devloop.project.requests import item_of
from devloop.project.state import Project
from devloop_gateway.routes.common import (
    WAITED,
    GivenDesk,
    GivenKey,
    GivenWindow,
    Loaded,
    Started,
    started,
)


@get("/stories", operation_id="list_stories")
async def list_stories(
    project: Loaded,
    window: GivenWindow,
    status: FromQuery[Literal[StoryStatus, "removed"] | None] = None,
    requirement_id: FromQuery[str | None] = None,
) -> Listing[StoryView]:
    """By default, all but the removed ones."""
    told = [one for one in project.prd.all(Story).values() if (one.status == "removed") == (status == "removed")]
    told = [one for one in told if requirement_id in (None, *one.requirement_ids)]
    page = window.of([one for one in told if status in (None, "removed", project.work.standing(one.id).status)])
    return Listing(items=[stories.story_view(project, one) for one in page.items], next=page.next)


@get("/stories/{item_id:str}", operation_id="get_story")
async def get_story(project: Loaded, item_id: FromPath[str]) -> StoryView:
    return _view(project, item_id)


@patch("/stories/{item_id:str}", operation_id="edit_story", status_code=202, responses=WAITED)
async def edit_story(
    desk: GivenDesk, key: GivenKey, item_id: FromPath[str], data: JSONBody[EditStory], wait: FromQuery[bool] = False
) -> Started:
    """Changes a story. `criteria` replaces all of its acceptance criteria."""
    await desk.edit(key, Story, item_id, "change", data)
    return await started(desk, key, data, wait)


@patch("/stories/{item_id:str}/plan", operation_id="plan_story")
async def plan_story(desk: GivenDesk, key: GivenKey, item_id: FromPath[str], data: JSONBody[PlanStory]) -> StoryView:
    """Assigns a story to modules, or sets its definitions of ready and of done. The PRD does not change."""
    return _view(await desk.do(key, partial(stories.plan, story_id=item_id, command=data)), item_id)


@post("/stories/{item_id:str}/transition", operation_id="move_story", status_code=200)
async def move_story(desk: GivenDesk, key: GivenKey, item_id: FromPath[str], data: JSONBody[MoveStory]) -> StoryView:
    """Moves a story a step along draft, ready, in_progress and done, or back. 409 names what blocks it."""
    return _view(await desk.do(key, partial(stories.move, story_id=item_id, command=data)), item_id)


def _view(project: Project, story_id: str) -> StoryView:
    return stories.story_view(project, item_of(project.prd, story_id, Story))
