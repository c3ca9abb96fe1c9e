import pytest
from bs4 import BeautifulSoup

from tests.support.site_rules import site_faults

THREE_ATTEMPTS = "Lock the account after 3 failed sign-in attempts."


def asides(project):
    return [one["data-conflict"] for one in BeautifulSoup(project.page("index.html"), "lxml").select("[data-conflict]")]


def test_keep_leaves_the_prd_as_it_stands(gym):
    before = gym.texts

    result = gym.decide(gym.say(THREE_ATTEMPTS), "keep")

    assert (result["outcome"], result["prd_rev"]) == ("unchanged", 1)
    assert (gym.texts, gym.items("/interventions"), asides(gym)) == (before, [], [])
    assert any(THREE_ATTEMPTS in path.read_text() for path in (gym.folder / "inputs").iterdir())


def test_each_conflict_has_its_own_aside_and_other_feedback_goes_on(gym):
    first, second = gym.say(THREE_ATTEMPTS), gym.say("Switch the back end to MongoDB.")
    assert gym.rev == 1

    assert gym.say("Members can rate a trainer.")["outcome"] == "published"

    assert asides(gym) == [first["intervention"]["id"], second["intervention"]["id"]]
    assert gym.get(f"/runs/{first['call_id']}")["status"] == "paused"
    gym.decide(first, "replace")
    assert asides(gym) == [second["intervention"]["id"]]
    assert gym.get(f"/runs/{first['call_id']}")["status"] == "done"
    assert "data-conflict" not in gym.page("index.html", rev=2)


def test_each_change_of_held_feedback_is_decided_by_itself(gym):
    conflict = gym.say(f"{THREE_ATTEMPTS} Members can rate a trainer. Switch the back end to MongoDB.")
    (review,) = gym.items("/inbox")[:1]
    assert (conflict["outcome"], gym.rev) == ("conflict", 1)

    gym.review(review, {"5 failed": "refuse", "MongoDB": "accept", "rate a trainer": "accept"})
    assert gym.requirement("rate a trainer")["source"]["call_id"] == conflict["call_id"]

    said = " ".join(gym.texts.values())
    assert ("5 failed" in said, "MongoDB" in said, "PostgreSQL" in said) == (True, True, False)
    assert said.count("rate a trainer") == 1
    assert site_faults(gym.folder / "prd") == []


def test_a_removal_names_every_requirement_and_a_reading_retires_only_one(gym):
    email, sms = gym.requirement("email")["id"], gym.requirement("SMS")["id"]
    conflict = gym.say("Drop sign-in.")
    assert set(conflict["intervention"]["requirement_ids"]) >= {email, sms}

    (only_sms,) = [one["id"] for one in conflict["intervention"]["options"][2:] if "SMS" in one["label"]][:1]
    gym.decide(conflict, only_sms)

    assert (email in gym.texts, sms in gym.texts) == (True, False)
    assert "Drop sign-in." not in gym.texts.values()


def test_a_person_can_answer_in_their_own_words(gym):
    lockout = gym.requirement("locked")["id"]

    gym.decide(gym.say(THREE_ATTEMPTS), text="An account is locked after 4 failed sign-in attempts.")

    assert gym.texts[lockout] == "An account is locked after 4 failed sign-in attempts."
    assert THREE_ATTEMPTS not in gym.texts.values()


def test_an_answer_that_says_nothing_leaves_the_conflict_open(gym):
    conflict = gym.say(THREE_ATTEMPTS)

    result = gym.decide(conflict, text="hmm???")

    assert (result["outcome"], result["error"]["code"]) == ("failed", "unclear_answer")
    assert gym.items("/interventions") == [conflict["intervention"]]


def test_a_decision_does_not_reach_a_requirement_that_changed_meanwhile(gym):
    lockout = gym.requirement("locked")["id"]
    conflict = gym.say(THREE_ATTEMPTS)
    gym.edit(lockout, text="An account is locked after 10 failed sign-in attempts.")

    again = gym.decide(conflict, "replace")

    assert (again["outcome"], again["intervention"]["requirement_ids"]) == ("conflict", [lockout])
    assert "10" in gym.texts[lockout]
    gym.decide(again, "replace")
    assert "3" in gym.texts[lockout]


def test_a_changed_number_keeps_the_other_conditions(gym):
    gym.say("Refund within 7 days, admins only, audited")

    gym.decide(gym.say("Change the refund window to 14 days."), "replace")

    assert gym.requirement("efund")["text"] == "Refund within 14 days, admins only, audited"


