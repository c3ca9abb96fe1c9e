"""Each tool, as everyone who might call it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.agent_tools.agents import approved, holding, in_process, over_http
from tests.support.access import bearer, issue, replica, revoke
from tests.support.author import author
from tests.support.devloop import eventually

WRITES = ["submit_feedback", "claim_unit", "report_unit", "ask_person", "answer_draft"]
BOOK = "Members can book a class."


@pytest.fixture(scope="module")
def gateway(server):
    with replica(server, "--require-tokens") as started:
        yield started
        assert started.process.log == ""


@pytest.fixture(scope="module")
def _gym(server):
    return approved(server, BOOK)


@pytest.fixture
def gym(_gym):
    yield _gym
    _gym.post(f"/units/{_gym.unit_of('book')['id']}/retry")


def message(tool, **arguments):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}


async def refusals(agent, gym):
    errors = {
        "submit_feedback": await agent.error("submit_feedback", text=BOOK),
        "search": await agent.error("search", query="class"),
        "read_requirement": await agent.error("read_requirement", requirement_id=gym.requirement("book")["id"]),
    }
    claim = await agent.client.call_tool("claim_unit", {})
    errors["claim_unit"] = claim.is_error and claim.content[0].text
    unit = (
        {"unit_id": "U-1", "lease": "x", "contract_hash": "x"} if claim.is_error else holding(claim.structured_content)
    )
    errors["report_unit"] = await agent.error("report_unit", **unit, status="running")
    errors["ask_person"] = await agent.error("ask_person", **unit, question="Which classes?")
    # The gym has no repository, and whoever is told so has been let in.
    asked = await agent.error("ask_code", question="search", text="class")
    errors["ask_code"] = "repository" not in asked and asked
    errors["next_step"] = await agent.error("next_step")
    # Nor has it such a draft or such a change.
    drafted = await agent.error("answer_draft", id="d-1", reply={})
    errors["answer_draft"] = "no draft" not in drafted and drafted
    decided = await agent.error("relay_decision", id="change-009", answer="approve")
    errors["relay_decision"] = "no decision" not in decided and decided
    finished = await agent.error("finish_change", id="change-009")
    errors["finish_change"] = "no change" not in finished and finished
    assert errors.keys() == {one.name for one in (await agent.client.list_tools()).tools}
    return {tool: error for tool, error in errors.items() if error}


@pytest.mark.parametrize("transport", [over_http, in_process])
@pytest.mark.parametrize("role", ["viewer", "developer", "maintainer", "owner"])
async def test_a_viewer_only_reads_and_the_others_may_work(server, gateway, gym, transport, role):
    async with transport(gateway.url, token=issue(server, role, gym.cid)["secret"], project=gym.pid) as agent:
        refused = await refusals(agent, gym)

    assert list(refused) == (WRITES if role == "viewer" else [])
    assert all("needs the role developer" in one for one in refused.values())


async def test_only_a_maintainers_agent_relays_a_decision_or_finishes_a_change(server, gateway):
    project = server.project(BOOK)
    project.accept()
    developer, maintainer = (issue(server, role, project.cid)["secret"] for role in ("developer", "maintainer"))

    async with over_http(gateway.url, token=developer) as refused, over_http(gateway.url, token=maintainer) as allowed:
        assert "role maintainer" in await refused.error("relay_decision", id="change-001", answer="approve")
        await allowed.text("relay_decision", id="change-001", answer="approve")
        project.pass_all_units()
        assert "role maintainer" in await refused.error("finish_change")
        await allowed.text("finish_change")

    assert project.get("/changes/change-001")["approved_by"] == "the maintainer (relayed by a coding agent)"


@pytest.mark.parametrize("transport", [over_http, in_process])
async def test_another_companys_project_does_not_exist(server, gateway, gym, transport):
    async with transport(gateway.url, token=issue(server, "owner")["secret"], project=gym.pid) as agent:
        refused = await refusals(agent, gym)
    async with transport(gateway.url, token=issue(server, "owner")["secret"]) as agent:
        listed = await agent.error("search", query="class")

    assert [f"no project {gym.pid}" in one for one in refused.values()] == [True] * 11
    assert "This company has no project" in listed


async def test_nothing_is_served_without_a_token(gateway, gym):
    async with in_process(gateway.url, gym.pid, company=gym.cid, token="${env:DEVLOOP_TOKEN}") as agent:
        refused = await refusals(agent, gym)

    assert ["DEVLOOP_TOKEN" in one and "needs a token" in one for one in refused.values()] == [True] * 11
    assert {gateway.http.post("/mcp", json=message(tool), headers=gym.headers).status_code for tool in refused} == {401}


async def test_an_agents_work_is_recorded_under_the_tokens_user(server, gateway):
    project = approved(server, BOOK)

    async with in_process(gateway.url, token=issue(server, "developer", project.cid)["secret"]) as agent:
        await agent.call("claim_unit")
        executor = project.unit_of("book")["executor"]
        await agent.call("submit_feedback", text="Coaches can publish a timetable.")

    assert executor == "the developer (coding agent)"
    assert project.requirement("timetable")["source"]["origin"] == "the developer"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_callers_at_the_same_moment_each_see_their_own_company(server, gateway, mode):
    texts = [BOOK, "Customers can cancel an order."]
    projects = [server.project(text, pid="same") for text in texts]

    async def read(project):
        token, key = issue(server, "viewer", project.cid)["secret"], next(iter(project.texts))
        async with over_http(gateway.url, token=token, project="same", mode=mode) as agent:
            found = await asyncio.gather(*(agent.call("read_requirement", requirement_id=key) for _ in range(10)))
        return {one["text"] for one in found}

    assert await asyncio.gather(*map(read, projects)) == [{text} for text in texts]


def test_any_replica_serves_any_request_and_no_foreign_page_does(server, gateway, gym):
    headers, call = bearer(issue(server, "viewer", gym.cid)), message("search", query="class")

    first, second = (one.http.post("/mcp", json=call, headers=headers) for one in (server, gateway))

    assert first.json()["result"]["structuredContent"]["hits"]
    assert (first.json(), "mcp-session-id" in first.headers) == (second.json(), False)
    assert gateway.http.post("/mcp", json=call, headers=headers | {"Host": "devloop.example"}).status_code == 200
    assert server.http.post("/mcp", json=call, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    assert server.http.post("/mcp", json=message("search", query="x" * 300_000)).status_code == 413


def test_a_revocation_ends_a_tool_that_is_waiting(claude):
    project, release = claude.project(), Event()
    claude.model.respond = lambda call: release.wait(60) and author(call)
    token, call = issue(claude, "developer", project.cid), message("submit_feedback", text=BOOK, project=project.pid)

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(claude.http.post, "/mcp", json=call, headers=bearer(token))
        eventually(lambda: project.get("/overview")["runs"])
        revoke(claude, token)
        status = waiting.result().status_code
    release.set()

    assert (status, eventually(lambda: project.rev)) == (401, 1)
