"""Has every indexer replica make its projections again; or, in a data folder where none runs, does so itself."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import nats.errors

from devloop.bus.connection import Bus
from devloop.contracts.rebuilding import ROLL_CALL, Rebuild, Rebuilt
from devloop.project.errors import Unavailable
from devloop_cli.server.data_folder import DRAFT
from devloop_cli.server.installation import Installation
from devloop_indexer.linked.allowed import Allowed
from devloop_indexer.rebuilding import rebuild as rebuild_here

ROLL_CALL_SECONDS = 1
PROJECT_SECONDS = 600

Rebuilder = Callable[[Rebuild], Awaitable[Rebuilt]]


class Outcome(NamedTuple):
    projects: int
    companies: int
    faults: tuple[str, ...]


async def rebuild(bus: Bus, installation: Installation) -> Outcome:
    rebuilders = await _replicas(bus) or [_ourselves(bus, installation)]
    keys = sorted(await bus.log.event_counts())
    companies = sorted({key.cid for key in keys})
    projects, faults = 0, []
    for query in (*(Rebuild(cid=cid) for cid in companies), *(Rebuild(cid=cid, pid=pid) for cid, pid in keys)):
        answers = await asyncio.gather(*(rebuilder(query) for rebuilder in rebuilders))
        faults += sorted({answer.fault for answer in answers if answer.fault})
        projects += all(answer.has_folder for answer in answers)
    return Outcome(projects, len(companies), tuple(faults))


async def _replicas(bus: Bus) -> list[Rebuilder]:
    """Each may have a disk of its own, so all are asked."""

    async def ask(subject: str, query: Rebuild) -> Rebuilt:
        reply = await bus.client.request(subject, query.model_dump_json().encode(), timeout=PROJECT_SECONDS)
        return Rebuilt.model_validate_json(reply.data)

    found: list[Rebuilder] = []
    answers = await bus.client.subscribe(inbox := bus.client.new_inbox())
    await bus.client.publish(ROLL_CALL, reply=inbox)
    with suppress(nats.errors.TimeoutError):
        # An empty answer is the server's, and means that nobody listens.
        while subject := (await answers.next_msg(ROLL_CALL_SECONDS * (1 if found else 10))).data:
            found.append(partial(ask, subject.decode()))
    await answers.unsubscribe()
    return found


def _ourselves(bus: Bus, installation: Installation) -> Rebuilder:
    if (folder := installation.folder) is None:
        raise Unavailable("No indexer answers on the bus.", remedy="Start one: each rebuilds what is on its own disk.")
    # A draft has a second folder, under companies/, only once `devloop up` has served it.
    folder = replace(folder, drafting=folder.is_drafted and not folder.mirrors(DRAFT)[0].exists())
    return partial(rebuild_here, bus, folder, Allowed(installation.settings.code_dir, folder.checkouts()))
