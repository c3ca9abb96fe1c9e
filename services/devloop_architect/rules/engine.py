"""The engine that needs no model. It arranges what the PRD says, and adds no requirement."""

import asyncio
from collections.abc import Sequence

from devloop.contracts.design import Unit
from devloop.contracts.prd import Requirement
from devloop.contracts.studies import Study
from devloop.text.quantities import without_amounts
from devloop_architect import drafts
from devloop_architect.engine import Area, Batch, Modules
from devloop_architect.rules import modules, units
from devloop_architect.rules.decisions import decisions
from devloop_architect.rules.insights import insights
from devloop_architect.rules.ordering import Ordering
from devloop_architect.rules.placing import Placing
from devloop_architect.rules.product import Product
from devloop_architect.survey import Survey


class RulesEngine:
    """For one run: its first step places every new requirement, and the later ones follow that."""

    def __init__(self) -> None:
        self._ordering: Ordering | None = None

    async def modules(self, survey: Survey, known: Modules, areas: Sequence[Area]) -> drafts.ModulesDraft:
        placing = (await self._plan(survey, known, areas)).placing
        return await asyncio.to_thread(
            lambda: drafts.ModulesDraft(modules=list(modules.modules(placing, known, areas)))
        )

    async def units(self, survey: Survey, modules: Modules, batch: Batch) -> drafts.UnitsDraft:
        ordering = await self._plan(survey, modules)
        return drafts.UnitsDraft(units=await asyncio.to_thread(units.units, ordering, batch.requirements))

    async def revise(self, survey: Survey, modules: Modules, unit: Unit) -> drafts.UnitDraft:
        product = (await self._plan(survey, modules)).placing.product
        notes = map(product.note, survey.requirements(unit.requirement_ids))
        draft = await asyncio.to_thread(lambda: units.unit(product, list(notes), unit.module))
        was, now = unit.contract.requirements, survey.requirements(unit.requirement_ids)
        if [without_amounts(one.text) for one in was] != [without_amounts(one.text) for one in now]:
            return draft
        # The PM sketches a changed requirement again, and a new number must not bring a new screen with it.
        offered = {without_amounts(one.signature) for one in unit.contract.interfaces}
        kept = [one for one in draft.interfaces if without_amounts(one.signature) in offered]
        return draft.model_copy(update={"interfaces": kept})

    async def review(self, survey: Survey, modules: Modules, requirements: Sequence[Requirement]) -> drafts.ReviewDraft:
        placing = (await self._plan(survey, modules)).placing
        adrs, noticed = decisions(placing, requirements), insights(placing, requirements)
        return await asyncio.to_thread(lambda: drafts.ReviewDraft(adrs=list(adrs), insights=list(noticed)))

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        return study

    async def _plan(self, survey: Survey, known: Modules, areas: Sequence[Area] = ()) -> Ordering:
        if self._ordering is None:
            self._ordering = await asyncio.to_thread(lambda: Ordering(Placing(Product(survey), known, areas)))
        return self._ordering
