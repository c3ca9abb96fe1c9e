"""An agent that drafts, and passes decisions on, through the official client."""

import json
import re

from tests.agent_tools.agents import LOCKOUT, approved, holding, over_http
from tests.support.author import reply_to

BOOK = "Members can book a class."


async def test_each_result_leads_on_from_a_brief_to_archived_specs(server):
    project = server.project(engine="agent", handoff="auto")
    async with over_http(server.url, project.cid) as agent:
        assert "submit_feedback" in await agent.text("next_step")
        heard = await agent.call("submit_feedback", text=BOOK)
        said, (draft,) = heard["next"], project.items("/drafts")
        assert heard["outcome"] == "awaiting_draft"
        assert "has faults.\n- " in await agent.error("answer_draft", id=draft["id"], reply={"unknown": 1})

        said = await agent.text("answer_draft", id=draft["id"], reply=f"```json\n{json.dumps(reply_to(draft))}\n```")
        while "answer_draft(" in said:
            draft = project.items("/drafts")[0]
            assert draft["id"] in said
            said = await agent.text("answer_draft", id=draft["id"], reply=reply_to(draft))
        assert "change-001, approve)" in said

        said = await agent.text("relay_decision", id="change-001", answer="approve")
        while "claim_unit" in said:
            claimed = await agent.call("claim_unit")
            said = (await agent.call("report_unit", **holding(claimed), status="passed", detail="Built."))["next"]
        assert 'finish_change(id="change-001")' in said
        assert "Nothing to do now" in await agent.text("finish_change")

    change = project.get("/changes/change-001")
    assert (change["status"], change["approved_by"]) == ("archived", "user (relayed by a coding agent)")


async def test_a_conflict_is_decided_as_relayed(server):
    project = approved(server, LOCKOUT)
    async with over_http(server.url, project.cid) as agent:
        heard = await agent.call("submit_feedback", text=LOCKOUT.replace("5", "3"))
        key = heard["for_a_person"][0]["id"]
        assert f"relay_decision({key}, ANSWER)" in heard["next"]
        assert "not on offer" in await agent.error("relay_decision", id=key, answer="replcae")

        said = await agent.text("relay_decision", id=key, answer="replace")

    assert re.search(r"Design 2: .*U-\d+ changed", said)
    assert project.get("/diff")["revisions"][0]["origin"] == "user (relayed by a coding agent)"


async def test_a_brief_may_be_longer_than_feedback(server):
    project = server.project()
    brief = f"{BOOK}{' ' * 8000}\n\nCoaches can publish a timetable."
    async with over_http(server.url, project.cid) as agent:
        heard = await agent.call("submit_feedback", text=brief)

    assert (heard["outcome"], len(project.texts)) == ("published", 2)
