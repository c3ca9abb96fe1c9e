"""A design from the PRD's own structure."""

from collections.abc import Sequence

from devloop.contracts.design import Unit
from devloop.contracts.prd import Requirement
from devloop.contracts.studies import Study
from devloop_architect import drafts
from devloop_architect.engine import Area, Batch, Modules
from devloop_architect.survey import Survey


class RulesEngine:
    async def modules(self, survey: Survey, known: Modules, areas: Sequence[Area]) -> drafts.ModulesDraft:
        return drafts.ModulesDraft(
            modules=[
                drafts.ModuleDraft(
                    name=area.home or area.feature.name,
                    responsibility=area.feature.summary or area.feature.name,
                    stack="",
                    depends_on=[],
                    features=[area.feature.id],
                )
                for area in areas
            ]
        )

    async def units(self, survey: Survey, modules: Modules, batch: Batch) -> drafts.UnitsDraft:
        return drafts.UnitsDraft(units=[_unit(survey, batch.module, [one]) for one in batch.requirements])

    async def revise(self, survey: Survey, modules: Modules, unit: Unit) -> drafts.UnitDraft:
        return _unit(survey, unit.module, survey.requirements(unit.requirement_ids))

    async def review(self, survey: Survey, modules: Modules, requirements: Sequence[Requirement]) -> drafts.ReviewDraft:
        adrs = [
            drafts.AdrDraft(
                title=one.text,
                slug=one.text,
                context=one.source.quote,
                decision=one.text,
                consequences="",
                alternatives=[],
                requirement_ids=[one.id],
            )
            for one in requirements
            if one.kind == "constraint"
        ]
        return drafts.ReviewDraft(adrs=adrs, insights=[])

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        return study


def _unit(survey: Survey, module: str, requirements: Sequence[Requirement]) -> drafts.UnitDraft:
    stories = survey.prd.stories_of.get(requirements[0].id)
    return drafts.UnitDraft(
        requirement_ids=[one.id for one in requirements],
        title=stories[0].title if stories else requirements[0].text,
        module=module,
        goal="",
        interfaces=[],
        data=[],
        checks=[],
        needs=[],
    )
