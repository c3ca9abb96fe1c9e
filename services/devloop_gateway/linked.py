"""What the gateway asks the indexer about a project's repository."""

import asyncio
from collections.abc import Sequence
from typing import TypeVar

import nats.errors

from devloop.bus.connection import Bus
from devloop.contracts.base import Model
from devloop.contracts.code_queries import AskCode, CodeAnswer, FilesOfUnit, Located, LocateTopics, Question, UnitFiles
from devloop.contracts.design_views import TraceRow
from devloop.contracts.prd import Requirement
from devloop.contracts.repository import RelevantFile
from devloop.project.errors import Problem
from devloop.project.repository import link_of, topics, unpack
from devloop.project.state import Project

A = TypeVar("A", bound=Model)

CLAIM_SECONDS = 3
READING_SECONDS = 10


async def ask(bus: Bus, project: Project, question: Question, *, checkout: bool = False) -> bytes:
    link_of(project)
    return unpack(await bus.ask(AskCode(project=project.key, question=question, checkout=checkout), CodeAnswer))


async def files_of_unit(bus: Bus, project: Project, unit_id: str, seconds: float) -> Sequence[RelevantFile] | None:
    """None if the indexer is away, or has not answered in that time."""
    if project.link is None:
        return ()
    found = await _if_soon(bus, project, FilesOfUnit(unit_id=unit_id), UnitFiles, seconds)
    return found.files if found else None


async def searched(bus: Bus, project: Project, rows: list[TraceRow]) -> list[TraceRow]:
    """Adds what search finds to what the rows' units changed. They are one batch at most."""
    requirements = (project.prd.all(Requirement)[one.requirement_id] for one in rows if one.kind != "out_of_scope")
    question = LocateTopics(topics=next(topics(project.prd, requirements), ()))
    if (found := await _if_soon(bus, project, question, Located, READING_SECONDS)) is None:
        return rows

    def completed(row: TraceRow) -> TraceRow:
        changed = {one.path for one in row.code}
        more = (one for one in found.files.get(row.requirement_id, ()) if one.path not in changed)
        return row.model_copy(update={"code": (*row.code, *more), "code_searched": True})

    return list(map(completed, rows))


async def _if_soon(bus: Bus, project: Project, question: Question, answer: type[A], seconds: float) -> A | None:
    query = AskCode(project=project.key, question=question, patience=seconds)
    try:
        async with asyncio.timeout(seconds):
            return answer.model_validate_json(unpack(await bus.ask(query, CodeAnswer)))
    except (TimeoutError, Problem, nats.errors.Error):
        return None