def test_a_first_brief_that_contradicts_itself_is_published_without_either_side(server):
    project = server.project(
        "Guests can book a room.", "A booking is held for 10 minutes.", "A booking is held for 30 minutes."
    )

    assert (project.first["outcome"], project.rev, len(asides(project))) == ("conflict", 1, 1)
    assert list(project.texts.values()) == ["Guests can book a room."]
    project.decide(project.first, "keep")
    assert list(project.texts.values()) == ["Guests can book a room.", "A booking is held for 10 minutes."]
    assert "Declined" in project.page("product/original-req.html")
    assert site_faults(project.folder / "prd") == []


def test_a_brief_that_is_nothing_but_a_contradiction_still_gets_a_site(server):
    project = server.project("A booking is held for 10 minutes.", "A booking is held for 30 minutes.")

    assert (project.texts, site_faults(project.folder / "prd")) == ({}, [])
    project.decide(project.first, "replace")
    assert list(project.texts.values()) == ["A booking is held for 30 minutes."]


def test_a_wrong_or_second_answer_is_refused(gym):
    conflict = gym.say(THREE_ATTEMPTS)
    path = f"/interventions/{conflict['intervention']['id']}/resolve"

    wrong = gym.request("POST", path, json={"option": "both"})
    assert (wrong.status_code, "replace, keep" in wrong.json()["remedy"]) == (400, True)
    assert gym.request("POST", path, json={}).status_code == 400
    gym.decide(conflict, "keep")
    assert gym.request("POST", path, json={"option": "replace"}).status_code == 409
    assert gym.request("POST", "/interventions/i-0/resolve", json={"option": "keep"}).status_code == 404


def test_vague_input_is_asked_about_and_the_answer_continues_the_run(server):
    project = server.project()

    asked = project.say("make it better")
    assert (asked["ok"], asked["outcome"], asked["prd_rev"]) == (True, "clarification", 0)
    assert asked["intervention"]["questions"]
    answered = project.decide(asked, text="Players can steer a snake with the arrow keys.")

    assert (answered["outcome"], project.items("/interventions")) == ("published", [])
    assert list(project.texts.values()) == ["Players can steer a snake with the arrow keys."]


def test_a_question_can_be_dismissed(gym):
    result = gym.decide(gym.say("优化一下"), "dismiss")

    assert (result["outcome"], gym.rev, gym.items("/interventions")) == ("unchanged", 1, [])


def test_an_answer_that_only_points_at_a_side_is_not_taken_for_a_requirement(gym):
    before = gym.texts

    result = gym.decide(gym.say(THREE_ATTEMPTS), text="Use the new one.")

    assert (result["error"]["code"], gym.texts) == ("unclear_answer", before)


def test_an_answer_leaves_the_earlier_statements_that_it_does_not_contradict(server):
    exports = ["Users can export reports as PDF.", "Users can also export reports as CSV."]
    project = server.project(exports[0], "Users cannot export reports as PDF.")

    result = project.decide(project.first, text=exports[1])

    assert sorted(project.texts.values()) == sorted(exports)
    assert "cannot export" in result["change_summary"]


def test_an_open_conflict_says_when_its_requirement_has_changed(gym):
    three, four = gym.say(THREE_ATTEMPTS), gym.say(THREE_ATTEMPTS.replace("3", "4"))

    gym.decide(three, "replace")

    (waiting,) = gym.items("/interventions")
    assert (waiting["id"], "revision 2" in waiting["detail"]) == (four["intervention"]["id"], True)
    assert "5 failed" not in BeautifulSoup(gym.page("index.html"), "lxml").select_one("[data-conflict] .card").text


def test_a_call_id_cannot_be_used_for_another_decision(gym):
    path = f"/interventions/{gym.say(THREE_ATTEMPTS)['intervention']['id']}/resolve"
    first = gym.run("POST", path, option="keep", call_id="d")

    assert gym.run("POST", path, option="keep", call_id="d") == first
    assert gym.request("POST", path, json={"option": "replace", "call_id": "d"}).status_code == 409


def test_megabytes_are_no_repeat_of_megabits(server):
    assert server.project("Uploads are limited to 10 Mb.").say("Uploads are limited to 10 MB.")["outcome"] == "conflict"


@pytest.mark.parametrize("ending", ["自动关闭。", "自动取消。", "自动删除。"])
def test_a_new_deadline_for_what_closes_by_itself_is_no_removal(server, ending):
    project = server.project("用户可以下单。", f"订单15分钟未支付{ending}")

    project.decide(project.say(f"订单30分钟未支付{ending}"), "replace")

    assert list(project.texts.values()) == ["用户可以下单。", f"订单30分钟未支付{ending}"]


def test_vague_words_do_not_name_the_product_that_their_answer_describes(server):
    project = server.project()

    project.decide(project.say("做得好看一点"), text="会员可以预约课程。")

    assert "好看" not in project.get()["name"]
