"""What a change to the PRD does to finished work, on every engine."""

import json
from threading import Event

from tests.support.author import author, step_of
from tests.support.devloop import eventually


def pending(project):
    project.settled()
    return project.items("/units", status="pending")


def test_a_changed_limit_resets_only_the_unit_that_holds_it(built):
    before, lockout = built.units, built.unit_of("locked")

    built.decide(built.say("Lock the account after 3 failed sign-in attempts."), "replace")

    (reset,) = pending(built)
    assert (reset["id"], reset["change"]) == (lockout["id"], "changed")
    assert "5 failed" not in json.dumps(reset["contract"])
    assert ["3 failed" in line for line in reset["redo"]["added"][:1]] == [True]
    assert ["5 failed" in line for line in reset["redo"]["dropped"][:1]] == [True]
    hashes = {key for key, one in built.units.items() if one["contract_hash"] != before[key]["contract_hash"]}
    assert hashes == {lockout["id"]}


def test_an_unrelated_addition_resets_none(built):
    before = built.units

    built.say("Members can export their visits as a CSV file.")

    assert [(one["change"], one["id"] in before) for one in pending(built)] == [("added", False)]
    unchanged = {"change": "unchanged"}
    assert {key: built.units[key] for key in before} == {key: one | unchanged for key, one in before.items()}


def test_white_space_a_priority_or_a_confirmation_resets_none(built):
    booking = built.requirement("book a class")

    built.edit(booking["id"], priority="must")
    built.edit(built.requirement("PostgreSQL")["id"], text="The back end  must use PostgreSQL．")
    built.run("POST", f"/items/{built.story_of(booking['id'])['id']}/confirm", base_rev=built.rev)

    assert (pending(built), built.settled()["prd_rev"]) == ([], built.rev)


def test_new_acceptance_criteria_reset_the_unit_of_their_story(built):
    unit = built.unit_of("book a class")

    built.edit(built.story_of(built.requirement("book a class")["id"])["id"], criteria=["A full class is refused."])

    assert [(one["id"], "A full class is refused." in one["redo"]["added"]) for one in pending(built)] == [
        (unit["id"], True)
    ]


def test_the_model_is_never_asked_about_an_unchanged_unit(claude):
    project = claude.project("Members can book a class.", "Sessions last 7 days.", "Staff can print a receipt.")
    project.accept()
    claude.model.calls.clear()

    project.edit(project.requirement("Sessions")["id"], text="Sessions last until sign-out.")
    project.settled()

    (asked,) = [json.loads(call.user) for call in claude.model.calls if step_of(call) in ("patch", "units")]
    assert [unit["requirements"] for unit in asked["to_revise"]] == [["R-002 Sessions last until sign-out."]]
    assert "to_place" not in asked


def test_cancelled_sms_sign_in_leaves_the_design_and_a_unit_removes_its_code(server):
    project = server.project("用户可以用密码登录。", "用户可以用短信验证码登录。", "用户可以修改头像。", handoff="auto")
    project.settled()
    project.pass_all_units()
    sms = project.unit_of("短信")

    project.decide(project.say("取消短信登录"), "replace")

    (removal,) = pending(project)
    assert (removal["removes"], removal["change"], removal["requirement_ids"]) == (sms["id"], "added", [])
    assert "用户可以用短信验证码登录" in removal["contract"]["acceptance_criteria"][0]
    rest = [one for one in project.units.values() if one["id"] != removal["id"]]
    assert "短信" not in json.dumps([rest, project.settled()["modules"]], ensure_ascii=False)


def test_a_unit_that_was_never_built_goes_without_a_removal_and_its_id_is_not_used_again(gym):
    sms, known = gym.unit_of("SMS"), set(gym.units)

    gym.remove(gym.requirement("SMS")["id"])
    gym.settled()
    assert set(gym.units) == known - {sms["id"]}
    gym.say("Members can rate a trainer.")
    gym.settled()

    assert gym.unit_of("rate a trainer")["id"] not in known
    assert gym.request("GET", f"/units/{sms['id']}").status_code == 404


def test_a_unit_that_passes_while_it_is_being_retired_still_gets_its_removal(claude):
    project = claude.project("Members can book a class.", "Staff can print a receipt.")
    project.accept()
    unit, release = project.unit_of("receipt"), Event()
    claude.model.respond = lambda call: (step_of(call) != "patch" or release.wait(60)) and author(call)
    claude.model.calls.clear()
    project.remove(project.requirement("receipt")["id"])
    eventually(lambda: "patch" in map(step_of, claude.model.calls))

    project.report(unit, "passed")
    release.set()

    assert [one["removes"] for one in pending(project)] == [None, None, unit["id"]]


