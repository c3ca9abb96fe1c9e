"""The engine that needs no model. It arranges what the PRD says, and adds no requirement."""

import asyncio
from collections.abc import Sequence

from devloop.contracts.base import EngineName
from devloop.contracts.studies import Study
from devloop_architect import records, retiring
from devloop_architect.blueprint import Blueprint
from devloop_architect.drafts import ReviewDraft
from devloop_architect.engine import Area, Modules, Todos
from devloop_architect.rules import cutting, mapping, modules
from devloop_architect.rules.decisions import decisions
from devloop_architect.rules.insights import insights
from devloop_architect.rules.ordering import Ordering
from devloop_architect.rules.placing import Placing
from devloop_architect.rules.product import Product
from devloop_architect.survey import Survey


class RulesEngine:
    name: EngineName = "rules"

    async def draft(self, blueprint: Blueprint, survey: Survey, areas: Sequence[Area], todos: Todos) -> None:
        known, reviewed = dict(blueprint.modules), records.to_review(blueprint, survey)
        if not (areas or survey.fresh or survey.stale or reviewed):
            return retiring.retire(blueprint, survey.gone)
        await todos.step("modules", "doing")
        ordering = await asyncio.to_thread(lambda: Ordering(Placing(Product(survey), known, areas)))
        placing = ordering.placing

        def map_modules() -> None:
            if areas:
                mapping.apply(blueprint, survey, areas, list(modules.modules(placing, known, areas)))
            retiring.retire(blueprint, survey.gone)

        def review() -> None:
            if reviewed:
                adrs, noticed = decisions(placing, reviewed), insights(placing, reviewed)
                records.apply(blueprint, survey, ReviewDraft(adrs=list(adrs), insights=list(noticed)))

        steps = {"modules": map_modules, "units": lambda: cutting.cut(blueprint, survey, ordering), "review": review}
        for name, step in steps.items():
            await todos.step(name, "doing")
            await asyncio.to_thread(step)
            await todos.step(name, "done")
        return None

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        return study
