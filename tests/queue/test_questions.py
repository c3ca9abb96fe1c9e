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


def test_an_answer_reaches_the_next_executor_and_what_it_adds_to_the_prd_is_reviewed(shop):
    unit_id, asked = block(shop)

    result = shop.decide(asked, text="Every table must be backed up for 7 years.")

    assert (result["outcome"], shop.rev) == ("conflict", 1)
    shop.decide(result, "replace")
    assert shop.requirement("7 years")["rev"] == 2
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
        {"text": "I fixed the test database, try again"},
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


def lending(server, question):
    project = server.project("A loan lasts 7 days.", "A reservation is held for 7 days.")
    project.accept()
    project.approve_change()
    unit = project.unit_of("loan lasts")
    finish(project, claim(project, unit_id=unit["id"]), "blocked", detail=question)
    return project, project.items("/interventions")[0]


def test_an_answer_is_read_with_its_question_and_reaches_the_executor_once_its_edit_is_accepted(server):
    project, asked = lending(server, "Should a loan last longer than 7 days?")

    project.decide(project.decide(asked, text="Yes, make it 14"), "replace")

    assert sorted(project.texts.values()) == ["A loan lasts 14 days.", "A reservation is held for 7 days."]
    project.settled()
    project.approve_change()
    claimed = claim(project, unit_id=asked["unit_id"])
    assert [answer["answer"] for answer in claimed["context"]["answers"]] == ["Yes, make it 14"]


def test_skip_it_drops_the_unit(server):
    project, asked = lending(server, "The calendar service is gone. What now?")

    project.decide(project.decide(asked, text="Skip it"), "replace")
    project.settled()

    assert not project.texts.keys() & set(asked["requirement_ids"])
    assert asked["unit_id"] not in project.units
