"""kill -9, and what is left afterwards."""

import asyncio
from contextlib import ExitStack
from threading import Event

import nats
import pytest

from tests.support.author import author, part_of
from tests.support.devloop import Process, Server, eventually, running
from tests.support.nats_server import nats_server
from tests.support.site_rules import site_faults
from tests.support.standin import StandIn

BRIEF = "Members can book a class. Members can cancel a class booking."
MODEL_STEPS = ("plan", "passages", "personas", "stories", "flows", "views")


class Cluster:
    """Each service in a process of its own, with the PM's in the test's hands."""

    def __init__(self, url, model, data, stack):
        self.url, self.model = url, model
        self.settings = {"DEVLOOP_NATS_URL": url, "DEVLOOP_ACK_WAIT": "1", **model.env("claude")}
        self.others = {
            name: stack.enter_context(Process("serve", name, "--port", 0, "--data-dir", data, **self.settings))
            for name in ("gateway", "architect", "validator", "indexer")
        }
        self.server = Server(self.others["gateway"], data)
        self.pm = Process("serve", "pm", **self.settings)

    def kill_pm(self):
        with self.pm:
            self.pm.kill()

    def start_pm(self):
        self.pm = Process("serve", "pm", **self.settings)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    data = tmp_path_factory.mktemp("cluster")
    with nats_server(data) as url, StandIn(author) as model, ExitStack() as stack:
        started = Cluster(url, model, data, stack)
        try:
            yield started
        finally:
            started.kill_pm()


def assert_one_whole_revision(project, call_id):
    assert project.result(call_id)["outcome"] == "published"
    assert project.say(BRIEF, call_id=call_id)["prd_rev"] == project.rev == 1
    assert len(project.texts) == 2
    assert [entry["kind"] for entry in project.items("/timeline")].count("prd_drafted") == 1
    assert site_faults(project.folder / "prd") == []


@pytest.mark.parametrize("step", MODEL_STEPS)
def test_a_pm_killed_during_a_model_step_repeats_only_that_step(cluster, step):
    release, model, project = Event(), cluster.model, cluster.server.project()
    model.calls.clear()
    model.respond = lambda call: (part_of(call) != step or release.wait(60)) and author(call)
    others = MODEL_STEPS.index(step) if step == "plan" else len(MODEL_STEPS) - 1
    with project.events() as events:
        call_id = project.start(BRIEF)
        for _ in range(others):
            next(event for event in events if event[1] == "agent.model_called")
    eventually(lambda: step in map(part_of, model.calls))

    cluster.kill_pm()
    release.set()
    cluster.start_pm()

    assert_one_whole_revision(project, call_id)
    assert sorted(map(part_of, model.calls)) == sorted([*MODEL_STEPS, step])


@pytest.mark.parametrize(
    "moment", ["requirement.received", "agent.started", "prd.proposed", "prd.updated", "prd.indexed"]
)
async def test_a_pm_killed_between_steps_repeats_no_recorded_one(cluster, moment):
    # A kill comes some time after its moment. A PM with no answer yet cannot have gone on to later steps meanwhile.
    before_plan, killed = moment in ("requirement.received", "agent.started"), Event()
    cluster.model.respond = lambda call: (not before_plan or killed.wait(60)) and author(call)
    cluster.model.calls.clear()
    project = cluster.server.project()
    async with await nats.connect(cluster.url) as client:
        live = await client.subscribe(f"devloop.live.{project.cid}.{project.pid}")
        await client.flush()
        starting = asyncio.create_task(asyncio.to_thread(project.start, BRIEF))
        while (await live.next_msg(60)).headers["Devloop-Type"] != moment:
            pass
        cluster.kill_pm()
    killed.set()
    cluster.start_pm()

    assert_one_whole_revision(project, await starting)
    # The plan's call may have been on its way at the first two moments, and so not recorded.
    repeatable = {"plan"} if before_plan else set()
    called = [part_of(call) for call in cluster.model.calls]
    assert {step for step in called if called.count(step) > 1} <= repeatable


def test_a_conflict_still_waits_after_everything_is_killed(tmp_path):
    with running(tmp_path) as server:
        project = server.project("A class has at most 12 places.")
        conflict = project.say("A class has at most 20 places.")
        acknowledged = project.start("Members can rate a trainer.")
        server.process.kill()

    with running(tmp_path, DEVLOOP_ACK_WAIT="1") as server:
        project = project.on(server)
        assert project.result(acknowledged)["outcome"] == "published"
        assert project.items("/interventions") == [conflict["intervention"]]
        assert "data-conflict" in project.page("index.html")
        project.decide(conflict, "replace")
        assert project.texts["R-001"] == "A class has at most 20 places."
