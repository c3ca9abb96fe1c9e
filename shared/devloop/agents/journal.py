"""A run's drafts. Each reply is recorded, so a run that starts again asks for none twice."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Generic, NamedTuple

from devloop.agents.drafters import AgentDrafter, ApiDrafter, Drafter
from devloop.agents.prompt import Material, Prompt, R, repair
from devloop.agents.reporter import JobReporter
from devloop.contracts.base import EngineName
from devloop.contracts.fields import Hash
from devloop.contracts.runs import Issue
from devloop.models.calls import ModelClient
from devloop.project.jobs import Job
from devloop.runtime.settings import Settings

LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}


class Recorded(NamedTuple, Generic[R]):
    reply: R
    hash: Hash


class Journal:
    def __init__(self, engine: EngineName, drafter: Drafter, reporter: JobReporter[Job]) -> None:
        self.engine, self._drafter, self._reporter = engine, drafter, reporter

    @property
    def at_once(self) -> int:
        """How many replies are written side by side. With one, to share a step out would only cost round trips."""
        return self._drafter.at_once

    async def draft(
        self,
        step: str,
        instructions: str,
        material: Material,
        schema: type[R],
        check: Callable[[R], Iterable[str]] = lambda _: (),
        mends: Callable[[Issue], bool] = lambda _: False,
    ) -> Recorded[R]:
        """A reply in which `check` finds no fault. It is asked for again for the validator's issues that it `mends`."""
        prompt = Prompt(self._drafter.name, step, instructions, material, schema, check)
        recorded = await self._recorded(prompt)
        for number, issues in enumerate(self._reporter.run.rejections, 1):
            if faults := [issue.message for issue in issues if mends(issue)]:
                again = repair({**material, "repair": number}, recorded.reply.model_dump_json(), faults)
                recorded = await self._recorded(replace(prompt, material=again))
        return recorded

    async def read(self, reply_hash: Hash, schema: type[R]) -> R:
        return schema.model_validate_json(await self._reporter.fetch(reply_hash))

    async def _recorded(self, prompt: Prompt[R]) -> Recorded[R]:
        if prompt.hash not in self._reporter.run.drafts:
            await self._drafter.draft(prompt)
        reply_hash = self._reporter.run.drafts[prompt.hash]
        return Recorded(await self.read(reply_hash, prompt.schema), reply_hash)


def open_journal(reporter: JobReporter[Job], client: ModelClient | None, settings: Settings) -> Journal | None:
    """None where the rules engine drafts the run."""
    engine = reporter.project.engine or settings.engine
    if engine == "agent":
        return Journal(engine, AgentDrafter(reporter), reporter)
    return Journal(engine, ApiDrafter(client, reporter, settings), reporter) if client and engine != "rules" else None
