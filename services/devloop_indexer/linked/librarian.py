"""Answers questions about linked repositories, and follows their projects' passes."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast
from weakref import WeakValueDictionary

from cachetools import LRUCache

from devloop.bus.connection import Bus
from devloop.bus.deliveries import Delivery
from devloop.contracts.code_queries import AskCode, CodeAnswer, Fault, ListRepositories, Summarise
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing
from devloop.contracts.repository import RepositoryName
from devloop.project.errors import Problem, Superseded, Unavailable
from devloop.project.repository import link_of, report_traced
from devloop_indexer.linked.allowed import Allowed
from devloop_indexer.linked.job import NEIGHBOURS, Job, job_of
from devloop_indexer.linked.workers import Workers

logger = logging.getLogger(__name__)

_BUSY = Fault(kind="busy", cause="The indexer is still reading the repository.", remedy="Ask again in a moment.")


class Librarian:
    def __init__(self, bus: Bus, allowed: Allowed, workers: Workers) -> None:
        self._bus, self._allowed, self._workers = bus, allowed, workers
        self._turns: WeakValueDictionary[ProjectKey, asyncio.Lock] = WeakValueDictionary()
        self._followed: LRUCache[tuple[ProjectKey, int], int] = LRUCache(1024)
        """For a project's link, how many passes were seen."""

    async def names(self, query: ListRepositories) -> Listing[RepositoryName]:
        found = await asyncio.to_thread(self._allowed.of, query.cid)
        return Listing[RepositoryName](items=[RepositoryName(name=name) for name in found], next=None)

    async def answer(self, query: AskCode) -> CodeAnswer:
        try:
            async with asyncio.timeout(query.patience):
                project = await self._bus.log.load(query.project)
                root = await self._folder(project.key, name := link_of(project).name)
                job = job_of(project, name, root, query.question, checkout=query.checkout)
                return cast("CodeAnswer", await self._in_turn("answer", job))
        except TimeoutError:
            return CodeAnswer(fault=_BUSY)
        except Problem as problem:
            return CodeAnswer(fault=Fault(kind=type(problem).__name__, cause=problem.cause, remedy=problem.remedy))

    async def follow(self, delivery: Delivery) -> None:
        """A pass whose commit is not there yet is tried again with the next."""
        project = await self._bus.log.load(key := delivery.key)
        link, passes = project.link, project.work.passes.copy()
        if link is None or (seen := self._followed.get((key, link.seq), -1)) == len(passes):
            return
        ids = {at: f"traced/{link.seq}/{at}" for at in range(max(0, seen - NEIGHBOURS), len(passes)) if passes[at][1]}
        places = [place for place in ids if ids[place] not in project.command_ids]
        try:
            name, root = link.name, await self._folder(project.key, link.name)
            traced = await self._workers.call("trace", root, passes, places) if places else {}
        except Unavailable as error:
            logger.warning("%s: %s", key, error)
            return
        for place, event in traced.items():
            with suppress(Superseded):
                rule = partial(report_traced, event=event, link_seq=link.seq)
                await self._bus.log.execute("indexer", key, ids[place], rule)
        self._followed[key, link.seq] = len(passes)
        # It only saves the next question some time, and that question will say what is wrong.
        with suppress(Exception):
            await self._in_turn("warm", job_of(project, name, root, Summarise()))

    async def _folder(self, key: ProjectKey, name: str) -> Path:
        """Looked up anew each time, so that the operator's word holds at once."""
        if (root := (await asyncio.to_thread(self._allowed.of, key.cid)).get(name)) is None:
            raise Unavailable(
                f"The repository {name} is gone, or is no longer allowed.",
                remedy="The operator can bring it back (--repo, DEVLOOP_CODE_DIR), or a maintainer can unlink it.",
            )
        return root

    async def _in_turn(self, task: str, job: Job) -> object:
        """A project takes one worker at a time. Work that has begun keeps the turn, even if its asker has left."""
        turn = self._turns.setdefault(job.key, asyncio.Lock())
        await turn.acquire()
        work = asyncio.create_task(self._workers.call(task, job))

        def ended(_: object) -> None:
            turn.release()
            if not work.cancelled():
                work.exception()

        work.add_done_callback(ended)
        return await asyncio.shield(work)
