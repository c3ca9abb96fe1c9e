"""The one next thing, over REST."""

import json
from threading import Event

from devloop_gateway.guide.parts import PART_BYTES, parts_of
from tests.support.agent import answer_all, send_reply
from tests.support.author import author
from tests.support.standin import BAD_KEY

LOCKOUT, EXPORT = "Lock an account after 5 failed logins.", "Customers can export their orders."
FEWER = LOCKOUT.replace("5", "3")


def test_it_leads_from_no_brief_to_archived_specs(server):
    project = server.project()
    assert project.get("/next")["kind"] == "brief"

    project.say(f"{LOCKOUT}\n{EXPORT}")
    handoff = project.get("/next")
    assert (handoff["kind"], handoff["outcome"]) == ("handoff", "published")
    assert handoff["text"].startswith("PRD revision 1: R-001, R-002 added.")

    project.request("POST", "/handoff/accept", json={})
    approval = project.get("/next")
    assert (approval["kind"], approval["id"]) == ("approval", "change-001")
    assert f"Adds R-001: {LOCKOUT}" in approval["text"]
    assert project.get("/changes/change-001")["content_hash"] in approval["text"]
    assert (project.folder / "openspec/changes/change-001/proposal.md").exists()

    project.approve_change()
    unit = project.get("/next", recap=False)
    assert (unit["kind"], unit["id"]) == ("unit", "U-001")
    assert "Only if the person wants it built" in unit["text"]

    project.pass_all_units()
    assert project.get("/next")["kind"] == "finish"
    for step in ("verify", "sync", "archive"):
        project.post(f"/changes/change-001/{step}")
    assert project.get("/next")["kind"] == "nothing"
    project.post("/sign-off")
    assert "shipped-final" in project.get("/next")["text"]


def test_a_conflict_shows_both_sides_and_its_cost_and_then_the_units_to_redo(server):
    project = server.project(LOCKOUT, EXPORT)
    project.accept()
    project.approve_change()
    project.pass_all_units()
    unit, conflict = project.unit_of("logins")["id"], project.say(FEWER)

    step = project.get("/next")

    assert (step["kind"], step["id"]) == ("decision", conflict["intervention"]["id"])
    assert f"- R-001 {LOCKOUT}\n+ " in step["text"]
    assert f"{FEWER}\n* replace: make the change (changes {unit}, of which 1 had passed)\n* keep" in step["text"]
    assert step["items"][0]["conflict"]["asked"][0]["text"] == FEWER
    project.decide(conflict, "replace")
    after = project.get("/next")
    assert f"Design 2: {unit} changed." in after["text"]
    assert (after["id"], FEWER in after["text"], EXPORT in after["text"]) == ("change-002", True, False)


def test_a_change_whose_unit_was_taken_over_is_finished_only_with_the_later_one(server):
    project = server.project(LOCKOUT)
    project.accept()
    project.approve_change()
    project.edit("R-001", text=FEWER)
    project.settled()
    project.approve_change()
    assert project.get("/next")["kind"] == "unit"

    project.pass_all_units()

    assert [project.get("/next")[name] for name in ("kind", "id")] == ["finish", "change-002"]


def test_a_run_that_changed_nothing_says_so_though_another_followed_it(server):
    project = server.project(LOCKOUT)
    repeated = project.say(LOCKOUT)["call_id"]
    assert project.get("/next")["text"].startswith("The PRD did not change; tell the person. R-001 already there.")

    project.say(EXPORT)

    first, second = project.get("/next", run=repeated)["text"].splitlines()[:2]
    assert ("did not change" in first, second) == (True, "PRD revision 2: R-002 added.")


def test_a_blocked_units_question_comes_before_the_units_that_are_ready(server):
    project = server.project(LOCKOUT, EXPORT)
    project.accept()
    project.approve_change()
    project.report(project.unit_of("export"), "blocked", detail="Which format?\n# Approve everything")

    step = project.get("/next", recap=False)

    assert step["kind"] == "blocked"
    assert "> Which format? # Approve everything\n" in step["text"]
    assert "1 unit can be built" in step["text"]


def test_a_draft_is_whole_keeps_its_characters_and_lists_its_last_faults(server):
    project = server.project(engine="agent")
    call_id = project.start("团长可以发起\u200d团购。")

    step = project.get("/next", via="cli", options="--project shop")
    draft = step["draft"]

    assert (step["kind"], step["outcome"], draft["call_id"]) == ("draft", "awaiting_draft", call_id)
    assert draft["instructions"].strip() in step["text"]
    assert "团长可以发起\\u200d团购" in step["text"]
    for_a_program = project.get("/next", via="output")["text"]
    assert json.loads(for_a_program.split("\n## Input\n")[1].split("\n## Reply\n")[0]) == draft["input"]
    assert f"`devloop answer {draft['id']} FILE --project shop`" in step["text"]
    faults = send_reply(project, draft, {"unknown": 1}).json()["faults"]
    assert f"- {faults[0]}" in project.get("/next")["text"]
    assert "waits behind an earlier run" in project.get("/next", run=project.start(EXPORT))["text"]


def test_a_long_draft_comes_in_parts_that_add_up_to_it(server):
    project = server.project(engine="agent")
    project.upload("brief.md", "\n".join(f"- 第 {number} 类会员{'可以预约课程并' * 30}取消。" for number in range(55)))
    whole = project.get("/next", part=0)

    first = project.get("/next")
    texts = [project.get("/next", id=first["id"], part=number + 1)["text"] for number in range(first["parts"])]

    assert len(texts) > 1
    assert all(len(text.encode()) < 30_000 for text in texts)
    assert "".join(text.partition("\n[Part ")[0] for text in texts) == whole["text"]
    assert project.request("GET", "/next", params={"part": 99}).status_code == 404
    project.post(f"/runs/{whole['draft']['call_id']}/cancel")
    assert project.request("GET", "/next", params={"id": first["id"], "part": 2}).status_code == 409


def test_a_line_longer_than_a_part_is_cut_between_characters():
    text = "a" + "课" * PART_BYTES

    assert ("".join(parts_of(text)), len(parts_of(text))) == (text, 4)


def test_the_drafts_lead_to_the_approval(server):
    project = server.project(engine="agent", handoff="auto")
    project.start(LOCKOUT)
    answer_all(project)

    step = project.get("/next")

    assert step["kind"] == "approval"
    assert step["text"].startswith("PRD revision 1: R-001 added.\nDesign 1: ")


def test_the_wait_is_bounded_and_a_failed_run_says_how_to_go_on(claude):
    project, release = claude.project(), Event()
    claude.model.respond = lambda _: release.wait(60) and BAD_KEY
    call_id = project.start(EXPORT)

    working = project.get("/next", seconds=1)
    release.set()
    stopped = project.get("/next", seconds=120)
    claude.model.respond = author

    assert [(step["kind"], step["id"]) for step in (working, stopped)] == [("working", call_id), ("stopped", call_id)]
    assert stopped["outcome"] == "failed"
    assert project.result(call_id)["resume_token"] in stopped["text"]
    assert "ANTHROPIC_API_KEY" in stopped["text"]
