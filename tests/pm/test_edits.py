import pytest

from tests.support.author import amended, assume
from tests.support.site_rules import site_faults


def test_an_edit_keeps_the_id_and_every_chapter_follows_it(gym):
    speed = gym.requirement("2 seconds")["id"]

    result = gym.edit(speed, text="The timetable must load within 1 second.", origin="lead")

    assert (result["outcome"], speed in result["change_summary"]) == ("published", True)
    assert gym.get(f"/requirements/{speed}")["source"]["origin"] == "lead"
    assert [hit for hit in gym.items("/search", q="2 seconds") if "original-req" not in hit["page"]] == []
    (change,) = gym.get("/diff")["requirements"]["changed"]
    assert ("2 seconds" in change["before"]["text"], "1 second" in change["after"]["text"]) == (True, True)
    assert site_faults(gym.folder / "prd") == []


def test_reclassifying_and_prioritising_keep_the_words(gym):
    before = gym.requirement("PostgreSQL")

    gym.edit(before["id"], priority="must")
    gym.edit(before["id"], kind="functional")

    assert gym.requirement("PostgreSQL") == before | {"kind": "functional", "priority": "must", "rev": 3}
    assert gym.story_of(before["id"])["criteria"]
    assert gym.edit(before["id"], priority="must")["outcome"] == "unchanged"


def test_a_removed_requirement_is_retired_and_its_id_is_not_used_again(gym):
    booking = gym.requirement("book a class")
    known = {one["id"] for one in gym.items("/requirements")}

    gym.request("DELETE", f"/requirements/{booking['id']}", params={"base_rev": 1, "wait": "true"})
    assert gym.get(f"/requirements/{booking['id']}")["status"] == "removed"
    gym.say(booking["text"])

    assert gym.requirement("book a class")["id"] not in known
    again = gym.request("PATCH", f"/requirements/{booking['id']}", json={"priority": "must", "base_rev": 3})
    assert again.status_code == 409


def test_an_edit_that_contradicts_another_requirement_is_a_conflict(gym):
    booking, cancelling = gym.requirement("book a class")["id"], gym.requirement("Only managers")["id"]

    conflict = gym.edit(booking, text="Any member can cancel a membership.")
    assert (conflict["intervention"]["requirement_ids"], gym.rev) == ([cancelling], 1)
    gym.decide(conflict, "replace")

    assert (gym.texts[booking], cancelling in gym.texts) == ("Any member can cancel a membership.", False)


def test_what_a_person_wrote_in_a_story_outlives_a_change_of_its_requirement(gym):
    lockout = gym.requirement("locked")["id"]
    story = gym.story_of(lockout)
    criteria = [*(one["text"] for one in story["criteria"]), "The member is told by email."]
    gym.edit(story["id"], title="Lock-out", criteria=criteria)

    gym.edit(lockout, text="An account is locked after 3 failed sign-in attempts.")

    after = gym.story_of(lockout)
    said = " ".join(one["text"] for one in after["criteria"])
    assert (after["id"], after["title"], after["needs_review"]) == (story["id"], "Lock-out", True)
    assert ("told by email" in said, "3 failed" in said, "5 failed" in said) == (True, True, False)


def test_the_only_story_of_a_requirement_cannot_be_struck(gym):
    story = gym.story_of(gym.requirement("book a class")["id"])

    assert gym.request("DELETE", f"/items/{story['id']}", params={"base_rev": 1}).status_code == 409


def test_what_a_model_inferred_can_be_confirmed_or_struck(claude):
    def guess(plan, _):
        assume(plan, "Members can reset a password.", "What if a password is forgotten?", "N98")
        assume(plan, "Members get a newsletter.", "How do members hear of new classes?")

    claude.model.respond = amended(plan=guess)
    project = claude.project("Members can book a class.")
    reset, newsletter = project.requirement("reset")["id"], project.requirement("newsletter")["id"]
    assert {one["id"] for one in project.items("/items")} >= {reset, newsletter, "P-01"}

    project.run("POST", f"/items/{reset}/confirm", base_rev=1, origin="lead")
    project.remove(newsletter)
    project.remove("P-01")
    project.say("Members can rate a trainer.")

    assert (project.requirement("reset")["inferred"], project.requirement("reset")["source"]["origin"]) == (
        False,
        "lead",
    )
    assert not [one for one in project.items("/items") if one["type"] in ("requirement", "persona")]


