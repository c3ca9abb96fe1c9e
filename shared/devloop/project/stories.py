"""A story's way from draft to done, checked against the module map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from devloop.contracts import events
from devloop.contracts.design import DesignChange
from devloop.contracts.design_commands import MoveStory, PlanStory, StoryPlan, StoryStatus
from devloop.contracts.design_views import StoryView
from devloop.contracts.prd import Priority, Requirement, Story
from devloop.project.contract import plain
from devloop.project.design import Design
from devloop.project.errors import Refused, Unsound
from devloop.project.graph import reachable
from devloop.project.prd import Prd
from devloop.project.requests import item_of
from devloop.project.state import Project
from devloop.project.work import Standing, Work

NEXT: dict[StoryStatus, tuple[StoryStatus, ...]] = {
    "draft": ("ready",),
    "ready": ("in_progress", "draft"),
    "in_progress": ("done", "ready", "draft"),
    "done": ("in_progress", "draft"),
}
_USUAL = {
    "en": StoryPlan(
        definition_of_ready=("The team agrees with its acceptance criteria.", "Its modules are in the module map."),
        definition_of_done=("Each acceptance criterion has a passing test.", "Its units have passed."),
    ),
    "zh": StoryPlan(
        definition_of_ready=("团队认可其验收标准。", "其模块都在模块图中。"),
        definition_of_done=("每条验收标准都有通过的测试。", "其单元均已通过。"),
    ),
}


def move(project: Project, story_id: str, command: MoveStory) -> events.StoryMoved:
    story = story_view(project, _live(project, story_id))
    now = project.work.standing(story.id).status
    if command.status not in (now, *NEXT[now]):
        cause = f"{story.id} is {now}, so it cannot become {command.status}."
        raise Refused(cause, remedy=f"Move it to {' or '.join(NEXT[now])}.")
    if command.status == "ready" and story.blockers:
        cause = f"{story.id} is not ready. {' '.join(story.blockers)}"
        raise Refused(cause, remedy="Edit the story, its plan or the module map.")
    return events.StoryMoved(story_id=story.id, status=command.status, by=command.origin)


def plan(project: Project, story_id: str, command: PlanStory) -> events.StoryPlanned:
    story = _live(project, story_id)
    for name in (name for name in command.module_ids or () if name not in project.design.modules):
        cause = f"The module map has no {name}."
        raise Unsound(cause, remedy="Name modules of GET /architecture.", path=(story.id, name))
    emptied = () in (command.definition_of_ready, command.definition_of_done)
    if emptied and project.work.standing(story.id).status != "draft":
        raise Refused(f"{story.id} needs both definitions while it is not a draft.", remedy="Move it to draft first.")
    return events.StoryPlanned(story_id=story.id, plan=StoryPlan(**command.model_dump()), by=command.origin)


def planned(standing: Standing, news: StoryPlan) -> Standing:
    return replace(standing, plan=standing.plan.model_copy(update=news.model_dump(exclude_none=True)))


def modules_of(work: Work, design: Design, story_id: str) -> tuple[str, ...]:
    chosen = work.standing(story_id).plan.module_ids
    return design.assignments.get(story_id, ()) if chosen is None else chosen


def grouped_by_story(prd: Prd, requirements: Sequence[Requirement]) -> list[list[Requirement]]:
    """In the given order. Stories that share a requirement make one group."""
    places = {requirement.id: place for place, requirement in enumerate(requirements)}
    siblings = {
        key: [other for story in prd.stories_of.get(key, ()) for other in story.requirement_ids if other in places]
        for key in places
    }
    groups, grouped = [], set[str]()
    for key in (key for key in places if key not in grouped):
        grouped |= (group := reachable(siblings, [key]))
        groups.append([requirements[place] for place in sorted(places[member] for member in group)])
    return groups


def story_view(project: Project, story: Story) -> StoryView:
    standing, usual = project.work.standing(story.id), _USUAL[project.prd.language]
    own, modules = standing.plan, modules_of(project.work, project.design, story.id)
    ready = (usual if own.definition_of_ready is None else own).definition_of_ready
    done = (usual if own.definition_of_done is None else own).definition_of_done

    def blockers() -> Iterator[str]:
        if not ready:
            yield "It has no definition of ready."
        if not done:
            yield "It has no definition of done."
        if all(project.prd.all(Requirement)[key].kind != "functional" for key in story.requirement_ids):
            yield "It has no functional requirement."
        if not story.criteria:
            yield "It has no acceptance criterion."
        yield from (f"The module map has no {name}." for name in modules if name not in project.design.modules)

    return StoryView(
        **vars(story) | {"status": standing.status if story.status == "active" else "removed"},
        own_id=project.prd.own_id_of(story),
        priority=min(
            (project.prd.all(Requirement)[key].priority for key in story.requirement_ids),
            key=get_args(Priority).index,
            default="unset",
        ),
        module_ids=modules,
        definition_of_ready=ready,
        definition_of_done=done,
        blockers=tuple(blockers()),
        warnings=() if modules else ("It lists no module.",),
    )


def revalidate(work: Work, design: Design, change: DesignChange) -> list[events.StoryDemoted]:
    """Follows renamed modules, and sends back to draft what the new design no longer supports."""
    demoted = []
    for key, standing in work.stories.items():
        if change.renamed_modules and (chosen := standing.plan.module_ids):
            renamed = tuple(dict.fromkeys(change.renamed_modules.get(name, name) for name in chosen))
            standing = work.stories[key] = planned(standing, StoryPlan(module_ids=renamed))
        story, agreed = design.prd.all(Story).get(key), standing.agreed
        if standing.status == "draft" or not (story and agreed) or story.status == "removed":
            continue
        missing = tuple(name for name in modules_of(work, design, key) if name not in design.modules)
        if missing and standing.status == "ready":
            reason = "module_missing"
        elif story.rev > agreed.rev and _promise(story) != _promise(agreed):
            reason = "story_changed"
        else:
            continue
        work.stories[key] = replace(standing, status="draft")
        demoted.append(
            events.StoryDemoted(call_id=change.call_id, story_id=key, reason=reason, missing_modules=missing)
        )
    return demoted


def _promise(story: Story) -> set[str]:
    return {plain(one.text) for one in story.criteria}


def _live(project: Project, story_id: str) -> Story:
    story = item_of(project.still_open().prd, story_id, Story)
    if story.status == "removed":
        raise Refused(f"{story.id} was removed in revision {story.rev}.", remedy="Pick an active story.")
    return story
