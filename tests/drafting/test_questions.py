"""The PM's questions, each with a proposed answer."""

import pytest

from tests.drafting.stories import GYM, current_text, designed, faults_of, rewording, steps
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.author import assume, reply_to
from tests.support.devloop import checked

QUESTION, PROPOSED = "What if a password is forgotten?", "Members can reset a password by email."


@pytest.fixture
def asked(server):
    return designed(server, *GYM, plan=lambda plan, _: assume(plan, PROPOSED, QUESTION))


def question_of(project):
    (question,) = project.items("/interventions")
    return question


def test_a_question_holds_nothing_up_and_its_proposed_answer_is_designed(asked):
    question, proposed = question_of(asked), asked.requirement("reset")

    assert (question["questions"], question["detail"], question["reason"]) == ([QUESTION], PROPOSED, "assumption")
    assert [option["id"] for option in question["options"]] == ["yes", "no"]
    assert (proposed["inferred"], asked.unit_of("reset")["status"]) == (True, "pending")
    assert [item["id"] for item in asked.items("/inbox") if item["kind"] == "question"] == [question["id"]]


def test_yes_costs_no_draft_and_reopens_no_unit(asked):
    asked.pass_all_units()

    assert asked.decide(question_of(asked), "yes")["outcome"] == "published"

    assert (answer_all(asked), asked.items("/interventions"), asked.requirement("reset")["inferred"]) == ([], [], False)
    assert {unit["status"] for unit in asked.units.values()} == {"passed"}


def test_no_takes_the_proposed_answer_out_of_the_prd_and_the_design(asked):
    asked.decide(question_of(asked), "no")

    assert "change" not in steps(answer_all(asked))
    assert (asked.items("/interventions"), PROPOSED in current_text(asked), len(asked.units)) == ([], False, 5)


def test_an_answer_in_words_takes_the_place_of_the_proposed_one(asked):
    key, text = asked.requirement("reset")["id"], "Members can reset a password by SMS."

    asked.decide(question_of(asked), text="By SMS, not email.")
    assert QUESTION in next_draft(asked)["input"]["it_answers"]

    assert steps(answer_all(asked, change=rewording({key: text}))) == ["change", "patch"]
    assert (asked.texts[key], asked.requirement("reset")["inferred"]) == (text, False)
    assert (asked.items("/interventions"), PROPOSED in current_text(asked)) == ([], False)


def test_a_plan_with_too_many_questions_gets_its_fault_back(blank):
    blank.start(GYM[1])
    plan = reply_to(draft := next_draft(blank))
    for number in range(10, 19):
        assume(plan, f"Members can see report {number}.", f"Is report {number} wanted?", f"N{number}")

    assert "at most 8 questions" in faults_of(blank, draft, plan)


def test_what_feedback_leaves_open_must_become_a_question(gym):
    gym.start("Members can hire a towel. Whether children may come was not settled.")
    reply = reply_to(draft := next_draft(gym))
    own = reply["features"][0]["requirements"]
    reply |= {"features": [reply["features"][0] | {"requirements": own[:1]}], "stories": reply["stories"][:1]}
    reply["context"] = {"question": [2]}

    assert "left open needs one of `questions`" in faults_of(gym, draft, reply)

    proposed = {"id": "N9", "statements": [2], "kind": "out_of_scope", "text": "Children are left out for now."}
    reply["features"][0]["requirements"].append(proposed)
    checked(send_reply(gym, draft, reply | {"questions": [{"text": "May children come?", "proposed": "N9"}]}))
    answer_all(gym)
    assert question_of(gym)["questions"] == ["May children come?"]
