"""An agent's work, through the official client."""

import socket
import subprocess
import sys
from threading import Event

import pytest

from tests.agent_tools.agents import LOCKOUT, approved, holding, in_process, over_http, over_stdio
from tests.support.author import author
from tests.support.devloop import eventually
from tests.support.standin import BAD_KEY

BOOK = "Members can book a class."


@pytest.mark.parametrize(("transport", "mode"), [(over_stdio, "auto"), (over_http, "auto"), (over_http, "legacy")])
async def test_an_agent_goes_from_feedback_to_a_reported_unit(server, transport, mode):
    project = server.project()
    async with transport(server.url, company=project.cid, mode=mode) as agent:
        assert "no PRD yet" in (await agent.call("claim_unit"))["message"]

        heard = await agent.call("submit_feedback", text=BOOK)
        key = project.requirement("book")["id"]
        assert (heard["outcome"], heard["requirements"]) == (
            "published",
            [{"id": key, "change": "added", "text": BOOK}],
        )
        assert key in [hit.get("id") for hit in (await agent.call("search", query="booking classes"))["hits"]]

        assert "must accept the handoff" in (await agent.call("claim_unit"))["message"]
        project.accept()
        assert "1 waiting for a person to approve" in (await agent.call("claim_unit"))["message"]
        project.approve_change()
        claimed = await agent.call("claim_unit")
        assert f"{key}: {BOOK}" in claimed["context"]

        renewed = await agent.call("report_unit", **holding(claimed), status="running")
        assert renewed["expires_at"] > claimed["expires_at"]
        output = "." * 9000 + "\n3 passed"
        await agent.call("report_unit", **holding(claimed), status="passed", commit="9fceb02", test_output=output)

        read = await agent.call("read_requirement", requirement_id=key)
        none = await agent.call("claim_unit")
        assert (none["claimed"], none["message"]) == (False, "No unit can be claimed. Units: 1 passed.")
        assert "finish_change" in none["next"]

    assert [(one["id"], one["status"]) for one in read["units"]] == [(claimed["unit_id"], "passed")]
    assert read["stories"][0]["acceptance_criteria"] == [one["text"] for one in project.story_of(key)["criteria"]]
    evidence = project.unit_of("book")["evidence"]
    assert (evidence["commit"], evidence["output"][-8:]) == ("9fceb02", "3 passed")


async def test_the_answer_to_a_question_reaches_the_next_claim(server):
    project = approved(server, BOOK)
    async with over_http(server.url, project.cid) as agent:
        first = await agent.call("claim_unit")
        assert "empty" in await agent.error("ask_person", **holding(first), question=" ")

        await agent.call("ask_person", **holding(first), question="How long do we keep invoices?")

        (asked,) = project.items("/interventions")
        assert (asked["unit_id"], asked["detail"]) == (first["unit_id"], "How long do we keep invoices?")
        assert "1 waiting for a person to answer" in (await agent.call("claim_unit"))["message"]
        assert "claim again" in await agent.error("report_unit", **holding(first), status="passed")

        project.decide(asked, text="Invoices must be kept for 7 years.")
        project.settled()
        project.approve_change()
        again = await agent.call("claim_unit", unit_id=first["unit_id"])

    assert "Answered: Invoices must be kept for 7 years." in again["context"]


async def test_conflicts_are_told_with_their_options_and_stay_open(server):
    project = server.project(LOCKOUT, "The back end must use PostgreSQL.")
    before = project.texts
    async with over_http(server.url, project.cid) as agent:
        heard = await agent.call("submit_feedback", text=f"{LOCKOUT.replace('5', '3')} Switch the back end to MongoDB.")
        conflicts = project.items("/interventions")
        await agent.call("submit_feedback", text="replace")
        repeated = await agent.call("submit_feedback", text="The back end must use PostgreSQL.")

    assert (heard["outcome"], "requirements" in heard, len(conflicts)) == ("conflict", False, 1)
    assert [one["id"] for one in heard["for_a_person"]] == [one["id"] for one in conflicts]
    assert {"replace", "keep"} <= {option.split(":")[0] for option in heard["for_a_person"][0]["options"]}
    assert project.texts.items() >= before.items()
    assert project.items("/interventions")[:1] == conflicts
    assert repeated["requirements"] == [{"id": project.requirement("PostgreSQL")["id"], "change": "already there"}]


