"""What the model is shown at each step."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, islice

from devloop.agents.journal import UNPLACED, D, Journal
from devloop.agents.shares import packed, runs
from devloop.agents.together import together
from devloop.contracts.design import Unit
from devloop.contracts.prd import Requirement
from devloop.contracts.studies import Study
from devloop.project.contract import criteria, plain
from devloop_architect import drafts
from devloop_architect.engine import Area, Batch, Modules
from devloop_architect.model import habits, studies
from devloop_architect.model.amounts import without_borrowed, without_outdated
from devloop_architect.model.modules import Mapper
from devloop_architect.model.replies import DomainReply, PatternsReply
from devloop_architect.model.surroundings import MOST_NAMES, Material, Surroundings, aside, first, pieces, sample, shown
from devloop_architect.survey import Survey
from devloop_prompts import prompt

# A run keeps only a few dozen records, so more calls would be paid for and thrown away.
MOST_REVIEWS = 8
FUNCTIONS_REVIEWED = 40
MOST_STUDIED = 300
FEWEST_CUT = 4


class ModelEngine:
    """It serves one run."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._surroundings: Surroundings | None = None
        self._gathering = asyncio.Lock()

    async def modules(self, survey: Survey, known: Modules, areas: Sequence[Area]) -> drafts.ModulesDraft:
        return await Mapper(self._journal, _system("modules"), self._around(survey), known).draft(areas)

    async def units(self, survey: Survey, modules: Modules, batch: Batch) -> drafts.UnitsDraft:
        size = self._journal.share(len(survey.fresh), FEWEST_CUT)
        shares = packed(runs(batch.requirements, lambda one: one.feature_id), size)
        found = await together(self._cut(survey, modules, Batch(batch.module, own)) for own in shares)
        units = list(chain.from_iterable(found))
        for repair, ids in enumerate(self._journal.left_out(UNPLACED), 1):
            if unplaced := [one for one in batch.requirements if one.id in ids]:
                units += await self._cut(survey, modules, Batch(batch.module, unplaced), f"left out ({repair})")
        return drafts.UnitsDraft(units=units)

    async def revise(self, survey: Survey, modules: Modules, unit: Unit) -> drafts.UnitDraft:
        around, contract, requirements = self._around(survey), unit.contract, survey.requirements(unit.requirement_ids)
        was = [*(one.text for one in contract.requirements), *contract.acceptance_criteria]
        now = _asked(survey, requirements)
        old = {"requirement_ids": unit.requirement_ids, "title": unit.title, "module": unit.module}

        def material() -> Material:
            return around.about(
                constraints=around.constraints(requirements),
                map=around.map(modules, [], unit.module)[:1],
                unit=old | contract.model_dump(include={"goal", "interfaces", "data", "checks"}),
                notes=contract.notes,
                by_a_person=unit.edited,
                module=unit.module,
                requirements=around.with_criteria(requirements),
                no_longer=_only_in(was, now),
                now=_only_in(now, was),
            )

        draft = await self._draft("revise", material, drafts.UnitDraft)
        return without_outdated(habits.mended_unit(draft, unit.requirement_ids, (), modules), unit, was, now)

    async def review(self, survey: Survey, modules: Modules, requirements: Sequence[Requirement]) -> drafts.ReviewDraft:
        around = self._around(survey)
        standing = [one for one in reversed(list(survey.before.adrs.values())) if not one.superseded]

        def material(piece: Sequence[Requirement]) -> Material:
            decided = (one for one in standing if survey.touched.isdisjoint(one.requirement_ids))
            outdated = (one for one in standing if not survey.touched.isdisjoint(one.requirement_ids))
            return around.about(
                constraints=around.constraints(piece),
                map=around.map(modules, piece),
                decided=first((aside(one.decision) for one in decided), MOST_NAMES),
                outdated=first((aside(one.decision) for one in outdated), MOST_NAMES),
                requirements=list(map(shown, piece)),
            )

        async def review(piece: Sequence[Requirement]) -> drafts.ReviewDraft:
            draft = await self._draft("review", partial(material, piece), drafts.ReviewDraft)
            return habits.mended_review(draft, [one.id for one in piece], modules)

        shaping = [one for kind in ("constraint", "non_functional") for one in requirements if one.kind == kind]
        functions = sample([one for one in requirements if one.kind == "functional"], FUNCTIONS_REVIEWED)
        found = await together(map(review, islice(pieces([*shaping, *functions], shown), MOST_REVIEWS)))
        return drafts.ReviewDraft(
            adrs=[adr for one in found for adr in one.adrs],
            insights=[insight for one in found for insight in one.insights],
        )

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        around = self._around(survey)
        unread = survey.requirements(study.unread or survey.wanted)
        # What the study cites must be read again, however large the change.
        cited = {key for found in (study.concepts, study.patterns) for one in found for key in one.requirement_ids}
        chosen = cited | {one.id for one in sample(unread, MOST_STUDIED)}
        for piece in pieces((one for one in unread if one.id in chosen), shown):
            if study.method == "ddd":
                material = partial(studies.domain_material, around, study, piece)
                study = studies.with_concepts(study, piece, await self._draft("domain", material, DomainReply))
            else:
                material = partial(studies.patterns_material, around, modules, study, piece)
                reply = await self._draft("patterns", material, PatternsReply)
                study = studies.with_patterns(around, modules, study, piece, reply)
        return study.model_copy(update={"done": True, "unread": ()})

    async def _cut(self, survey: Survey, modules: Modules, batch: Batch, part: str = "") -> list[drafts.UnitDraft]:
        around, ids = self._around(survey), [one.id for one in batch.requirements]
        neighbours: list[Requirement] = []

        def material() -> Material:
            neighbours.extend(around.neighbours(batch.requirements))
            return around.about(
                part=part,
                constraints=around.constraints(batch.requirements),
                map=around.map(modules, neighbours, batch.module),
                built=around.built(neighbours),
                neighbours={one.id: aside(one.text) for one in neighbours},
                module=batch.module,
                requirements=around.with_criteria(batch.requirements),
            )

        def mended(unit: drafts.UnitDraft) -> drafts.UnitDraft:
            unit = habits.mended_unit(unit, ids, [one.id for one in neighbours], modules)
            own = _asked(survey, survey.requirements(unit.requirement_ids))
            return without_borrowed(unit, own, (one.text for one in (*batch.requirements, *neighbours)))

        units = list(map(mended, (await self._draft("units", material, drafts.UnitsDraft, ids)).units))
        texts = {one.id: one.text for one in batch.requirements}
        parted = [habits.unlumped(one, texts) for one in units]
        loose = {key for one in units for key in one.requirement_ids}
        loose -= {key for one in parted for key in one.requirement_ids}
        # Given several again, the same model would lump them again, or write without end.
        alone = (Batch(batch.module, [one]) for one in batch.requirements if one.id in loose)
        more = await together(self._cut(survey, modules, one, part) for one in alone)
        return [*parted, *chain.from_iterable(more)]

    async def _draft(self, step: str, material: Callable[[], Material], schema: type[D], owns: Sequence[str] = ()) -> D:
        # The first search indexes the whole PRD, which must neither block the loop nor be done by every batch.
        async with self._gathering:
            gathered = await asyncio.to_thread(material)
        return await self._journal.draft(step, _system(step), gathered, schema, owns)

    def _around(self, survey: Survey) -> Surroundings:
        self._surroundings = self._surroundings or Surroundings(survey)
        return self._surroundings


def _system(step: str) -> str:
    return f"{prompt('architect')}\n\n{prompt(step)}"


def _asked(survey: Survey, requirements: Sequence[Requirement]) -> list[str]:
    return [*(one.text for one in requirements), *criteria(requirements, survey.prd.stories_of)]


def _only_in(these: Iterable[str], those: Iterable[str]) -> list[str]:
    known = set(map(plain, those))
    return [line for line in dict.fromkeys(these) if plain(line) not in known]
