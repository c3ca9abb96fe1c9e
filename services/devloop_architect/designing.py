"""From a design and a later PRD to the next design. No bus is needed here."""

import asyncio

from devloop.contracts import events
from devloop.contracts.prd import Story
from devloop.project import graph
from devloop.project.design_requests import check_edit
from devloop_architect import edits, existing, mapping, records, retiring, studies
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Engine, Todos
from devloop_architect.survey import Survey


async def design(
    blueprint: Blueprint, engine: Engine, request: events.DesignRequest, todos: Todos, code: existing.Code | None = None
) -> None:
    check_edit(blueprint.before, request)
    await asyncio.to_thread(edits.apply, blueprint, request)
    survey = await asyncio.to_thread(Survey, blueprint.before, blueprint.prd)
    if code:
        await existing.adopt(blueprint, code, request)
        await existing.locate(blueprint, code, survey)
    areas = existing.housed(survey, mapping.areas(blueprint, survey))
    wanted_studies = await asyncio.to_thread(studies.decide, blueprint, survey, request)
    units = survey.fresh or survey.stale or survey.is_redraft
    due = {"modules": areas, "units": units, "review": records.to_review(blueprint, survey), "studies": wanted_studies}
    await todos.plan([step for step, material in due.items() if material])
    for unit in survey.kept:
        blueprint.change_unit(unit.id, unit.contract)
    await engine.draft(blueprint, survey, areas, todos)
    if any(graph.faults(graph.graph_of(blueprint.modules))) or not all(blueprint.homes.values()):
        # Such a map goes straight to the validator.
        return
    if wanted_studies:
        await todos.step("studies", "doing")
        await studies.draft(blueprint, engine, survey, dict(blueprint.modules), wanted_studies)
        await todos.step("studies", "done")
    await asyncio.to_thread(_finish, blueprint, survey)


def _finish(blueprint: Blueprint, survey: Survey) -> None:
    retiring.wind_up(blueprint)
    mapping.drop_empty(blueprint)
    mapping.rehouse_entities(blueprint)
    records.lapse(blueprint, survey)
    holders, since = blueprint.holders(), blueprint.before.prd.rev
    for story in blueprint.prd.active(Story):
        if story.rev > since or survey.is_redraft:
            blueprint.assign(story, holders)
