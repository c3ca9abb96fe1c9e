"""The Architect's steps, drafted by a model. The foundation comes first, and units are cut against it."""

import asyncio
import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from devloop.agents.journal import Journal
from devloop.agents.replies import unknown
from devloop.agents.shares import packed
from devloop.agents.together import together
from devloop.contracts.prd import Feature, Requirement
from devloop.contracts.runs import Issue
from devloop.contracts.studies import Study
from devloop.project import graph
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Area, Modules, Todos
from devloop_architect.model import foundation, replies, showing, studies, units
from devloop_architect.model.scope import Scope
from devloop_architect.model.units import Share
from devloop_architect.survey import Survey
from devloop_prompts import instructions

LARGEST_PATCH = 30
"""In requirements to place. Past it, the foundation and the units are drafted apart."""

MOST_PLACED, FEWEST_PLACED = 80, 4


class ModelEngine:
    def __init__(self, journal: Journal) -> None:
        self.name, self._journal = journal.engine, journal

    async def draft(self, blueprint: Blueprint, survey: Survey, areas: Sequence[Area], todos: Todos) -> None:
        scope = await asyncio.to_thread(Scope, blueprint, survey)
        await todos.step("modules", "doing")
        if scope.whole or len(scope.to_place) > LARGEST_PATCH:
            homes = await self._foundation(blueprint, scope, areas)
            for step in ("modules", "review"):
                await todos.step(step, "done")
            await todos.step("units", "doing")
            await self._units(blueprint, scope, homes)
        elif scope.needs_draft:
            await self._patch(blueprint, scope)
        _follow_requirements(blueprint, scope)
        for step in ("modules", "review", "units"):
            await todos.step(step, "done")

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        return await studies.draft(self._journal, survey, modules, study)

    async def _foundation(self, blueprint: Blueprint, scope: Scope, areas: Sequence[Area]) -> dict[str, str]:
        """Gives the module of each feature."""
        known = {} if scope.survey.is_redraft else {area.feature.id: area.home for area in areas if area.home}

        def apply(drawn: Blueprint, reply: replies.Architecture | replies.Amendment) -> list[str]:
            amendment = foundation.as_amendment(reply) if isinstance(reply, replies.Architecture) else reply
            faults = foundation.apply(drawn, scope.survey, amendment)
            named = [key for module in reply.modules for key in module.features]
            faults += unknown("`features`", named, drawn.prd.all(Feature), "the id of a feature")
            needed = dict.fromkeys(requirement.feature_id for requirement in scope.to_place)
            if homeless := [key for key in needed if key not in known and key not in named]:
                faults.append(f"No module has {', '.join(homeless)} among its `features`.")
            if scope.whole and not (drawn.conventions and drawn.modules):
                faults.append("Give `modules` and `conventions`.")
            return faults

        schema: type[replies.Architecture | replies.Amendment] = (
            replies.Architecture if scope.whole else replies.Amendment
        )
        asked = instructions("architect", "architecture", "entities", *["amendment"] * (not scope.whole))
        material = await asyncio.to_thread(showing.for_architecture, blueprint, scope)
        reply, _ = await self._journal.draft(
            "architecture",
            asked,
            material,
            schema,
            check=lambda reply: apply(blueprint.copy(), reply),
            mends=lambda issue: issue.step == "modules",
        )
        apply(blueprint, reply)
        homes = known | {key: module.name for module in reversed(reply.modules) for key in module.features}
        _rehouse(blueprint, homes)
        return homes

    async def _units(self, blueprint: Blueprint, scope: Scope, homes: dict[str, str]) -> None:
        async def cut(share: Share) -> replies.Units:
            def check(reply: replies.Units) -> Iterator[str]:
                return units.faults(blueprint.copy(), scope, share, reply)

            material = await asyncio.to_thread(showing.for_units, blueprint, scope, share)
            asked = instructions("architect", "units", "unit", *["revising"] * bool(share.to_revise))
            mends = partial(_is_about, set(share.ids))
            return (await self._journal.draft("units", asked, material, replies.Units, check, mends)).reply

        written = await together(map(cut, self._shares(blueprint, scope, homes)))
        await asyncio.to_thread(units.apply, blueprint, scope, written)

    def _shares(self, blueprint: Blueprint, scope: Scope, homes: dict[str, str]) -> Iterator[Share]:
        """In the order of the modules, so that no two shares can wait for each other."""
        by_module: dict[str, list[list[Requirement]]] = {
            name: [] for name in graph.untangled(graph.graph_of(blueprint.modules))
        }
        for story in scope.stories:
            by_module[homes[story[0].feature_id]].append(story)
        size = MOST_PLACED
        if (at_once := self._journal.at_once) > 1:
            size = min(max(math.ceil(len(scope.stories) / at_once), FEWEST_PLACED), MOST_PLACED)
        # A module is parted only if it is too large for one reply, since its units must agree on routes.
        pieces = (piece for own in by_module.values() for piece in packed(zip(own), MOST_PLACED))
        shares = list(packed(pieces, size))
        has_code = blueprint.units or any(module.seeded for module in blueprint.modules.values())
        earlier: list[Requirement] = []
        for place, stories in enumerate(shares or [[]] * bool(scope.to_revise)):
            is_first = place == 0
            sets_up = is_first and scope.whole and not has_code
            yield Share(stories, scope.to_revise if is_first else (), sets_up, tuple(earlier))
            earlier += (requirement for story in stories for requirement in story)

    async def _patch(self, blueprint: Blueprint, scope: Scope) -> None:
        share = Share(scope.stories, scope.to_revise, is_patch=True)

        def check(reply: replies.Patch) -> Iterator[str]:
            trial = blueprint.copy()
            if faults := foundation.apply(trial, scope.survey, reply) or list(units.faults(trial, scope, share, reply)):
                yield from faults
                return
            for name, line, amounts in (*scope.leftovers(trial), *scope.removed_fields(trial)):
                if name not in reply.still_true:
                    yield f"{name} still says {', '.join(amounts)}: “{line}”. Change that, or list it in `still_true`."

        material = await asyncio.to_thread(showing.for_units, blueprint, scope, share)
        applying = {
            "patch": True,
            "amounts": scope.only_amounts_change,
            "removals": "units_that_go" in material,
            "others": "other_units" in material,
            "amendment": not scope.only_amounts_change,
            "entities": not scope.only_amounts_change,
            "revising": scope.to_revise,
            "unit": scope.to_place,
        }
        parts = [name for name, applies in applying.items() if applies]
        reply, _ = await self._journal.draft(
            "patch", instructions("architect", *parts), material, replies.Patch, check, lambda issue: bool(issue.step)
        )
        foundation.apply(blueprint, scope.survey, reply)
        await asyncio.to_thread(units.apply, blueprint, scope, [reply])


