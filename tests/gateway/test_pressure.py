"""Clients that stall, and companies that ask for too much at once."""

import asyncio
import json
import resource
import subprocess
import sys
import time
from contextlib import contextmanager
from secrets import token_hex
from socket import MSG_PEEK
from threading import Event

import pytest

from devloop_gateway.admission import Lanes
from tests.gateway.raw import Raw
from tests.support.devloop import Process, Server, checked, eventually, until

FORM = {"content_type": "multipart/form-data; boundary=b"}
MCP = {"accept": "application/json, text/event-stream", "content_type": "application/json"}


@contextmanager
def gateway(server, **capacity):
    settings = {f"DEVLOOP_GATEWAY_{name.upper()}": str(value) for name, value in capacity.items()}
    with Process("serve", "gateway", "--port", 0, DEVLOOP_NATS_URL=server.nats_url, **settings) as process:
        started = Server(process, server.data)
        # These gateways drop idle connections, and might do so just as one is used again.
        started.http.headers["connection"] = "close"
        with started.http:
            yield started


@pytest.fixture(scope="module")
def impatient(server):
    with gateway(server, patience=2) as started:
        yield started
        assert "Traceback" not in started.process.log


@pytest.fixture(scope="module")
def small(server):
    with gateway(server, requests=4, streams=4, uploads=4, buffer_mb=2, patience=600) as started:
        yield started


@pytest.fixture(scope="module")
def large(server):
    """Its export and its events are each more than the sockets' buffers hold."""
    project = server.project()
    project.upload("a.md", "\n".join(f"- Members can book room {n} with code {token_hex(400)}." for n in range(150)))
    project.accept()
    for _ in range(40):
        project.report(project.get("/units", limit=1)["items"][0], "failed", detail=token_hex(4000))
    assert len(project.request("GET", "/export").content) > 500_000
    return project


@pytest.fixture
def raw():
    opened = []
    yield lambda project: opened.append(Raw(project)) or opened[-1]
    for one in opened:
        one.close()


def stalled(raw, project):
    tools = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).encode()
    listing = raw(project).head("POST", "/api/devloop/mcp", content_length=len(tools), **MCP) + tools
    return {
        "says nothing": raw(project),
        "half a head": raw(project).send(b"GET /healthz HTTP/1.1\r\nX-Never: "),
        "half a body": raw(project).ask("POST", "/requirement", b'{"text": "', content_length=200_000),
        "half an upload": raw(project).ask("POST", "/documents", b"--b\r\n", content_length=200_000, **FORM),
        "half an MCP call": raw(project).ask("POST", "/api/devloop/mcp", b"{", content_length=200_000, **MCP),
        "reads no events": raw(project).ask("GET", "/events?after=0"),
        "reads no export": raw(project).ask("GET", "/export"),
        "reads no MCP answers": raw(project).send(listing * 30),
    }


def test_clients_that_stall_are_dropped_while_others_go_on(impatient, large, raw):
    project = large.on(impatient)
    clients = stalled(raw, project)
    # A blank line would end this one's head.
    unfinished = clients.pop("half a head")

    with project.events() as events:
        eventually(lambda: all(one.is_dropped() for one in clients.values()))
        eventually(unfinished.has_answer)
        project.post(f"/units/{project.get('/units', limit=1)['items'][0]['id']}/retry")

        assert unfinished.socket.recv(1) == b""
        assert until(events, "unit.retried")
    assert len(project.get("/overview")["runs"]) == 2


