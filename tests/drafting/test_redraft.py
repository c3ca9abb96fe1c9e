"""A project that the rules engine began moves to a coding agent."""

import pytest
from bs4 import BeautifulSoup

from tests.drafting.stories import current_text, faults_of, steps
from tests.support.agent import answer_all, next_draft
from tests.support.author import reply_to, requirements_of
from tests.support.devloop import checked
from tests.support.site_rules import site_faults

BRIEF = (
    "# What it should do",
    "- Members can sign in with a password.",
    "- Members can book a class.",
    "- Members can hire a towel.",
    "- Members can rate a trainer.",
    "- Sessions last 7 days.",
    "- We must do better than last year.",
)
EDITED = "Sessions last 30 days."


def redraft(project):
    checked(project.request("PATCH", json={"engine": "agent"}))
    return project.run("POST", "/redraft")["call_id"]


def listed(plan, key):
    return next(requirement for requirement in requirements_of(plan) if requirement["id"] == key)


def tidy(plan, _):
    """Retires the junk, and gives the feature a better name."""
    junk = requirements_of(plan)[-1]
    plan["features"] = [{"name": "Gym", "requirements": requirements_of(plan)[:-1]}]
    plan["context"] = {"goal": junk["statements"]}


@pytest.fixture
def begun(server):
    project = server.project(*BRIEF)
    ids = {words: project.requirement(words)["id"] for words in ("Sessions", "rate", "towel")}
    project.edit(ids["Sessions"], text=EDITED)
    project.edit(ids["rate"], priority="could")
    project.remove(ids["towel"])
    assert project.rev == 4
    project.accept()
    project.report(project.unit_of("sign in"), "passed")
    return project


def test_a_redraft_keeps_ids_and_what_people_decided_and_retires_junk(begun):
    before, passed, junk = begun.texts, begun.unit_of("sign in"), begun.requirement("do better")["id"]

    call_id = redraft(begun)

    assert steps(answer_all(begun, redraft=tidy)) == ["redraft", "chapters", "architecture", "units"]
    assert (begun.result(call_id)["engine"], begun.get()["design_status"]) == ("agent", "current")
    assert begun.texts == {key: text for key, text in before.items() if key != junk}
    assert (begun.requirement("Sessions")["text"], begun.requirement("rate")["priority"]) == (EDITED, "could")
    kept = begun.unit_of("sign in")
    assert [kept[name] for name in ("id", "contract_hash")] == [passed[name] for name in ("id", "contract_hash")]
    assert (kept["status"], [module["name"] for module in begun.settled()["modules"]]) == ("passed", ["Gym"])
    assert [words for words in ("towel", "7 days", "do better") if words in current_text(begun)] == []
    assert site_faults(begun.folder / "prd") == []


def test_a_reworded_requirement_keeps_its_id_and_reopens_its_passed_unit(begun):
    text, passed = "Members can sign in with an email address and a password.", begun.unit_of("sign in")
    redraft(begun)

    answer_all(begun, redraft=lambda plan, _: listed(plan, "R-001").update(text=text))

    unit = begun.unit_of("sign in")
    assert (begun.texts["R-001"], unit["id"], unit["status"]) == (text, passed["id"], "pending")


def test_a_redraft_may_not_reword_what_a_person_wrote(begun):
    redraft(begun)
    plan = reply_to(draft := next_draft(begun))
    key = begun.requirement("Sessions")["id"]
    listed(plan, key)["text"] = "Sessions last 7 days."

    assert f"A person settled {key}" in faults_of(begun, draft, plan)


def test_a_redraft_must_give_a_feature_to_what_a_person_wrote(begun):
    redraft(begun)
    plan = reply_to(draft := next_draft(begun))
    key = begun.requirement("Sessions")["id"]
    for feature in plan["features"]:
        feature["requirements"] = [one for one in feature["requirements"] if one["id"] != key]

    assert f"A person settled {key}. Put each in a feature" in faults_of(begun, draft, plan)


def test_a_priority_that_the_brief_gave_survives(server):
    project = server.project("| Requirement | Priority |", "|---|---|", "| Members can book a class. | Could |")
    assert project.requirement("book")["priority"] == "could"

    redraft(project)
    answer_all(project)

    assert (project.rev, project.requirement("book")["priority"]) == (2, "could")


def live_items(file):
    """An item's last record on a page is the one that a reader sees."""
    page = BeautifulSoup(file.read_text(), "html.parser")
    groups = {item["data-item"]: item.find_parent("section")["data-group"] for item in page.select("[data-item]")}
    return {key for key, group in groups.items() if group != "retired"}


def test_what_a_redraft_moves_is_shown_as_live_only_in_its_new_feature(begun):
    was = begun.requirement("book")
    redraft(begun)
    answer_all(begun, redraft=tidy)

    home = begun.requirement("book")["feature_id"]
    pages = {file.stem.upper(): live_items(file) for file in (begun.folder / "prd/feature").glob("f-*.html")}
    assert home != was["feature_id"]
    for key in (*begun.texts, *(story["id"] for story in begun.items("/stories"))):
        assert [name for name, live in pages.items() if key in live] == [home], key


def test_a_redraft_on_rules_is_refused_and_changes_nothing(begun):
    rev = begun.rev

    result = begun.run("POST", "/redraft")

    assert (result["outcome"], "needs a model" in result["error"]["message"], begun.rev) == ("failed", True, rev)
