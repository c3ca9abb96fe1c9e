"""Which studies were asked for."""

from collections.abc import Sequence

from devloop.contracts import events
from devloop.contracts.studies import Study
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Engine, Modules
from devloop_architect.survey import Survey


def decide(blueprint: Blueprint, survey: Survey, request: events.DesignRequest) -> list[Study]:
    """Records each verdict, and gives the studies that are to be done or brought up to date."""
    asked = request.methods if isinstance(request, events.HandoffAccepted) else {}
    for method, wanted in asked.items():
        blueprint.studies[method] = Study(method=method, verdict="enabled" if wanted else "disabled", because="")
    return [blueprint.studies[method] for method, wanted in asked.items() if wanted]


async def draft(
    blueprint: Blueprint, engine: Engine, survey: Survey, modules: Modules, studies: Sequence[Study]
) -> None:
    for study in studies:
        blueprint.studies[study.method] = await engine.study(survey, modules, study)
