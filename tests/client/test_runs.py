"""Sending, deciding and editing, which start runs."""

from threading import Event

import pytest

from devloop.client.api import Api
from devloop.project.errors import Unavailable
from tests.support.author import amended, author, writing
from tests.support.standin import BAD_KEY

FEWER = "Lock an account after 3 failed logins."


def test_a_file_is_drafted_and_the_design_that_follows_is_waited_for(server, devloop, tmp_path):
    project = devloop.at(server.project(handoff="auto"))
    (brief := tmp_path / "团购.md").write_text("# 团购\n\n- 团长可以发起团购。\n")

    result = devloop.json("send", brief, "--origin", "小王")

    assert (result["prd_rev"], result["design"]["prd_rev"]) == (1, 1)
    assert project.requirement("发起团购")["source"]["origin"] == "小王"
    assert devloop.json("send", "团长可以发起团购。")["design"] is None


def test_what_a_file_holds_and_the_run_did_not_read_is_named(server, devloop, tmp_path):
    devloop.at(server.project())
    (page := tmp_path / "brief.html").write_text("<p>Cooks can print a menu.<p><s>Cooks can fax it.</s>")

    assert "Not read from the file:\n  Struck-out passages (1): Cooks can fax it." in devloop("send", page).out
    assert devloop.json("send", page)["left_out"] == ["Struck-out passages (1): Cooks can fax it."]


def test_a_mistyped_file_name_is_not_sent_as_feedback(shop, devloop):
    assert "There is no file breif.md" in devloop("send", "breif.md", code=1).err
    assert shop.rev == 1


def test_a_conflict_shows_its_cost_and_changes_nothing_until_it_is_answered(shop, devloop):
    shop.approve_change()
    shop.pass_all_units()
    unit = shop.unit_of("failed logins")["id"]
    key = devloop.json("send", FEWER, code=3)["intervention"]["id"]

    assert devloop("inbox").rows[0][:3] == [shop.pid, key, "conflict"]
    assert "of which 1 had passed" in devloop("decide", key, code=3).out
    assert [one["id"] for one in devloop.json("decide", key, "replace", "--dry-run")["units"]] == [unit]
    assert "not on offer" in devloop("decide", key, "replcae", code=1).err
    assert shop.rev == 1

    decided = devloop("decide", key, "replace")

    assert f"redo    {unit}" in decided.err
    assert f"redo {unit}" in decided.out
    assert [row[0] for row in devloop("units", "--status", "pending").rows] == [unit]


def test_keeping_the_prd_releases_the_design_that_a_conflict_held(shop, devloop):
    devloop("send", FEWER, code=3)
    assert devloop.json("send", "Customers can rate a product.")["design"] is None

    kept = devloop.json("decide", shop.requirement("failed logins")["id"], "keep")

    assert len(kept["design"]["diff"]["added"]) == 1


def test_a_blocked_unit_is_answered_by_its_own_id(shop, devloop):
    shop.approve_change()
    unit = shop.unit_of("export")
    shop.report(unit, "blocked", detail="Which file format?")

    assert "Which file format?" in devloop("decide", unit["id"], code=3).out
    devloop("decide", unit["id"], "Orders are exported as CSV.", code=3)

    assert "exported as CSV" in devloop("units", "context", unit["id"]).out
    assert shop.units[unit["id"]]["status"] == "pending"


def test_a_requirement_is_edited_and_removed_and_keeps_its_history(shop, devloop):
    key = shop.requirement("failed logins")["id"]

    assert "Reopens" in devloop("requirements", "edit", key, FEWER, "--dry-run").out
    assert shop.rev == 1
    devloop("requirements", "edit", key, FEWER)
    assert f"+ {key} {FEWER}" in devloop("diff").out
    assert "remove " in devloop("requirements", "remove", key).err

    assert [one["rev"] for one in devloop.json("requirements", "show", key)["history"]] == [1, 2, 3]
    assert [row[0] for row in devloop("requirements", "--status", "removed").rows] == [key]


def test_a_storys_criteria_are_replaced(shop, devloop):
    key = shop.story_of(shop.requirement("export")["id"])["id"]

    devloop("stories", "edit", key, "--criterion", "The file is CSV.", "--criterion", "[1] is a footnote.")

    assert "- [1] is a footnote." in devloop("stories", "show", key).out
    devloop("stories", "move", key, "ready")
    assert [row[0] for row in devloop("stories", "--status", "ready").rows] == [key]


def test_a_failed_run_says_how_to_resume_it_and_what_it_cost(claude, devloop):
    devloop.at(claude.project())
    claude.model.respond = amended(chapters=writing("flows", lambda *_: BAD_KEY))
    hint = devloop("send", "Members can book a class.", code=1).out.split("To try again: devloop ")[1].split()
    claude.model.respond = author

    assert " tokens, $" in devloop(*hint).out


def test_an_edit_that_may_reopen_nothing_does_not_claim_that_it_will(shop, devloop):
    edit = ("requirements", "edit", (now := shop.requirement("failed logins"))["id"])

    assert devloop(*edit, now["text"], "--kind", now["kind"], "--dry-run").out == "Reopens nothing.\n"
    assert "At most" in devloop(*edit, "--kind", "constraint", "--dry-run").err


def test_a_run_is_cancelled(claude, devloop):
    project, released = devloop.at(claude.project()), Event()
    claude.model.respond = amended(plan=lambda *_: released.wait(60) and None)
    call_id = project.start("Members can book a class.")

    try:
        assert "devloop resume " in devloop("cancel", call_id).out
    finally:
        released.set()
    assert project.result(call_id)["outcome"] == "failed"


def test_a_failed_run_that_cannot_be_resumed_is_dismissed_as_the_inbox_advises(claude, devloop):
    project, released = devloop.at(claude.project("Lock an account after 5 failed logins.")), Event()
    conflict = project.say(FEWER)["intervention"]["id"]
    claude.model.respond = lambda call: released.wait(60) and author(call)
    project.request("POST", f"/interventions/{conflict}/resolve", json={"option": "replace"})
    stale = project.request("PATCH", "/requirements/R-001", json={"priority": "must", "base_rev": 1}).json()["call_id"]
    released.set()
    assert project.result(stale)["error"]["code"] == "stale_edit"

    assert f"devloop cancel {stale}" in devloop("inbox").err
    devloop("cancel", stale)

    assert [row[2] for row in devloop("inbox").rows] == ["handoff"]


def test_a_folder_and_a_server_are_not_named_together(devloop, tmp_path):
    assert "Give one of them" in devloop("design", "--out", tmp_path, "--project", "shop", code=1).err


@pytest.mark.parametrize("lost", ["runs", "interventions"])
def test_a_run_is_shown_to_its_end_though_a_read_is_lost(shop, devloop, monkeypatch, lost):
    send, failures = Api.send, [Unavailable("No DevLoop answers.", remedy="Start it.")]

    async def lossy(api, method, *path, **options):
        if lost in path and failures:
            raise failures.pop()
        return await send(api, method, *path, **options)

    monkeypatch.setattr(Api, "send", lossy)
    said = devloop("send", "Customers can rate a product.")

    assert "went away" in said.err
    assert "sdd/index.html" in said.out
