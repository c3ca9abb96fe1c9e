"""All that some feedback changes is one review, whose lines are accepted, refused or reworded."""

import pytest
from bs4 import BeautifulSoup

from devloop.client.review_answers import line_answers
from devloop.project.errors import Invalid

NOTE = "Lock accounts after 3 attempts instead of 5. Drop the SMS code. Members can rate a trainer."


def lines_of(project):
    (review,) = [item for item in project.items("/inbox") if item["kind"] == "conflict"]
    return review["conflict"]["lines"]


def test_a_review_shows_each_line_before_and_after_with_its_cost(gym):
    gym.accept()
    gym.pass_all_units()

    review = gym.say(NOTE)["intervention"]

    sides = [
        (line["operation"], *([side["text"] for side in line[name]] for name in ("before", "after")))
        for line in lines_of(gym)
    ]
    assert sides == [
        (
            "reword",
            ["An account is locked after 5 failed sign-in attempts."],
            ["An account is locked after 3 failed sign-in attempts."],
        ),
        ("retire", ["Members can sign in with an SMS code."], []),
        ("add", [], ["Members can rate a trainer."]),
    ]
    assert [line["passed"] for line in gym.get(f"/interventions/{review['id']}/cost")["lines"]] == [1, 1, 0]
    (aside,) = BeautifulSoup(gym.page("index.html"), "lxml").select("aside[data-conflict]")
    assert [heading.text for heading in aside.select("h4")] == ["1. Reword", "2. Retire", "3. Add"]


def test_each_line_is_accepted_refused_or_reworded(gym):
    lockout, before = gym.requirement("locked")["id"], gym.texts
    review = gym.say(NOTE)

    result = gym.review(review, {"locked": "Lock an account after 4 tries.", "SMS": "refuse", "trainer": "refuse"})

    assert (result["outcome"], gym.items("/interventions")) == ("published", [])
    assert gym.texts == before | {lockout: "Lock an account after 4 tries."}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([{"line": 1, "option": "accept"}], "These lines have no answer: 2, 3."),
        ([{"line": 9, "option": "accept"}], "There is no line 9."),
        ([{"line": 1, "option": "acept"}], "acept is not on offer for line 1."),
    ],
)
def test_no_line_is_decided_by_omission_or_by_mistake(gym, lines, cause):
    key = gym.say(NOTE)["intervention"]["id"]

    refused = gym.request("POST", f"/interventions/{key}/resolve", json={"lines": lines})

    assert (refused.status_code, refused.json()["detail"], gym.rev) == (400, cause, 1)


def test_a_review_goes_away_once_the_prd_says_what_it_asks_for(gym):
    gym.say("Lock accounts after 3 attempts instead of 5.")
    gym.say("Drop the SMS code.")

    gym.edit(gym.requirement("locked")["id"], text="An account is locked after 3 failed sign-in attempts.")
    assert [line["operation"] for line in lines_of(gym)] == ["retire"]
    gym.remove(gym.requirement("SMS")["id"])

    assert (gym.items("/interventions"), "data-conflict" in gym.page("index.html")) == ([], False)


def test_a_new_priority_is_reviewed_and_keeps_the_words_and_their_source(gym):
    before = gym.requirement("book a class")

    gym.decide(gym.say("booking a class is an absolute must have"), "replace")

    after = gym.requirement("book a class")
    assert after == before | {"priority": "must", "rev": 2}


def test_a_term_is_redefined_and_a_question_is_answered(server):
    project = server.project(
        "# Pool\n## Requirements\n- Swimmers can book a lane.\n## Glossary\n- Off-peak: Before nine on weekdays.",
        "## Open questions\n- Do we rent towels?",
    )

    project.decide(project.say("Off-peak now means after eight at night.\n\nOn towels: yes, $2 each."), "replace")

    markdown = project.request("GET", "/export", params={"format": "markdown"}).text
    assert ("| Off-peak | after eight at night. |" in markdown, "\n- Do we rent towels?\n" in markdown) == (True, False)
    assert project.requirement("towels")["text"] == "Do we rent towels? On towels: yes, $2 each."


def test_an_unclear_remark_offers_the_nearest_requirements_and_goes_on_with_the_choice(server):
    project = server.project("Fuel receipts are uploaded within 7 days.", "Toll receipts are uploaded within 14 days.")
    toll = project.requirement("Toll")["id"]

    asked = project.say("make the receipts one 10 days")
    assert (asked["outcome"], set(asked["intervention"]["requirement_ids"])) == ("clarification", set(project.texts))
    project.decide(project.decide(asked, toll), "replace")

    assert list(project.texts.values()) == [
        "Fuel receipts are uploaded within 7 days.",
        "Toll receipts are uploaded within 10 days.",
    ]


def test_a_chosen_requirement_with_no_exact_edit_is_asked_for_in_full(gym):
    key = gym.requirement("cancel a membership")["id"]

    asked = gym.decide(gym.say("the membership cancelling bit isn't right, can you fix"), key)
    assert asked["intervention"]["questions"] == [f"How should {key} read? Write it in full."]
    gym.decide(gym.decide(asked, text="Managers and owners can cancel a membership."), "replace")

    assert (gym.texts[key], gym.items("/statements", sure=False)) == (
        "Managers and owners can cancel a membership.",
        [],
    )


def test_thanks_changes_nothing_and_asks_nothing(gym):
    assert (gym.say("Thanks, this looks great!")["outcome"], gym.items("/interventions")) == ("unchanged", [])


def test_answers_by_line_are_read_from_one_text():
    assert line_answers("1,4=yes; 3=Loans last 12 days; renewals too.; rest=refuse", [1, 2, 3, 4]) == [
        {"line": 1, "option": "accept"},
        {"line": 4, "option": "accept"},
        {"line": 3, "text": "Loans last 12 days; renewals too."},
        {"line": 2, "option": "refuse"},
    ]
    assert line_answers("The limit is 2 = two items", [1]) == []
    with pytest.raises(Invalid, match="Nothing follows 1="):
        line_answers("1=; 2=accept", [1, 2])
