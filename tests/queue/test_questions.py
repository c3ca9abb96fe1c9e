"""A unit that cannot go on asks a person."""

import pytest

from tests.support.devloop import until
from tests.support.executors import claim, finish


def block(project, status="blocked"):
    claimed = claim(project)
    finish(project, claimed, status, detail="Which version?")
    (asked,) = project.items("/interventions")
    return claimed["unit"]["id"], asked


@pytest.mark.parametrize("status", ["blocked", "exhausted"])
def test_a_unit_that_cannot_go_on_asks_a_person(shop, status):
    with shop.events() as events:
        unit_id, asked = block(shop, status)
        *_, (_, _, heard) = until(events, "human_intervention_needed")

    assert (asked["reason"], asked["unit_id"], asked["detail"]) == (f"unit_{status}", unit_id, "Which version?")
    assert heard.items() >= asked.items()
    assert claim(shop) is None


def test_the_answer_becomes_feedback_frees_the_unit_and_reaches_its_next_executor(shop):
    unit_id, asked = block(shop)

    result = shop.decide(asked, text="Every table must be backed up for 7 years.")

    assert (result["outcome"], shop.requirement("7 years")["rev"]) == ("published", 2)
    claimed = claim(shop)
    assert (claimed["unit"]["id"], shop.items("/interventions")) == (unit_id, [])
    assert claimed["context"]["answers"] == [
        {"question": "Which version?", "answer": "Every table must be backed up for 7 years."}
    ]
    assert shop.request("POST", f"/interventions/{asked['id']}/resolve", json={"option": "retry"}).status_code == 409


@pytest.mark.parametrize(
    "answer",
    [
        {"text": "Try again, the database was down."},
        {"text": "Version 16 is fine, go ahead."},
        {"text": "用 16 就行。"},
        {"option": "retry"},
    ],
)
def test_an_answer_that_holds_no_requirement_frees_the_unit_all_the_same(shop, answer):
    unit_id, asked = block(shop)

    assert shop.decide(asked, **answer)["outcome"] == "unchanged"

    claimed = claim(shop)
    assert (claimed["unit"]["id"], shop.items("/interventions")) == (unit_id, [])
    assert answer.get("text", "Which version?") in claimed["markdown"]


def test_a_question_lapses_when_its_unit_is_retried_or_changed(shop):
    unit_id, _ = block(shop)
    shop.post(f"/units/{unit_id}/retry")
    assert shop.items("/interventions") == []
    block(shop)

    shop.edit(shop.requirement("PostgreSQL")["id"], text="The back end must use PostgreSQL 17.")
    shop.settled()

    assert (shop.items("/interventions"), shop.units[unit_id]["status"]) == ([], "pending")


def test_an_answer_that_is_overruled_never_reaches_the_executor(shop):
    _, asked = block(shop)

    shop.decide(shop.decide(asked, text="The back end must use MySQL."), "keep")

    assert "MySQL" not in claim(shop)["markdown"]