def test_a_slow_client_that_keeps_moving_is_served(impatient, large, raw):
    project = large.on(impatient)
    whole = checked(project.request("GET", "/export")).content
    response, pieces = raw(project).ask("GET", "/export").answer(), []

    while piece := response.read(len(whole) // 30):
        pieces.append(piece)
        time.sleep(0.1)

    assert b"".join(pieces) == whole


def test_stalled_clients_do_not_hold_up_a_shutdown(server, large, raw):
    with gateway(server, patience=600) as started:
        clients = stalled(raw, large.on(started))
        eventually(lambda: all(one.has_answer() for name, one in clients.items() if name.startswith("reads")))

        assert (started.process.stop(), started.process.log) == (0, "")


def test_requests_piled_on_one_connection_end_it(small, raw):
    client = raw(small.project())

    client.send(client.head("GET", "/events") * 100)

    eventually(client.is_dropped)


def test_a_wait_whose_client_has_gone_gives_up_its_place(claude, raw):
    release, author = Event(), claude.model.respond
    claude.model.respond = lambda call: release.wait() and author(call)
    with gateway(claude, requests=2, patience=0.2) as started:
        project = started.project()
        try:
            waiting = raw(project).ask(
                "POST", "/requirement?wait=true", b'{"text": "Members can swim.", "call_id": "a"}'
            )
            eventually(lambda: project.on(claude).request("GET", "/runs/a").is_success)
            assert project.request("GET").status_code == 429
            waiting.close()

            eventually(lambda: project.request("GET").status_code == 200)
        finally:
            release.set()
        assert project.result("a")["outcome"] == "published"
        assert started.process.log == ""


@pytest.mark.parametrize(
    ("what", "method", "path", "headers"),
    [
        ("streams", "GET", "/events", {}),
        ("requests", "POST", "/requirement", {"content_length": 100, "expect": "100-continue"}),
        ("uploads", "POST", "/documents", {"content_length": 100, "expect": "100-continue", **FORM}),
    ],
)
def test_a_company_gets_only_its_share_and_has_it_again_afterwards(small, raw, what, method, path, headers):
    first, second, third, last = (small.project() for _ in range(4))

    def attempt(project):
        client = raw(project).ask(method, path, **headers)
        return client, int(client.socket.recv(12, MSG_PEEK)[9:])

    held = [attempt(project) for project in (first, first, first, second, second, third, last)]

    assert [status >= 400 and status for _, status in held] == [False, False, 429, False, 429, False, 503]
    for client, _ in (held[2], held[6]):
        response = client.answer()
        assert int(response.headers["retry-after"]) > 0
        assert what in json.loads(response.read())["detail"]
    assert small.http.get(f"{small.url}/healthz").status_code == 200
    for client, _ in held:
        client.close()
    eventually(lambda: attempt(first)[1] < 400)


def test_answers_that_nobody_reads_count_against_their_company_alone(small, large, raw):
    project, other = large.on(small), small.project()
    clients = []
    while (response := (client := raw(project)).ask("GET", "/export").answer()).status == 200:
        clients.append((client, response))
        assert len(clients) < 4

    assert (response.status, "large bodies" in response.read().decode()) == (429, True)
    assert project.get()["pid"] == project.pid
    assert len(checked(small.http.get("/openapi.json", headers=other.headers)).content) > 100_000
    for _, response in clients:
        response.read()
    eventually(lambda: project.request("GET", "/export").status_code == 200)


def test_idle_connections_make_way(small, raw):
    project = small.project()

    idle = [raw(project) for _ in range(300)]

    assert raw(project).ask("GET", "").answer().status == 200
    assert idle[0].socket.recv(1) == b""


def test_a_thousand_listeners_of_one_company_hear_an_event_under_the_usual_limit_of_open_files(server, raw):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard))
    try:
        with gateway(server) as started:
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
            project = started.project()
            clients = [raw(project).ask("GET", "/events") for _ in range(1100)]
            listeners = [one.answer() for one in clients]

            checked(project.request("POST", "/abandon"))

            assert all(b"event: project.abandoned\n" in one for one in listeners)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_under_a_low_hard_limit_of_open_files_the_gateway_takes_on_less_and_says_so():
    program = (
        "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 4096));"
        "from devloop_gateway.capacity import Capacity; less = Capacity().within_open_files();"
        "print(less.connections, less.gateway_streams)"
    )

    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)

    connections, streams = map(int, done.stdout.split())
    assert (connections < 4096, streams // 2 >= 1000, "ulimit -n" in done.stderr) == (True, True, True)


async def test_one_companys_heavy_work_leaves_a_turn_for_another():
    lanes, working, release = Lanes(), [], asyncio.Event()

    async def work(cid):
        async with lanes.of(cid):
            working.append(cid)
            await release.wait()

    tasks = [asyncio.create_task(work(cid)) for cid in "aaaaabc"]
    await asyncio.sleep(0)
    assert working == ["a", "a", "b"]
    release.set()
    await asyncio.gather(*tasks)
    assert working[3] == "c"
