"""An agent's runs, as a worker's task."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from devloop.agents.drafters import AwaitingDraft
from devloop.agents.reporter import JobReporter
from devloop.bus.worker import Task
from devloop.contracts.runs import Failure
from devloop.models.calls import ModelError
from devloop.project.jobs import Job
from devloop.project.state import Project

R = TypeVar("R", bound=JobReporter[Job])


def runs(
    pending: Callable[[Project], int | None],
    reporter_of: Callable[[Project], R],
    draft: Callable[[R], Awaitable[None]],
    close: Callable[[R], Awaitable[None]],
    codes: Mapping[type[Exception], str],
) -> Task:
    """`codes` names the errors that end a run at once, the most specific first. Any other is tried again."""

    async def do(project: Project) -> None:
        if (reporter := reporter_of(project)).run.phase == "closing":
            return await close(reporter)
        try:
            return await draft(reporter)
        except AwaitingDraft as waiting:
            return await waiting.drafter.request_drafts()
        except ModelError as error:
            failure = Failure(code=error.code, message=str(error))
        except tuple(codes) as error:
            failure = Failure(code=next(codes[kind] for kind in codes if isinstance(error, kind)), message=str(error))
        return await reporter.end(failure)

    async def give_up(project: Project, cause: str) -> None:
        await reporter_of(project).end(Failure(code="internal_error", message=cause))

    return Task(pending, do, give_up)
