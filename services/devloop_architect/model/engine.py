"""What the model is shown at each step."""

from collections.abc import Iterable, Mapping, Sequence

from devloop.agents.journal import D, Journal
from devloop.contracts.design import Unit
from devloop.contracts.prd import Requirement
from devloop.contracts.studies import Study
from devloop_architect import drafts
from devloop_architect.engine import Area, Batch, Modules
from devloop_architect.survey import Survey
from devloop_prompts import prompt


class ModelEngine:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    async def modules(self, survey: Survey, known: Modules, areas: Sequence[Area]) -> drafts.ModulesDraft:
        features = [{"id": one.feature.id, "name": one.feature.name, "module": one.home} for one in areas]
        return await self._draft("modules", {"features": features}, drafts.ModulesDraft)

    async def units(self, survey: Survey, modules: Modules, batch: Batch) -> drafts.UnitsDraft:
        material = {"module": batch.module, "requirements": _shown(batch.requirements)}
        return await self._draft("units", material, drafts.UnitsDraft, [one.id for one in batch.requirements])

    async def revise(self, survey: Survey, modules: Modules, unit: Unit) -> drafts.UnitDraft:
        material = {"module": unit.module, "requirements": _shown(survey.requirements(unit.requirement_ids))}
        return await self._draft("revise", material, drafts.UnitDraft)

    async def review(self, survey: Survey, modules: Modules, requirements: Sequence[Requirement]) -> drafts.ReviewDraft:
        return await self._draft("review", {"requirements": _shown(requirements)}, drafts.ReviewDraft)

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        return study

    async def _draft(self, step: str, material: Mapping[str, object], schema: type[D], owns: Sequence[str] = ()) -> D:
        return await self._journal.draft(step, prompt("architect"), material, schema, owns)


def _shown(requirements: Iterable[Requirement]) -> list[dict[str, str]]:
    return [{"id": one.id, "kind": one.kind, "text": one.text} for one in requirements]
