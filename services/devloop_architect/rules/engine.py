"""The engine that needs no model. It arranges and quotes what the PRD says, and is silent on the rest."""

import asyncio
from collections.abc import Sequence

from devloop.contracts.base import EngineName
from devloop.contracts.studies import Study
from devloop.text.phrases import words_of
from devloop_architect import retiring
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Area, Modules, Todos
from devloop_architect.rules.modules import describe_modules
from devloop_architect.rules.placing import place
from devloop_architect.rules.review import review
from devloop_architect.rules.units import add_units, revise_units
from devloop_architect.survey import Survey


class RulesEngine:
    name: EngineName = "rules"

    async def draft(self, blueprint: Blueprint, survey: Survey, areas: Sequence[Area], todos: Todos) -> None:
        say = words_of(survey.language, "devloop_architect.rules")
        homes: dict[str, str] = {}

        def map_modules() -> None:
            homes.update(place(say, blueprint, survey, areas))
            retiring.retire(blueprint, survey.gone)

        def draft_units() -> None:
            revise_units(say, blueprint, survey)
            add_units(say, blueprint, survey, homes)
            describe_modules(say, blueprint, survey)

        steps = {"modules": map_modules, "units": draft_units, "review": lambda: review(say, blueprint, survey)}
        for name, step in steps.items():
            await todos.step(name, "doing")
            await asyncio.to_thread(step)
            await todos.step(name, "done")

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        return study
