"""From a design and a later PRD to the next design. No bus is needed here."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Any, Protocol

from devloop.agents.together import together
from devloop.contracts import events
from devloop.contracts.prd import Story
from devloop.contracts.runs import TodoStatus
from devloop.project import graph
from devloop.project.design_requests import check_edit
from devloop_architect import cutting, edits, existing, mapping, records, retiring, studies
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Engine
from devloop_architect.survey import Survey


class Todos(Protocol):
    async def plan(self, steps: Sequence[str]) -> None: ...

    async def step(self, step: str, status: TodoStatus) -> None: ...


async def design(
    blueprint: Blueprint, engine: Engine, request: events.DesignRequest, todos: Todos, code: existing.Code | None = None
) -> None:
    check_edit(blueprint.before, request)
    await asyncio.to_thread(edits.apply, blueprint, request)
    survey = await asyncio.to_thread(Survey, blueprint.before, blueprint.prd)
    if code:
        await existing.adopt(blueprint, code, request)
        await existing.locate(blueprint, code, survey)
    areas, reviewed = existing.housed(survey, mapping.areas(blueprint, survey)), records.to_review(blueprint, survey)
    wanted_studies = await asyncio.to_thread(studies.decide, blueprint, survey, request)
    due = {"modules": areas, "units": survey.fresh or survey.stale, "review": reviewed, "studies": wanted_studies}
    await todos.plan([step for step, material in due.items() if material])

    async def step(name: str, job: Coroutine[Any, Any, None]) -> None:
        if not due[name]:
            return job.close()
        await todos.step(name, "doing")
        await job
        return await todos.step(name, "done")

    await step("modules", mapping.draft(blueprint, engine, survey, areas))
    if any(graph.faults(graph.graph_of(blueprint.modules))) or not all(blueprint.homes.values()):
        # Such a map goes straight to the validator, which returns it before more is spent on it.
        return
    retiring.retire(blueprint, survey.gone)
    # The units may add to the map's dependencies, and a recorded prompt must not depend on who finishes first.
    modules = dict(blueprint.modules)
    jobs = {
        "units": cutting.draft(blueprint, engine, survey, modules),
        "review": records.draft(blueprint, engine, survey, modules, reviewed),
        "studies": studies.draft(blueprint, engine, survey, modules, wanted_studies),
    }
    await together(step(name, job) for name, job in jobs.items())
    await asyncio.to_thread(_finish, blueprint, survey)


def _finish(blueprint: Blueprint, survey: Survey) -> None:
    for unit in survey.kept:
        blueprint.change_unit(unit.id, unit.contract)
    retiring.wind_up(blueprint)
    mapping.drop_empty(blueprint)
    records.lapse(blueprint, survey)
    holders, since = blueprint.holders(), blueprint.before.prd.rev
    for story in blueprint.prd.active(Story):
        if story.rev > since:
            blueprint.assign(story, holders)
