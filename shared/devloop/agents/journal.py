"""A run's model calls. Each is recorded, so a resumed or repaired run pays for none twice."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from pydantic import BaseModel

from devloop.agents.drafters import AgentDrafter, ApiDrafter, Drafter
from devloop.agents.prompt import Prompt
from devloop.agents.reporter import JobReporter
from devloop.contracts.base import EngineName
from devloop.contracts.runs import Issue
from devloop.models.calls import ModelClient
from devloop.project.jobs import Job
from devloop.runtime.settings import Settings

D = TypeVar("D", bound=BaseModel)
LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}
OMISSIONS = UNACCOUNTED, UNTOLD, UNPLACED = (
    "statement_accounted_for",
    "requirement_reaches_story",
    "requirement_reaches_unit",
)
FIRST_STEPS = ("plan", "modules")
"""The other steps of a run build on these."""


class Journal:
    def __init__(self, drafter: Drafter, reporter: JobReporter[Job]) -> None:
        self._drafter, self._reporter = drafter, reporter

    def share(self, total: int, least: int) -> int:
        """How many of a step's things a call should take. More calls than can run at once would only cost more."""
        return max(least, math.ceil(total / self._drafter.at_once))

    def left_out(self, rule: str) -> list[list[str]]:
        """For each rejection, the statements or requirements that it found missing.

        Shown its own draft, a model tends to copy it. So it is asked for only what it left out.
        """
        rejections = self._reporter.run.rejections
        return [[one.about or "" for one in issues if one.rule == rule] for issues in rejections]

    async def draft(
        self,
        step: str,
        system: str,
        material: Mapping[str, object],
        schema: type[D],
        owns: Collection[str] = (),
        concerns: Callable[[D, Issue], bool] = lambda _draft, _issue: True,
    ) -> D:
        """The step's draft, mended once for each rejection that concerns it.

        `owns` says which requirements or view this call drafts, where a step takes several calls.
        `concerns` tells the same of an issue that is about no one thing, such as a cycle.
        """
        first = draft = await self._recorded(step, system, material, schema)
        for number, issues in enumerate(self._reporter.run.rejections, 1):
            if step not in FIRST_STEPS and any(issue.step in FIRST_STEPS for issue in issues):
                # What follows a mended plan or map is new, so the old faults say nothing about it.
                draft = first
                continue
            own = (one for one in issues if one.step == step and one.rule not in OMISSIONS)
            own = (one for one in own if (concerns(draft, one) if one.about is None else one.about in owns))
            if faults := [one.message for one in own]:
                repair = {**material, "repair": number, "rejected": draft.model_dump(), "faults": faults}
                draft = await self._recorded(step, system, repair, schema)
        return draft

    async def _recorded(self, step: str, system: str, material: Mapping[str, object], schema: type[D]) -> D:
        prompt = Prompt(self._drafter.name, step, system, material, schema, lambda _: ())
        if prompt.hash not in self._reporter.run.drafts:
            await self._drafter.draft(prompt)
        return schema.model_validate_json(await self._reporter.fetch(self._reporter.run.drafts[prompt.hash]))


def open_journal(
    reporter: JobReporter[Job], client: ModelClient | None, settings: Settings
) -> tuple[EngineName, Journal | None]:
    """The engine that drafts the run, and its journal if it is a model."""
    engine = reporter.project.engine or settings.engine
    if engine == "agent":
        return engine, Journal(AgentDrafter(reporter), reporter)
    return engine, Journal(ApiDrafter(client, reporter, settings), reporter) if client and engine != "rules" else None