def test_the_dependents_of_a_changed_unit_are_flagged_and_stay_passed_until_they_pass_again(built):
    lockout, booking = built.unit_of("locked"), built.unit_of("Only managers")
    edit = {"contract_hash": booking["contract_hash"], "depends_on": [lockout["id"]]}
    assert built.request("PATCH", f"/units/{booking['id']}", json=edit).json()["status"] == "passed"

    built.edit(built.requirement("locked")["id"], text="An account is locked after 3 failed sign-in attempts.")
    built.settled()

    flagged = built.units[booking["id"]]
    assert (flagged["status"], flagged["flagged_by"]) == ("passed", [lockout["id"]])
    assert built.report(flagged, "passed")["flagged_by"] == []


def test_a_changed_constraint_supersedes_its_adr_and_withdraws_the_action(gym):
    key = gym.requirement("PostgreSQL")["id"]
    (old,) = [one for one in gym.get("/architecture")["adrs"] if key in one["requirement_ids"]]

    gym.edit(key, text="The back end must use MySQL.")

    adrs = {one["id"]: one for one in gym.settled()["adrs"]}
    new = adrs[adrs[old["id"]]["superseded_by"]]
    assert (adrs[old["id"]]["status"], new["status"], new["supersedes"]) == ("superseded", "proposed", [old["id"]])
    assert "MySQL" in new["decision"]
    actions = {one["adr_id"]: one["status"] for one in gym.items("/actions")}
    assert (actions[old["id"]], actions[new["id"]]) == ("withdrawn", "pending")
    assert "PostgreSQL" not in json.dumps(gym.settled()["modules"])


def test_a_retired_requirement_leaves_no_word_in_the_module_map(server):
    project = server.project(
        *("# Orders", "Customers can create an order.", "Customers can pay for an order with PayPal."),
        *("Customers can pay an invoice by card.", "# Technology", "The back end must use MySQL."),
    )
    project.accept()
    assert "MySQL" in json.dumps(project.settled()["modules"])

    for words in ("PayPal", "MySQL"):
        project.remove(project.requirement(words)["id"])
        assert words not in json.dumps(project.settled()["modules"])


def test_an_insight_lapses_when_a_later_constraint_answers_it(gym):
    def about_sms():
        return [one["id"] for one in gym.settled()["insights"] if "SMS" in one["text"]]

    (first,) = about_sms()
    gym.say("The front end must use Vue 3.")
    assert about_sms() == [first]

    gym.say("The system must use Twilio.")

    assert about_sms() == []


def test_a_limit_that_is_changed_and_changed_back_needs_no_work(built):
    before, lockout = built.units, built.requirement("locked")

    built.edit(lockout["id"], text="An account is locked after 3 failed sign-in attempts.")
    assert (
        pending(built)[0]["contract"]["interfaces"] == before[built.unit_of("locked")["id"]]["contract"]["interfaces"]
    )
    built.edit(lockout["id"], text=lockout["text"])

    assert (pending(built), [one["flagged_by"] for one in built.units.values()]) == ([], [[]] * len(before))


def test_code_that_replaces_retired_code_comes_after_its_removal_and_a_repeat_keeps_it(gym):
    gym.pass_all_units()
    sms, paying = gym.unit_of("SMS"), gym.unit_of("by card")
    gym.say("Lock the account after 3 failed sign-in attempts.")
    for words in ("SMS", "by card"):
        gym.remove(gym.requirement(words)["id"])
    gym.say("Members can sign in with an SMS code.")
    gym.say("Members can pay for a membership by card or PayPal.")

    gym.accept()

    removal, new = pending(gym)
    assert (removal["removes"], removal["id"] in new["depends_on"]) == (paying["id"], True)
    assert (gym.unit_of("SMS")["id"], gym.unit_of("SMS")["status"]) == (sms["id"], "passed")


def test_a_retired_feature_leaves_the_map_once_its_code_is_removed(server):
    project = server.project(
        "# Loans", "Members can borrow a tool.", "# Payments", "Members can pay a late fee by card."
    )
    project.accept()
    project.pass_all_units()
    module = project.unit_of("late fee")["module"]

    project.remove(project.requirement("late fee")["id"])
    assert "late fee" not in json.dumps(project.settled()["modules"])
    project.pass_all_units()
    project.say("Members can return a tool.")

    assert module not in [one["name"] for one in project.settled()["modules"]]
    assert [one["title"] for one in pending(project)] == ["Members can return a tool"]


def test_a_reworded_constraint_leaves_its_accepted_adr_alone(gym):
    key = gym.requirement("PostgreSQL")["id"]
    (adr,) = [one for one in gym.get("/architecture")["adrs"] if key in one["requirement_ids"]]
    accepted = gym.post(f"/adrs/{adr['id']}/accept")

    gym.edit(key, text="The backend has to use PostgreSQL.")

    assert [one for one in gym.settled()["adrs"] if key in one["requirement_ids"]] == [accepted]
