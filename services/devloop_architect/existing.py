"""The code that exists: the modules that a design starts from, and which of them each new requirement belongs to."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from typing import Protocol, TypeVar

import nats.errors

from devloop.bus.blobs import digest
from devloop.contracts import events
from devloop.contracts.base import Model
from devloop.contracts.code_queries import AskCode, CodeAnswer, FindModules, FoundModules, Located, LocateTopics
from devloop.project.errors import Problem
from devloop.project.repository import Busy, topics, unpack
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Area
from devloop_architect.reporter import Reporter
from devloop_architect.survey import Survey

A = TypeVar("A", bound=Model)

READING_SECONDS = 600
# Services start in any order.
STARTING_SECONDS = 3


class CodeAway(Exception):
    pass


class Code(Protocol):
    async def ask(self, question: FindModules | LocateTopics, answer: type[A]) -> A: ...


class RecordedCode:
    """The code may change while a run is down, and the run's prompts must not."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter

    async def ask(self, question: FindModules | LocateTopics, answer: type[A]) -> A:
        reporter = self._reporter
        asked = digest(f"{reporter.run.link}\n{question.model_dump_json()}".encode())
        if asked not in reporter.run.drafts:
            body = await self._asked(question)
            event = events.CodeConsulted(call_id=reporter.call_id, question_hash=asked, answer_hash=digest(body))
            await reporter.report(f"code/{asked}", event, [body])
        return answer.model_validate_json(await reporter.fetch(reporter.run.drafts[asked]))

    async def _asked(self, question: FindModules | LocateTopics) -> bytes:
        query, began = AskCode(project=self._reporter.project.key, question=question), time.monotonic()
        while True:
            try:
                return unpack(await self._reporter.bus.ask(query, CodeAnswer))
            except (Problem, nats.errors.Error) as error:
                patience = READING_SECONDS if isinstance(error, Busy) else STARTING_SECONDS
                if type(error) not in (Busy, nats.errors.NoRespondersError) or time.monotonic() - began > patience:
                    cause = error if isinstance(error, Problem) else "The indexer does not answer. Start it."
                    raise CodeAway(
                        f"The linked code could not be read. {cause} Then ask for the design again."
                    ) from None
            await asyncio.sleep(0.5)


async def adopt(blueprint: Blueprint, code: Code, request: events.DesignRequest) -> None:
    """An empty map takes the repository's modules. One that was drawn without it gets paths where names match."""
    if blueprint.before.rev and not isinstance(request, events.RepositoryLinked):
        return
    known = {name: one.paths for name, one in blueprint.modules.items()}
    found = await code.ask(FindModules(known=known), FoundModules)
    blueprint.modules |= {one.name: one for one in found.modules}
    for name, paths in found.paths.items():
        if "paths" not in (module := blueprint.modules[name]).edited:
            blueprint.modules[name] = module.model_copy(update={"paths": paths})


async def locate(blueprint: Blueprint, code: Code, survey: Survey) -> None:
    modules = {name: one.paths for name, one in blueprint.modules.items() if one.paths}
    functions = [one for one in survey.fresh if one.kind == "functional"]
    for batch in topics(survey.prd, functions) if modules else ():
        survey.in_code |= (await code.ask(LocateTopics(topics=batch, modules=modules), Located)).modules


def housed(survey: Survey, areas: Sequence[Area]) -> list[Area]:
    """A new feature of which the code has half or more belongs to the module that has the most."""

    def home(area: Area) -> str:
        functions = [one.id for one in area.requirements if one.kind == "functional"]
        votes = Counter(survey.in_code[key] for key in functions if key in survey.in_code)
        return next((name for name, _ in votes.most_common(1) if 2 * votes.total() >= len(functions)), "")

    return [area if area.home else area._replace(home=home(area)) for area in areas]
