import json

import pytest

from tests.support.author import step_of

BRIEF = """# Bike hire

## Hiring

- Riders can unlock a bike with the app.
- Riders can see free bikes on a map.
- Riders can report a broken bike.
- A ride is free for the first 30 minutes.

## Receipts

The receipt shows:

- Date
- Distance
"""


@pytest.fixture
def hire(server):
    project = server.project()
    project.upload("hire.md", BRIEF)
    return project


def test_the_same_document_again_changes_nothing(hire):
    assert (hire.upload("hire (1).md", BRIEF.replace("\n", "\r\n"))["outcome"], hire.rev) == ("unchanged", 1)


def test_a_new_line_is_all_that_is_added(hire):
    hire.upload("hire-v2.md", BRIEF.replace("- A ride", "- Riders can reserve a helmet.\n- A ride"))

    difference = hire.get("/diff")["requirements"]
    assert [one["text"] for one in difference["added"]] == ["Riders can reserve a helmet."]
    assert difference["changed"] == difference["removed"] == []


@pytest.mark.parametrize(
    ("old", "new", "found_by"),
    [
        ("30 minutes", "45 minutes", "ride is free"),
        ("on a map", "in a list", "free bikes"),
        ("Distance", "Distance\n- Price", "receipt"),
    ],
)
def test_a_reworded_line_is_put_to_a_person_and_keeps_its_id(hire, old, new, found_by):
    key = hire.requirement(found_by)["id"]

    conflict = hire.upload("hire.md", BRIEF.replace(old, new))
    assert [one["requirement_ids"] for one in hire.items("/interventions")] == [[key]]
    hire.decide(conflict, "replace")

    assert new.split()[-1] in hire.texts[key]
    assert len(hire.texts) == 5


def test_a_line_that_is_gone_is_not_retired_without_a_decision(hire):
    key = hire.requirement("broken")["id"]
    shorter = BRIEF.replace("- Riders can report a broken bike.\n", "")

    conflict = hire.upload("hire.md", shorter)
    assert (conflict["intervention"]["requirement_ids"], key in hire.texts) == ([key], True)
    hire.decide(conflict, "replace")

    assert key not in hire.texts
    assert hire.upload("hire.md", shorter)["outcome"] == "unchanged"


def test_another_document_under_the_same_name_is_only_added(hire):
    result = hire.upload("hire.md", "Mechanics can log a repair.\n\nMechanics can order spare parts.")

    assert (result["outcome"], len(hire.texts)) == ("published", 7)


def test_a_model_is_shown_only_the_difference(claude):
    project = claude.project()
    project.upload("hire.md", BRIEF)
    claude.model.calls.clear()

    project.upload("hire.md", BRIEF.replace("- A ride", "- Riders can reserve a helmet.\n- A ride"))

    (shown,) = [json.loads(call.user)["statements"] for call in claude.model.calls if step_of(call) == "change"]
    assert [line.partition(" ")[2] for line in shown] == ["# Bike hire", "# Hiring", "- Riders can reserve a helmet."]


def test_a_long_document_is_planned_in_pieces(claude):
    project = claude.project()
    lines = [f"- Clerks can open form {number}." for number in range(450)]

    project.upload("forms.md", "\n".join(lines))

    shown = [json.loads(call.user)["statements"] for call in claude.model.calls if step_of(call) == "plan"]
    assert max(map(len, shown)) == 200
    assert list(project.texts.values()) == [line[2:] for line in lines]


def test_a_renamed_heading_does_not_bring_back_what_a_person_removed(hire):
    hire.remove(hire.requirement("broken")["id"])
    hire.edit(hire.requirement("ride is free")["id"], text="A ride is free for the first 10 minutes.")
    before = hire.texts

    result = hire.upload("hire.md", BRIEF.replace("## Hiring", "## Rides"))

    assert (result["outcome"], hire.texts) == ("unchanged", before)


def test_a_line_said_twice_is_a_repeat(hire):
    result = hire.upload("hire.md", BRIEF.replace("- A ride", "- Riders can report a broken bike.\n- A ride"))

    assert (result["outcome"], result["duplicates"]) == ("unchanged", [hire.requirement("broken")["id"]])


def test_an_unrelated_line_in_the_place_of_another_is_added_whatever_is_decided(hire):
    key = hire.requirement("broken")["id"]

    conflict = hire.upload("hire.md", BRIEF.replace("Riders can report a broken bike", "Staff get a weekly newsletter"))
    hire.decide(conflict, "keep")

    assert hire.requirement("broken")["id"] == key != hire.requirement("newsletter")["id"]


def test_a_line_that_lost_a_decision_still_stands_for_its_requirement(hire):
    key = hire.requirement("ride is free")["id"]
    second = BRIEF.replace("30 minutes.", "45 minutes.\n- Riders can reserve a helmet.")
    hire.decide(hire.upload("hire.md", second), "keep")

    third = hire.upload("hire.md", second.replace("- A ride is free for the first 45 minutes.\n", ""))

    assert third["intervention"]["requirement_ids"] == [key]


def test_a_backlog_whose_every_priority_changed_is_still_the_same_backlog(server):
    rows = ["Riders can unlock a bike", "Riders can report a fault", "Staff can close a station"]
    project = server.project()
    project.upload("backlog.csv", "Story,Priority\n" + "\n".join(f"{row},Low" for row in rows))

    conflict = project.upload("backlog.csv", "Story,Priority\n" + "\n".join(f"{row},High" for row in rows[:2]))
    assert [one["requirement_ids"] for one in project.items("/interventions")] == [
        [project.requirement("station")["id"]]
    ]
    project.decide(conflict, "keep")

    assert [project.requirement(row)["priority"] for row in rows] == ["must", "must", "could"]


def test_a_changed_goal_takes_the_place_of_the_old_one(server):
    brief = f"{BRIEF}\n## Goals\n\n- Reach 500 paying riders.\n"
    project = server.project()
    project.upload("hire.md", brief)

    project.upload("hire.md", brief.replace("500", "900"))

    def pages(number):
        return {hit["page"] for hit in project.items("/search", q=number)} - {"product/original-req.html"}

    assert (pages("500"), "product/background.html" in pages("900")) == (set(), True)


@pytest.mark.parametrize("filename", ["stdin", "message.md"])
def test_a_later_message_that_shares_only_its_thanks_is_no_revised_copy(server, filename):
    project = server.project()
    project.upload(filename, "Members can book a class. Members can rate a trainer. Thanks!")

    assert project.upload(filename, "Members can hire a towel. Thanks.")["outcome"] == "published"
    assert project.items("/interventions") == []


def test_a_piped_message_that_repeats_one_requirement_is_no_revised_copy(server):
    project = server.project()
    project.upload("stdin", "Members can book a class. Members can rate a trainer. Members can pay by card.")

    assert project.upload("stdin", "Members can book a class. Members can hire a towel.")["outcome"] == "published"
