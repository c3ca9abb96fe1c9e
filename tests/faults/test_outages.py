"""While the bus is down or full, a write is refused. Afterwards everything goes on by itself."""

import asyncio
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import nats
import nats.js.errors
import pytest

from devloop.bus.connection import connect
from devloop.bus.worker import ATTEMPTS
from tests.support.cluster import nats_nodes, nats_pid, replicas
from tests.support.devloop import Server, eventually, running

BEFORE, ACKNOWLEDGED, REFUSED = "Members can book a class.", "Members can rate a trainer.", "Members can hire a towel."


class Installation:
    def __init__(self, bus, fleet, folder):
        self.bus, self.processes = bus, {one.service: one.process for one in fleet}
        self.server = Server(self.processes["gateway"], folder / "data")


@contextmanager
def installation(folder, nodes):
    with (
        nats_nodes(folder, nodes, max_file_store=2**24) as bus,
        replicas(bus, folder, 1, DEVLOOP_ACK_WAIT="1") as fleet,
    ):
        yield Installation(bus, fleet, folder)


@contextmanager
def paused(popen):
    popen.send_signal(signal.SIGSTOP)
    os.waitpid(popen.pid, os.WUNTRACED)
    try:
        yield
    finally:
        popen.send_signal(signal.SIGCONT)


def send(project):
    return project.request("POST", "/requirement", json={"text": REFUSED, "call_id": "again"})


def assert_recovers(project, call_id):
    eventually(lambda: send(project).status_code == 202)
    assert [project.result(one)["outcome"] for one in (call_id, "again")] == ["published"] * 2
    assert (project.rev, list(project.texts.values())) == (3, [BEFORE, ACKNOWLEDGED, REFUSED])


def ride_out(site, outage):
    """The outage finds one run acknowledged and not begun. Gives the refusal of a write that was sent during it."""
    project, pm = site.server.project(BEFORE), site.processes["pm"].popen
    with paused(pm):
        call_id = project.start(ACKNOWLEDGED)
        with outage(site):
            pm.send_signal(signal.SIGCONT)
            refusal = send(project)
    assert refusal.status_code == 503
    assert_recovers(project, call_id)
    return refusal.json()


@contextmanager
def killed(site):
    """A lone server; or a cluster's followers, which leaves a leader that takes writes and cannot commit them."""
    spared = site.bus.leader() if len(site.bus.nodes) > 1 else None
    nodes = [node for node in site.bus.nodes if node is not spared]
    for node in nodes:
        node.kill()
    yield
    for node in nodes:
        node.start()
    site.bus.wait_until_whole()


def frozen(site):
    return paused(site.bus.nodes[0].popen)


@contextmanager
def full(site):
    """It lasts until the PM has been refused more often than a job may fail."""
    pm = site.processes["pm"]
    asyncio.run(ballast(site.bus.url, fill))
    yield
    eventually(lambda: pm.log.count("storage is full") > ATTEMPTS)
    asyncio.run(ballast(site.bus.url, lambda js: js.delete_stream("BALLAST")))


async def ballast(url, action):
    async with await nats.connect(url) as client:
        await action(client.jetstream(timeout=60))


async def fill(js):
    await js.add_stream(name="BALLAST", subjects=["ballast"])
    with suppress(nats.js.errors.ServiceUnavailableError):
        while True:
            await js.publish("ballast", bytes(2**19))


@pytest.fixture(scope="module", autouse=True)
def outages(tmp_path_factory):
    """Each is mostly waiting, so they run side by side, and beside the other tests."""

    def one_after_another(folder, nodes, *outages):
        with installation(folder, nodes) as site:
            return [ride_out(site, outage) for outage in outages]

    plans = {"down": (1, killed, frozen), "full": (1, full), "no quorum": (3, killed)}
    with ThreadPoolExecutor(len(plans)) as pool:
        yield {
            name: pool.submit(one_after_another, tmp_path_factory.mktemp("bus"), *plan) for name, plan in plans.items()
        }


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit another process.")
def test_a_disk_that_refuses_writes_loses_nothing_and_a_stuck_server_is_restarted(tmp_path):
    with running(tmp_path, DEVLOOP_ACK_WAIT="1") as server:
        project, pid = server.project(BEFORE), nats_pid(tmp_path)
        call_id = project.start(ACKNOWLEDGED)

        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, 0))
        refusal = send(project)
        # A newer nats-server says this by itself, and has been replaced by now. 2.10 stays up, and keeps refusing.
        if nats_pid(tmp_path) == pid:
            assert refusal.status_code == 503
            Path(f"/proc/{pid}/fd/2").write_text("[ERR] JetStream out of space, will be DISABLED\n")

        assert_recovers(project, call_id)
        assert "can no longer write; starting it again" in server.process.log
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


async def test_a_write_that_is_repeated_for_want_of_an_answer_is_stored_once(tmp_path):
    with nats_nodes(tmp_path, 1) as server:
        async with connect(server.url) as bus:
            with paused(server.nodes[0].popen):
                sent = bus.client.stats["out_msgs"]
                writing = asyncio.create_task(bus.attempts.append("devloop.attempts.pm.1", b"", None))
                await asyncio.to_thread(eventually, lambda: bus.client.stats["out_msgs"] >= sent + 2)

            assert (await writing, (await bus.attempts.state()).messages) == (1, 1)


@pytest.mark.parametrize(
    ("outage", "cause"), [("down", "The bus"), ("full", "storage is full"), ("no quorum", "The bus")]
)
def test_an_outage_refuses_writes_and_fails_no_run(outages, outage, cause):
    for problem in outages[outage].result():
        assert cause in problem["detail"]
        assert "call_id" in problem["remedy"]