async def test_a_unit_is_reported_only_by_its_holder_and_can_be_given_back(server):
    project = approved(server, BOOK)
    async with over_http(server.url, project.cid) as agent:
        mine = holding(await agent.call("claim_unit"))

        assert "holds the lease" in await agent.error("report_unit", **mine | {"lease": "guess"}, status="passed")
        assert "lease: is empty" in await agent.error("report_unit", **mine | {"lease": ""}, status="passed")
        assert "not the hash" in await agent.error("report_unit", **mine | {"contract_hash": "0"}, status="passed")
        await agent.call("report_unit", **mine, status="pending")

        assert (await agent.call("claim_unit"))["unit_id"] == mine["unit_id"]


async def test_the_project_is_the_argument_then_the_default_and_an_error_lists_them(server):
    gym = server.project(BOOK, name="Gym")
    shop = server.project("Customers can cancel an order.", company=gym.cid)
    eventually(lambda: len(server.http.get("/projects", headers=gym.headers).json()["items"]) == 2)
    key = {"requirement_id": gym.requirement("book")["id"]}

    async with over_http(server.url, gym.cid) as agent:
        told = await agent.error("read_requirement", **key)
    async with over_http(server.url, gym.cid, project=gym.pid) as agent:
        default, named = (
            await agent.call("read_requirement", **key),
            await agent.call("read_requirement", **key, project=shop.pid),
        )
        for hostile in ("..", f"{shop.pid}/units", f"{shop.pid}?x="):
            assert " id" in await agent.error("read_requirement", **key, project=hostile)

    assert all(part in told for part in (f"{gym.pid} (Gym)", shop.pid, "`project`"))
    assert (default["text"], named["text"]) == (BOOK, "Customers can cancel an order.")


async def test_a_slow_run_is_waited_for_again_by_its_call_id(claude):
    project, release = claude.project(), Event()
    claude.model.respond = lambda call: release.wait(60) and author(call)

    async with in_process(claude.url, project.pid, company=project.cid, patience=1) as agent:
        heard = slow = await agent.call("submit_feedback", text=BOOK)
        release.set()
        while heard["outcome"] == "running":
            heard = await agent.call("submit_feedback", call_id=slow["call_id"])

        claude.model.respond = lambda _: BAD_KEY
    async with in_process(claude.url, project.pid, company=project.cid) as agent:
        failed = await agent.error("submit_feedback", text="Members can rate a class.")

    assert (slow["outcome"], heard["outcome"], project.rev) == ("running", "published", 1)
    assert "the PRD did not change" in failed
    assert "ANTHROPIC_API_KEY" in failed


async def test_it_starts_with_no_gateway_and_each_tool_says_so():
    unit = {"unit_id": "U-1", "lease": "x", "contract_hash": "x"}
    calls = {
        "next_step": {},
        "answer_draft": {"id": "d-1", "reply": {}},
        "relay_decision": {"id": "Q-01", "answer": "yes"},
        "finish_change": {},
        "submit_feedback": {"text": BOOK},
        "search": {"query": "class"},
        "read_requirement": {"requirement_id": "R-1"},
        "ask_code": {"question": "summary"},
        "claim_unit": {},
        "report_unit": unit | {"status": "passed"},
        "ask_person": unit | {"question": "Why?"},
    }
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        async with over_stdio(f"http://127.0.0.1:{deaf.getsockname()[1]}", mode="legacy", project="gym") as agent:
            tools = (await agent.client.list_tools()).tools
            errors = [await agent.error(name, **arguments) for name, arguments in calls.items()]

    assert [one.name for one in tools] == list(calls)
    reading = [tool.name for tool in tools if tool.annotations.read_only_hint]
    assert reading == ["next_step", "search", "read_requirement", "ask_code"]
    assert all("No DevLoop answers" in one and "devloop up" in one for one in errors)


def test_neither_the_gateway_nor_the_command_line_imports_the_sdk_before_it_is_used():
    program = (
        "import sys, devloop_cli.app, devloop_cli.client.mcp, devloop_gateway.app as gateway;"
        "gateway.create_api(None, None, None); print('mcp' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
