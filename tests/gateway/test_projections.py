"""The indexer's answers, in this process, where a test can choose who waits for whom."""

import asyncio
import threading
import weakref
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from devloop.bus.connection import connect
from devloop.contracts.commands import CreateProject
from devloop.contracts.fields import LABEL_CHARACTERS, ProjectKey
from devloop.contracts.memory import Memory
from devloop.contracts.queries import ListProjects, Search
from devloop_gateway.desk import Desk
from devloop_gateway.routes.projects import list_projects
from devloop_indexer import search
from devloop_indexer.mirror import Mirror
from devloop_indexer.projects import ProjectList
from tests.support.devloop import PATIENCE
from tests.support.nats_server import nats_server


@pytest.fixture
async def bus(tmp_path):
    with nats_server(tmp_path) as url:
        async with connect(url) as connected:
            yield connected


def query(project):
    return Search(project=ProjectKey(project.cid, project.pid), text="book", offset=0, limit=5)


async def test_a_list_of_projects_may_be_longer_than_a_message(bus):
    await bus.answer(ListProjects, ProjectList(bus).answer)
    desk, pids = await Desk.open(bus), [f"{number:064}" for number in range(1100)]
    await asyncio.gather(*(desk.create("c", CreateProject(pid=pid, name="𠮷" * LABEL_CHARACTERS)) for pid in pids))

    first = await list_projects.fn(desk, "c", limit=1099)
    rest = await list_projects.fn(desk, "c", limit=1, after=first.next)

    assert ([one.pid for one in first.items], [one.pid for one in rest.items]) == (pids[:-1], pids[-1:])
    assert rest.next is None


async def test_a_search_does_not_wait_for_another_projects_index(server, monkeypatch):
    ready, cold = server.project("Members can book a class."), server.project("Guests can book a room.")
    began, release, build = threading.Event(), threading.Event(), search._Index
    async with connect(server.nats_url) as bus:
        searcher = search.Searcher(bus)
        found = await searcher.answer(query(ready))
        monkeypatch.setattr(search, "_Index", lambda packs: began.set() or (release.wait() and build(packs)))
        building = asyncio.create_task(searcher.answer(query(cold)))
        try:
            await asyncio.to_thread(began.wait, PATIENCE)
            assert await asyncio.wait_for(searcher.answer(query(ready)), PATIENCE) == found
        finally:
            release.set()
        assert (await building).items


async def test_only_the_index_of_the_latest_revision_stays_in_memory(server, monkeypatch):
    project, alive, build = server.project(), weakref.WeakSet(), search._Index
    monkeypatch.setattr(search, "_Index", lambda packs: alive.add(index := build(packs)) or index)
    async with connect(server.nats_url) as bus:
        searcher = search.Searcher(bus)
        for thing in ("class", "towel", "locker"):
            project.say(f"Members can book a {thing}.")
            assert thing in str(await searcher.answer(query(project).model_copy(update={"text": thing})))

        assert len(alive) == 1


@pytest.mark.parametrize("replicas", [1, 2])
async def test_a_slow_sync_does_not_bring_back_what_was_forgotten(bus, tmp_path, monkeypatch, replicas):
    folders, read = SimpleNamespace(memory=lambda cid: tmp_path / "memory"), bus.memory.all
    mirrors = [Mirror(bus, folders) for _ in range(replicas)]
    kept, gone = (Memory(id=word, topic="t", text=word, projects=("p",), time=datetime.now(UTC)) for word in "ab")
    for memory in (kept, gone):
        await bus.memory.record(ProjectKey("c", "p"), memory)
    later = []

    async def overtaken(cid):
        monkeypatch.undo()
        stale = await read(cid)
        await bus.memory.forget(cid, gone.id)
        later.append(asyncio.create_task(mirrors[-1].sync_memory(cid)))
        # It ends first, unless it waits its turn.
        await asyncio.wait(later, timeout=0.3)
        return stale

    monkeypatch.setattr(bus.memory, "all", overtaken)
    await mirrors[0].sync_memory("c")
    await later[0]

    assert {path.stem for path in (tmp_path / "memory").rglob("*.md")} & {"a", "b"} == {"a"}