def _is_about(requirements: Collection[str], issue: Issue) -> bool:
    return issue.step == "units" and issue.about in requirements


def _rehouse(blueprint: Blueprint, homes: dict[str, str]) -> None:
    """The units that outlive a redraft move to the modules of their features."""
    requirements, first = blueprint.prd.all(Requirement), next(iter(blueprint.modules))
    moved = [unit for unit in blueprint.units.values() if unit.module not in blueprint.modules]
    for unit in moved:
        own = (homes.get(requirements[key].feature_id) for key in unit.requirement_ids)
        blueprint.change_unit(unit.id, module=next(filter(None, own), first))
    for unit in (blueprint.units[unit.id] for unit in moved):
        for need in unit.depends_on:
            blueprint.link(unit.module, blueprint.units[need].module)


def _follow_requirements(blueprint: Blueprint, scope: Scope) -> None:
    """Records and units cite what has taken a retired requirement's place. A record with no ground left lapses."""
    survey = scope.survey

    def standing(ids: Sequence[str]) -> tuple[str, ...]:
        heirs = (heir for key in ids for heir in (key, *survey.prd.all(Requirement)[key].superseded_by))
        return tuple(dict.fromkeys(heir for heir in heirs if heir in survey.wanted))

    for key, unit in blueprint.units.items() if survey.touched else ():
        if not survey.touched.isdisjoint(unit.obeys):
            blueprint.change_unit(key, obeys=standing(unit.obeys))
    for note in scope.notes:
        if not (ids := standing(note.requirement_ids)):
            continue
        blueprint.reaffirmed.add(note.id)
        if note.id in blueprint.adrs:
            blueprint.adrs[note.id] = blueprint.adrs[note.id].model_copy(update={"requirement_ids": ids})
        elif note.id in blueprint.insights:
            blueprint.insights[note.id] = blueprint.insights[note.id].model_copy(update={"requirement_ids": ids})