@pytest.mark.parametrize(
    ("key", "body", "status", "cause"),
    [
        ("R-001", {"text": "Members can swim."}, 400, "base_rev"),
        ("R-001", {"base_rev": 1}, 400, "`text`"),
        ("R-001", {"base_rev": 1, "txt": "Members can swim."}, 400, "txt"),
        ("R-001", {"base_rev": 1, "kind": "wish"}, 400, "kind"),
        ("R-001", {"base_rev": 9, "priority": "must"}, 409, "no revision 9"),
        ("R-999", {"base_rev": 1, "priority": "must"}, 404, "R-999"),
        ("S-001", {"base_rev": 1, "priority": "must"}, 404, "S-001"),
    ],
)
def test_a_bad_edit_names_its_cause(gym, key, body, status, cause):
    response = gym.request("PATCH", f"/requirements/{key}", json=body)

    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_a_weak_requirement_is_published_with_advice(gym):
    gym.say("Search must be fast.")

    weak = gym.requirement("fast")
    assert weak["advice"] == [{"weakness": "unmeasurable", "phrase": "fast"}]
    assert "cannot be measured" in gym.page(f"feature/{weak['feature_id'].lower()}.html")


def test_an_edit_that_waited_does_not_undo_a_later_one(gym):
    booking = gym.requirement("book a class")["id"]
    conflict = gym.edit(booking, text="Any member can cancel a membership.")
    gym.edit(booking, priority="must")

    gym.decide(conflict, "replace")

    assert gym.requirement("Any member")["priority"] == "must"


def test_written_criteria_outlive_a_reclassification(gym):
    booking = gym.requirement("book a class")["id"]
    gym.edit(gym.story_of(booking)["id"], criteria=["A full class cannot be booked."])

    gym.edit(booking, kind="constraint")

    assert "A full class cannot be booked." in [one["text"] for one in gym.story_of(booking)["criteria"]]


def test_a_removal_can_be_sent_again(gym):
    query = {"base_rev": 1, "call_id": "again", "wait": "true"}

    first, second = (gym.request("DELETE", "/requirements/R-001", params=query).json() for _ in range(2))

    assert (first["outcome"], second) == ("published", first)


def test_a_model_adds_nothing_to_feedback_without_asking(claude):
    def add_unasked(reply, _):
        assume(reply, "Members get a newsletter.", "How do members hear of new classes?")
        reply["questions"].clear()

    project = claude.project("Members can book a class.")
    claude.model.respond = amended(change=add_unasked)

    result = project.say("Members can rate a trainer.")

    assert "N99 cites no statement" in result["error"]["message"]
    assert list(project.texts.values()) == ["Members can book a class."]


def test_a_new_number_or_a_move_out_of_scope_clashes_with_no_look_alike(server):
    project = server.project(
        *("The inland claim is kept for 10 days.", "The annual claim is kept for 48 days."),
        *("Members can borrow a tool.", "Members can renew a loan."),
    )

    longer = project.edit(project.requirement("inland")["id"], text="The inland claim is kept for 999 days.")
    dropped = project.edit(project.requirement("renew")["id"], kind="out_of_scope")

    assert (longer["outcome"], dropped["outcome"]) == ("published", "published")


def test_a_metric_comes_back_with_its_requirement_unless_a_person_struck_it(gym):
    speed = gym.requirement("2 seconds")

    def metrics_once_retired_and_said_again():
        gym.remove(gym.requirement("2 seconds")["id"])
        gym.say(speed["text"])
        return gym.request("GET", "/export", params={"format": "markdown"}).text.count("| within 2 seconds |")

    assert metrics_once_retired_and_said_again() == 1
    gym.remove("M-02")
    assert metrics_once_retired_and_said_again() == 0
