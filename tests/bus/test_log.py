import asyncio
import os
from contextlib import AsyncExitStack
from functools import partial
from secrets import token_hex

import nats.errors
import pytest

from devloop.bus import deliveries, subjects
from devloop.bus.blobs import digest
from devloop.bus.connection import connect
from devloop.bus.streams import BusDown
from devloop.bus.worker import ATTEMPTS, Task, jobs
from devloop.contracts import events
from devloop.contracts.commands import CreateProject
from devloop.contracts.fields import ProjectKey
from devloop.project import requests
from devloop.project.errors import Refused
from devloop.project.pending import for_pm
from tests.support.nats_server import nats_server

CREATE = partial(requests.create_project, command=CreateProject())


@pytest.fixture
def url(tmp_path):
    with nats_server(tmp_path) as address:
        yield address


@pytest.fixture
def key():
    return ProjectKey("c", f"p-{token_hex(4)}")


def feedback(call_id):
    request = events.RequirementReceived(call_id=call_id, text_hash="", excerpt="", origin="me", iso_ts="2027-01-01")
    return partial(requests.receive, request=request)


async def test_of_many_processes_that_race_one_creates_and_all_append(url, key):
    async with AsyncExitStack() as stack:
        logs = [(await stack.enter_async_context(connect(url))).log for _ in range(6)]
        racing = [log.execute("gateway", key, token_hex(4), CREATE) for log in logs]
        results = await asyncio.gather(*racing, return_exceptions=True)
        await asyncio.gather(*(log.execute("gateway", key, f"c{n}", feedback(f"c{n}")) for n, log in enumerate(logs)))

        assert sum(isinstance(result, Refused) for result in results) == 5
        assert [len((await log.load(key)).runs) for log in logs] == [6] * 6


async def test_a_command_takes_effect_once_even_after_a_restart(url, key):
    for _ in range(2):
        async with connect(url) as bus:
            await bus.log.execute("gateway", key, "create", CREATE)
            project = await bus.log.execute("gateway", key, "one", feedback("one"))

    assert project.event_count == 2


async def test_a_service_cannot_write_anothers_event(url, key):
    async with connect(url) as bus:
        with pytest.raises(PermissionError, match="gateway"):
            await bus.log.execute("pm", key, "create", CREATE)


async def test_a_blob_larger_than_a_message_comes_back_whole(url, key):
    content = os.urandom(3_000_000)
    async with connect(url) as writer, connect(url) as reader:
        await writer.blobs.put_all(key, [content, content, b""])

        assert await reader.blobs.join(key, [digest(content), digest(b"")]) == content


async def test_work_that_keeps_failing_is_given_up_visibly(url, key):
    attempts, given_up = [], asyncio.Event()

    async def fail(project):
        attempts.append(project.key)
        raise RuntimeError("A bug.")

    async def give_up(project, cause):
        given_up.set()

    async with connect(url) as bus:
        await bus.work("pm", jobs(bus, "pm", Task(for_pm, fail, give_up), slots=2), ack_wait=5)
        await bus.start()
        await bus.log.execute("gateway", key, "create", CREATE)
        await bus.log.execute("gateway", key, "one", feedback("one"))
        await asyncio.wait_for(given_up.wait(), 60)
        await bus.stop()

    assert attempts == [key] * ATTEMPTS


async def test_attempts_that_an_outage_ends_do_not_count_against_a_job(url, key, monkeypatch):
    monkeypatch.setattr(deliveries, "OUTAGE_DELAY", 0.01)
    outages, endings = [BusDown("Gone.")] * 2 * ATTEMPTS, asyncio.Queue()

    async def do(project):
        if outages:
            raise outages.pop()
        await endings.put("done")

    async def give_up(project, cause):
        await endings.put(cause)

    async with connect(url) as bus:
        await bus.work("pm", jobs(bus, "pm", Task(for_pm, do, give_up), slots=2), ack_wait=5)
        await bus.start()
        await bus.log.execute("gateway", key, "create", CREATE)
        await bus.log.execute("gateway", key, "one", feedback("one"))
        ending = await asyncio.wait_for(endings.get(), 60)
        await bus.stop()

    assert ending == "done"


@pytest.mark.parametrize("failure", [nats.errors.TimeoutError(), RuntimeError("The transport is closed.")], ids=repr)
async def test_an_append_whose_answer_is_lost_is_stored_once(url, key, monkeypatch, failure):
    async with connect(url) as bus:
        request, stored = bus.client.request, set()

        async def lossy(subject, *arguments, **named):
            answer = await request(subject, *arguments, **named)
            if not subject.startswith("$JS.") and subject not in stored:
                stored.add(subject)
                raise failure
            return answer

        monkeypatch.setattr(bus.client, "request", lossy)
        await bus.attempts.append(mark := f"{subjects.ATTEMPTS}.pm.1", b"", None)
        await bus.log.execute("gateway", key, "create", CREATE)

        assert len(stored) == 2
        assert await bus.attempts.counts(mark) == {mark: 1}
        assert await bus.log.event_counts() == {key: 1}


async def test_a_job_that_outlasts_its_lease_is_done_once(url, key):
    started, finished = [], asyncio.Event()

    async def slow(project):
        started.append(project.key)
        await asyncio.sleep(3)
        finished.set()

    async with connect(url) as bus:
        await bus.work("pm", jobs(bus, "pm", Task(for_pm, slow), slots=3), ack_wait=1)
        await bus.start()
        await bus.log.execute("gateway", key, "create", CREATE)
        await bus.log.execute("gateway", key, "one", feedback("one"))
        await asyncio.wait_for(finished.wait(), 60)
        await bus.stop()

    assert started == [key]
