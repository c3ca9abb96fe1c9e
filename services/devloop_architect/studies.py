"""Which studies were asked for, and what a change to the PRD leaves for them to read."""

import asyncio
from collections.abc import Sequence
from typing import get_args

from devloop.agents.together import together
from devloop.contracts import events
from devloop.contracts.studies import Method, Pattern, Study
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Engine, Modules
from devloop_architect.gate.grounding import grounded
from devloop_architect.gate.verdicts import verdict
from devloop_architect.survey import Survey


def decide(blueprint: Blueprint, survey: Survey, request: events.DesignRequest) -> list[Study]:
    """Records each verdict, and gives the studies that are to be done or brought up to date."""
    for method in get_args(Method):
        if study := verdict(method, survey, request):
            blueprint.studies[method] = _caught_up(blueprint, survey, study)
    return [one for one in blueprint.studies.values() if one.verdict == "enabled" and (one.unread or not one.done)]


async def draft(
    blueprint: Blueprint, engine: Engine, survey: Survey, modules: Modules, studies: Sequence[Study]
) -> None:
    for study in await together(engine.study(survey, modules, one) for one in studies):
        study = await asyncio.to_thread(grounded, study, survey)
        patterns = tuple(_rehoused(blueprint, pattern) for pattern in study.patterns)
        blueprint.studies[study.method] = study.model_copy(update={"patterns": patterns})


def _caught_up(blueprint: Blueprint, survey: Survey, study: Study) -> Study:
    """What needs no model: it lets go of retired requirements, follows its modules, and notes what it has not read."""
    if not study.done:
        return study
    if survey.prd.rev > survey.before.prd.rev:
        study = grounded(study, survey)
    unread = tuple(dict.fromkeys([*filter(survey.wanted.get, study.unread), *(one.id for one in survey.news)]))
    patterns = tuple(_rehoused(blueprint, one) for one in study.patterns)
    return study.model_copy(update={"unread": unread, "patterns": patterns})


def _rehoused(blueprint: Blueprint, pattern: Pattern) -> Pattern:
    module = blueprint.renamed.get(pattern.module, pattern.module)
    if module not in blueprint.modules:
        holders = blueprint.holders()
        module = next((holders[key].module for key in pattern.requirement_ids if key in holders), "")
    return pattern.model_copy(update={"module": module})
