"""No reply lands while anything still quotes an amount that a change has made untrue."""

import pytest

from tests.drafting.stories import GYM, current_text, designed, faults_of, rewording, tell
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.author import reply_to, requirements_of, story
from tests.support.devloop import checked

OLD, NEW = "It ends after 7 days.", "It ends after 30 days."
FEEDBACK = "Sessions last 30 days."


def in_a_story(reply, _):
    reply["stories"][0]["criteria"].append(OLD)


def in_a_term(reply, _):
    reply["terms"].append({"name": "Session", "definition": OLD})


def in_an_entity(reply, _):
    reply["entities"][0] = reply["entities"][0] | {"rules": [OLD]}


def in_another_unit(reply, _):
    reply["units"][1]["checks"] = [OLD]


def mend_the_story(reply):
    reply["stories"].append(story("R-001", GYM[1]) | {"id": "S-001"})


def assert_only_the_new_amount_is_left(project):
    answer_all(project)
    assert (project.texts["R-002"], project.get()["design_status"]) == (FEEDBACK, "current")
    assert "7 days" not in current_text(project)
    for key in project.units:
        assert "7 days" not in str(project.get(f"/units/{key}/context"))


@pytest.mark.parametrize(
    ("quote", "mend"),
    [
        (in_a_story, mend_the_story),
        (in_a_term, lambda reply: reply.update(terms=[{"name": "Session", "definition": NEW}])),
    ],
    ids=["story", "term"],
)
def test_a_change_must_mend_the_chapters_that_quote_the_old_amount(server, quote, mend):
    project = designed(server, *GYM, chapters=quote)
    call_id = project.start(FEEDBACK)
    reply = reply_to(draft := next_draft(project))

    assert "still says 7 days" in faults_of(project, draft, reply)

    mend(reply)
    checked(send_reply(project, draft, reply))
    answer_all(project)
    project.decide(project.result(call_id), "replace")
    answer_all(project)
    assert_only_the_new_amount_is_left(project)


@pytest.mark.parametrize(
    ("quote", "mended"),
    [
        ({"architecture": in_an_entity}, {"entities": [{"name": "Member", "remove": [OLD], "rules": [NEW]}]}),
        ({"units": in_another_unit}, {"units": [{"id": "U-002", "checks": [NEW]}]}),
    ],
    ids=["entity", "unit"],
)
def test_a_patch_must_mend_the_design_that_quotes_the_old_amount(server, quote, mended):
    project = designed(server, *GYM, **quote)
    call_id = project.start(FEEDBACK)
    answer_all(project)
    project.decide(project.result(call_id), "replace")
    draft = next_draft(project)

    assert "still says 7 days" in faults_of(project, draft, reply_to(draft))

    checked(send_reply(project, draft, mended))
    assert_only_the_new_amount_is_left(project)
    assert NEW in current_text(project)


def test_a_change_of_an_amount_is_shown_every_line_of_the_data_model_that_has_a_number(server):
    def with_rules(reply, _):
        reply["entities"][0] = reply["entities"][0] | {"rules": ["It is renewed on day 6.", "It is private."]}

    project = designed(server, *GYM, architecture=with_rules)
    result, _ = tell(project, FEEDBACK)
    project.decide(result, "replace")

    patch = next_draft(project)

    assert patch["input"]["entities"] == [{"name": "Member", "rules": ["It is renewed on day 6."]}]
    assert "other_units" not in patch["instructions"]


def test_a_rewritten_story_may_not_bring_the_old_amount_back(gym):
    gym.start(FEEDBACK)
    reply = reply_to(draft := next_draft(gym))
    reply["stories"][0]["criteria"].append(OLD)

    assert "7 days" in faults_of(gym, draft, reply)


def test_a_rewritten_term_may_not_keep_the_old_amount(server):
    project = designed(server, *GYM, chapters=in_a_term)
    project.start(FEEDBACK)
    reply = reply_to(draft := next_draft(project)) | {"terms": [{"name": "Session", "definition": OLD}]}

    assert "7 days" in faults_of(project, draft, reply)


@pytest.mark.parametrize(
    "holder", [lambda reply: reply, lambda reply: reply["features"][0]], ids=["product", "feature"]
)
def test_a_change_must_mend_a_summary_that_quotes_the_old_amount(server, holder):
    project = designed(server, *GYM, plan=lambda reply, _: holder(reply).update(summary=OLD))
    call_id = project.start(FEEDBACK)
    reply = reply_to(draft := next_draft(project))
    for part in (reply, *reply["features"]):
        part.pop("summary", None)

    assert "says 7 days" in faults_of(project, draft, reply)

    holder(reply)["summary"] = NEW
    checked(send_reply(project, draft, reply))
    answer_all(project)
    project.decide(project.result(call_id), "replace")
    assert_only_the_new_amount_is_left(project)


@pytest.mark.parametrize(("title", "is_kept"), [("Daily sessions", True), ("Sessions of 7 days", False)])
def test_a_title_stays_unless_it_holds_the_old_amount(server, title, is_kept):
    project = designed(server, *GYM, plan=lambda reply, _: requirements_of(reply)[1].update(title=title))
    call_id = project.start(FEEDBACK)
    answer_all(project, change=rewording({"R-002": FEEDBACK}))

    project.decide(project.result(call_id), "replace")
    *_, patch = answer_all(project)

    assert (project.requirement("30 days")["title"] == title) == is_kept
    assert "conventions" not in patch["input"]


def test_a_title_goes_with_a_word_that_its_requirement_lost(server):
    old, new = (f"Every {day} the owner gets a list of debts." for day in ("Monday", "Friday"))
    project = designed(server, old, plan=lambda reply, _: requirements_of(reply)[0].update(title="Monday list"))
    call_id = project.start(new)
    answer_all(project, change=rewording({"R-001": new}))

    project.decide(project.result(call_id), "replace")
    answer_all(project)

    assert "Monday" not in project.requirement("Friday")["title"]
