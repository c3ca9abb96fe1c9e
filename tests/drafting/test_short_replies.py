"""A change is shown less of what is distant, and may give only what differs."""

from tests.drafting.stories import GYM, current_text, designed, faults_of
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.author import reply_to, requirements_of
from tests.support.devloop import checked


def test_a_change_adds_and_mends_single_parts_and_keeps_the_rest(gym):
    gym.start("Members can rate a trainer.")
    reply = reply_to(draft := next_draft(gym))
    flow, persona, story = (draft["input"][name][0] for name in ("flows", "personas", "stories"))
    labels = [step["label"] for step in flow["steps"]]
    step = {"of": flow["id"], "label": "Rate", "kind": "action", "before": labels[1], "cites": ["N1"]}
    retold = {"id": story["id"], "cites": story["cites"], "criteria": ["2", "Given a guest, then it is refused."]}

    def faults(**fields):
        return faults_of(gym, draft, reply | fields)

    assert labels[0] in faults(parts=[step | {"before": "Nowhere"}])
    assert "'decision'" in faults(parts=[step | {"kind": "table"}])
    assert "no criterion 9" in faults(stories=[*reply["stories"], retold | {"criteria": ["9"]}])

    renamed = {"of": flow["id"], "label": "Arrive", "replaces": labels[0]}
    parts = [step, renamed, {"of": persona["id"], "label": "Rate trainers", "cites": ["N1"]}]
    checked(send_reply(gym, draft, reply | {"parts": parts, "stories": [*reply["stories"], retold]}))

    assert [later["step"] for later in answer_all(gym)] == ["patch"]
    now = {item["id"]: item for item in (*gym.items("/items"), *gym.items("/stories"))}
    steps = [(step["label"], step["requirement_ids"]) for step in now[flow["id"]]["steps"]]
    assert steps[:3] == [("Arrive", ["R-001"]), ("Rate", ["R-005"]), (labels[1], ["R-002"])]
    assert len(now[persona["id"]]["needs"]) == len(persona["needs"]) + 1
    assert [test["text"] for test in now[story["id"]]["criteria"]] == [story["criteria"][1], retold["criteria"][1]]
    assert now[story["id"]]["want"] == story["want"]


def test_a_distant_story_shows_its_criteria_and_its_hidden_words_cannot_outlive_their_rule(server):
    project = designed(server, *GYM, *(f"Owners can export report{letter}." for letter in "abcde"))
    project.start("Owners can print reporta.")
    draft = next_draft(project)
    stories = draft["input"]["stories"]
    short = next(story for story in stories if "want" not in story)
    changed = {"id": short["cites"][0], "statements": [1], "kind": "functional", "text": "Only staff do it."}
    reply = {"features": [{"name": "Classes", "requirements": [changed]}]}

    assert all(story["criteria"] for story in stories)
    assert all("want" in story for story in stories if story["cites"] in (["R-002"], ["R-004"]))
    assert "Write it whole" in faults_of(project, draft, reply | {"stories": [short]})
    assert "Write it whole" in faults_of(project, draft, reply | {"still_true": [short["id"]]})


def test_the_sizes_of_a_business_must_reach_the_background(blank):
    blank.start("We run 3 vans, and a driver can see their route.")
    plan = reply_to(draft := next_draft(blank))
    requirements_of(plan)[0]["text"] = "A driver can see their route."
    checked(send_reply(blank, draft, plan))
    chapters = reply_to(draft := next_draft(blank))

    assert "would lose 3 vans" in faults_of(blank, draft, chapters)

    checked(send_reply(blank, draft, chapters | {"passages": [{"role": "background", "text": "It has three vans."}]}))
    answer_all(blank)
    blank.start("By the way, 22 families use us.")
    change, draft = {"context": {"background": [1]}}, next_draft(blank)

    assert "would lose 22 families" in faults_of(blank, draft, change)

    checked(send_reply(blank, draft, change | {"passages": [{"role": "background", "text": "It serves 22 families."}]}))
    answer_all(blank)
    assert "It has three vans." in current_text(blank)
    assert "It serves 22 families." in current_text(blank)


def test_a_name_that_a_change_drops_may_stay_in_no_story(server):
    project = designed(server, *GYM, "Members can train at the Riverside club.")
    project.start("We have moved from Riverside to Hilltop.")
    draft, key = next_draft(project), project.requirement("Riverside")["id"]
    story = project.story_of(key)
    changed = {"id": key, "statements": [1], "kind": "functional", "text": "Members can train at the Hilltop club."}
    retold = {"id": story["id"], "cites": [key], "criteria": ["Given a member at Riverside, then the door opens."]}
    reply = {"features": [{"name": "Classes", "requirements": [changed]}], "stories": [retold]}

    assert "says Riverside, which no requirement says any longer" in faults_of(project, draft, reply)


def test_the_summary_of_a_change_cannot_take_the_place_of_the_product_s(gym):
    gym.start("Members can rate a trainer.")
    draft = next_draft(gym)

    assert "whole product" in faults_of(gym, draft, reply_to(draft) | {"summary": "Adds star ratings."})
