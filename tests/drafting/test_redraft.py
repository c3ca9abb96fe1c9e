"""A project that the rules engine began moves to a coding agent."""

import re

import pytest

from tests.drafting.stories import current_text, steps
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.author import reply_to, requirements_of
from tests.support.devloop import checked
from tests.support.site_rules import site_faults

BRIEF = (
    "# What it should do",
    "- Members can sign in with a password.",
    "- Members can book a class.",
    "- Members can hire a towel.",
    "- Sessions last 7 days.",
    "- Members can rate a trainer.",
    "- We must do better than last year.",
)
EDITED = "Sessions last 30 days."


def redraft(project):
    checked(project.request("PATCH", json={"engine": "agent"}))
    return project.run("POST", "/redraft")["call_id"]


def tidy(plan, _):
    """Retires the junk, and gives the feature a better name."""
    junk = requirements_of(plan)[-1]
    plan["features"] = [{"name": "Gym", "requirements": requirements_of(plan)[:-1]}]
    plan["context"] = {"goal": junk["statements"]}


@pytest.fixture
def begun(server):
    project = server.project(*BRIEF)
    assert "do better" in project.texts["R-006"]
    project.edit("R-004", text=EDITED)
    project.edit("R-005", priority="could")
    project.remove("R-003")
    project.accept()
    project.report(project.unit_of("sign in"), "passed")
    return project


def test_a_redraft_keeps_ids_and_what_people_decided_and_retires_junk(begun):
    before, passed = begun.texts, begun.unit_of("sign in")

    call_id = redraft(begun)

    assert steps(answer_all(begun, redraft=tidy)) == ["redraft", "chapters", "architecture", "units"]
    assert (begun.result(call_id)["engine"], begun.get()["design_status"]) == ("agent", "current")
    assert begun.texts == {key: text for key, text in before.items() if key != "R-006"}
    assert (begun.texts["R-004"], begun.requirement("rate")["priority"]) == (EDITED, "could")
    kept = begun.unit_of("sign in")
    assert [kept[name] for name in ("id", "contract_hash")] == [passed[name] for name in ("id", "contract_hash")]
    assert (kept["status"], [module["name"] for module in begun.settled()["modules"]]) == ("passed", ["Gym"])
    assert [words for words in ("towel", "7 days", "do better") if words in current_text(begun)] == []
    assert site_faults(begun.folder / "prd") == []


def test_a_reworded_requirement_keeps_its_id_and_reopens_its_passed_unit(begun):
    text, passed = "Members can sign in with an email address and a password.", begun.unit_of("sign in")
    redraft(begun)

    answer_all(begun, redraft=lambda plan, _: requirements_of(plan)[0].update(text=text))

    unit = begun.unit_of("sign in")
    assert (begun.texts["R-001"], unit["id"], unit["status"]) == (text, passed["id"], "pending")


def test_a_redraft_may_not_reword_what_a_person_wrote(begun):
    redraft(begun)
    plan = reply_to(draft := next_draft(begun))
    plan["features"][0]["requirements"].append({"id": "R-004", "kind": "functional", "text": "Sessions last 7 days."})

    assert "A person settled R-004" in send_reply(begun, draft, plan).text


def test_a_priority_that_the_brief_gave_survives(server):
    project = server.project("| Requirement | Priority |", "|---|---|", "| Members can book a class. | Could |")
    assert project.requirement("book")["priority"] == "could"

    redraft(project)
    answer_all(project)

    assert (project.rev, project.requirement("book")["priority"]) == (2, "could")


def test_a_moved_requirement_is_shown_as_live_only_in_its_new_feature(begun):
    redraft(begun)
    answer_all(begun, redraft=tidy)

    home = begun.requirement("book")["feature_id"].lower()
    pages = {file.stem: file.read_text() for file in (begun.folder / "prd/feature").glob("*.html")}
    open("/tmp/tt/moved.html", "w").write(pages["f-01"])
    assert home != "f-01"
    assert [name for name, page in pages.items() if re.search(r'id="R-002"', page)] == [home]


def test_a_redraft_on_rules_is_refused_and_changes_nothing(begun):
    rev = begun.rev

    response = begun.request("POST", "/redraft", params={"wait": "true"})

    assert ("agent" in response.text, response.status_code, begun.rev) == (True, 409, rev)
