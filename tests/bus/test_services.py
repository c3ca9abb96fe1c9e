"""Services under a flood, a poison event and a shutdown."""

import asyncio
import json
import signal
from contextlib import ExitStack
from threading import Event, Semaphore

import httpx
import nats
import pytest

from devloop.bus.worker import ATTEMPTS
from devloop_pm.app import SLOTS
from tests.support.author import author, step_of
from tests.support.devloop import Process, Server, checked, eventually
from tests.support.nats_server import nats_server
from tests.support.standin import StandIn

BRIEF = "Members can book a class."


class Site:
    """Every service but the PM, which is each test's to start."""

    def __init__(self, url, model, data, stack):
        self.url, self.model = url, model
        self.settings = {"DEVLOOP_NATS_URL": url, "DEVLOOP_ACK_WAIT": "1"}
        others = [
            stack.enter_context(Process("serve", name, "--port", 0, "--data-dir", data, **self.settings))
            for name in ("gateway", "validator", "indexer")
        ]
        self.server = Server(others[0], data)

    def pm(self, *options, **settings):
        return Process("serve", "pm", *options, **self.settings | settings)

    def model_pm(self, *options, **settings):
        return self.pm(*options, **self.model.env("claude") | settings)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    data = tmp_path_factory.mktemp("site")
    with nats_server(data) as url, StandIn(author) as model, ExitStack() as stack:
        yield Site(url, model, data, stack)


def test_one_companys_flood_does_not_hold_up_another(site):
    permits, planned = Semaphore(0), []

    def respond(call):
        if step_of(call) == "plan":
            planned.append("quiet" if "trainer" in str(call.body) else "busy")
            permits.acquire(timeout=60)
        return author(call)

    site.model.respond = respond
    flood = [site.server.project(company="busy") for _ in range(2 * SLOTS + 2)]
    calls = [project.start(BRIEF) for project in flood]
    quiet = site.server.project(company="quiet")
    call = quiet.start("Members can rate a trainer.")
    with site.model_pm():
        eventually(lambda: len(planned) == SLOTS)
        permits.release()
        eventually(lambda: len(planned) > SLOTS)
        assert "quiet" in planned[: SLOTS + 1]

        permits.release(len(flood))
        assert quiet.result(call)["ok"]
        assert all(project.result(one)["ok"] for project, one in zip(flood, calls, strict=True))


@pytest.mark.parametrize(("seconds", "plans"), [("60", 1), ("0", 2)])
def test_a_stopping_service_finishes_its_job_or_hands_it_back(site, port, seconds, plans):
    release, project = Event(), site.server.project()
    site.model.calls.clear()
    site.model.respond = lambda call: release.wait(60) and author(call)

    def ready():
        return httpx.get(f"http://127.0.0.1:{port}/readyz", trust_env=False).status_code == 200

    with site.model_pm("--health-port", port, DEVLOOP_STOP_SECONDS=seconds) as first:
        assert ready()
        call_id = project.start(BRIEF)
        eventually(lambda: site.model.calls)
        first.popen.send_signal(signal.SIGTERM)
        if plans == 1:
            eventually(lambda: not ready())
            release.set()
        assert first.popen.wait(60) == 0
    release.set()

    with site.model_pm():
        assert project.result(call_id)["outcome"] == "published"
    assert [step_of(call) for call in site.model.calls].count("plan") == plans


def test_a_job_that_kills_every_worker_fails_visibly_and_alone(site, tmp_path):
    # Python runs this as it starts, so the real PM dies as if the system had killed it for its memory.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "def watch(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'devloop_pm.sweep' and not hasattr(sys, 'armed'):\n"
        "        sys.armed = True\n"
        "        import devloop_pm.run as run\n"
        "        draft, app = run.draft, sys.modules['devloop_pm.app']\n"
        "        app.draft = lambda r, *a: os.kill(os.getpid(), 9) if r.project.key.pid == 'poison' else draft(r, *a)\n"
        "sys.addaudithook(watch)\n"
    )
    poison, beside = site.server.project(pid="poison"), site.server.project()
    poisoned, innocent, deaths = poison.start(BRIEF), beside.start(BRIEF), 0

    def ended():
        return poison.get(f"/runs/{poisoned}")["result"] and beside.get(f"/runs/{innocent}")["result"]

    while not ended():
        with site.pm(PYTHONPATH=str(tmp_path)) as pm:
            eventually(lambda: pm.popen.poll() or ended())
            deaths += pm.popen.poll() == -signal.SIGKILL

    assert 1 < deaths <= ATTEMPTS
    assert poison.result(poisoned)["error"]["code"] == "internal_error"
    assert [one["kind"] for one in poison.items("/inbox")] == ["run"]
    assert beside.result(innocent)["outcome"] == "published"


@pytest.mark.parametrize(
    "body", [b"\xff not JSON", json.dumps({"type": "agent.step", "data": {"type": "from.the.future"}}).encode()]
)
async def test_an_event_that_cannot_be_read_stops_only_its_project_until_it_is_removed(site, body):
    with site.pm():
        broken = await asyncio.to_thread(site.server.project, BRIEF)
        async with await nats.connect(site.url) as client:
            seq = (await client.jetstream().publish(f"devloop.log.{broken.cid}.{broken.pid}", body)).seq
            other = await asyncio.to_thread(site.server.project, BRIEF, company=broken.cid)

            refusal = broken.request("POST", "/requirement", json={"text": "Members can rate a trainer."})
            assert refusal.status_code == 500
            assert f"Event {seq} of {broken.pid} cannot be read" in refusal.json()["detail"]
            listed = checked(site.server.http.get("/projects", headers=broken.headers)).json()["items"]
            assert {one["pid"]: one["status"] for one in listed} == {broken.pid: "unreadable", other.pid: "active"}

            await client.jetstream().delete_msg("DEVLOOP_LOG", seq)
        assert broken.say("Members can rate a trainer.")["prd_rev"] == 2
