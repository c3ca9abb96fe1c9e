"""Each preview is compared with what the decision or the edit then does."""

from contextlib import contextmanager

import pytest


@pytest.fixture
def built(gym):
    gym.pass_all_units()
    return gym


@contextmanager
def costing(project, cost):
    units, stories = project.units, {one["id"]: one for one in project.items("/stories")}
    yield
    project.settled()
    now, told = project.units, {one["id"]: one["rev"] for one in project.items("/stories")}
    effects = {key: "redo" for key in units.keys() & now if now[key]["contract_hash"] != units[key]["contract_hash"]}
    effects |= dict.fromkeys(units.keys() - now, "remove")
    flagged = {key for key in units.keys() - effects if now[key]["flagged_by"] != units[key]["flagged_by"]}
    assert {one["id"]: one["effect"] for one in cost["units"]} == effects
    assert {one["id"] for one in cost["flagged"]} == flagged
    assert {one["id"] for one in cost["stories"]} == {key for key in stories if told.get(key) != stories[key]["rev"]}
    assert cost["passed"] == sum(units[key]["status"] == "passed" for key in effects)


@pytest.mark.parametrize(
    ("feedback", "option", "reopens"),
    [
        ("Lock the account after 3 failed sign-in attempts.", "replace", True),
        ("Lock the account after 3 failed sign-in attempts.", "keep", False),
        ("Drop sign-in.", "reading-2", True),
        ("Members cannot sign in.", "replace", True),
    ],
)
def test_a_decision_reopens_what_its_preview_said(built, feedback, option, reopens):
    conflict = built.say(feedback)["intervention"]
    costs = {one["id"]: one for one in built.get(f"/interventions/{conflict['id']}/cost")["options"]}
    assert (list(costs), bool(costs[option]["passed"])) == ([one["id"] for one in conflict["options"]], reopens)

    with costing(built, costs[option]):
        built.decide(conflict, option)

    assert built.request("GET", f"/interventions/{conflict['id']}/cost").status_code == 409


def test_edits_reopen_what_their_previews_said(built):
    key = built.requirement("PostgreSQL")["id"]
    cost = built.get(f"/requirements/{key}/cost")
    assert cost["flagged"]
    with costing(built, cost):
        built.edit(key, text="The back end must use PostgreSQL 16.")

    story = built.story_of(built.requirement("refund")["id"])
    with costing(built, built.get(f"/stories/{story['id']}/cost")):
        built.edit(story["id"], criteria=["A refund reaches the card within 5 days."])

    for words in ("SMS code", "pay for a membership", "Personal training"):
        key = built.requirement(words)["id"]
        with costing(built, built.get(f"/requirements/{key}/cost", action="remove")):
            built.remove(key)

    assert built.request("GET", f"/requirements/{key}/cost", params={"action": "burn"}).status_code == 400
