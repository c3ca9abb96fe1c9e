from types import SimpleNamespace

from devloop.text.statements import split_statements
from devloop_pm.drafts import StoryDraft
from devloop_pm.model.habits import mended_story
from devloop_pm.model.plan import PlanReply, as_draft
from tests.support.author import wanted


def planned(brief, *answers):
    """Each answer is a role, or the requirements of its statement."""
    entries = ([{"role": one}] if isinstance(one, str) else one for one in answers)
    told = [entry | {"n": number} for number, own in enumerate(entries, 1) for entry in own]
    empty = {name: [] for name in ("inferred", "features", "actors", "terms", "conventions", "questions")}
    statements = split_statements(brief)
    draft = as_draft(PlanReply(statements=told, title="", summary="", **empty), statements, statements)
    return [one for feature in draft.features for one in feature.requirements]


def test_a_lost_number_brings_back_the_persons_words():
    (kept,) = planned("Make loans last 14 days.", [wanted("Members can extend a loan."), wanted("Loans have an end.")])

    assert kept.text == "Make loans last 14 days."


def test_numbers_may_be_shared_out_among_several_requirements():
    drafts = [wanted("A loan lasts 14 days."), wanted("A member has at most 1000 loans.")]

    assert len(planned("Loans last 14 days, and 1,000 at most.", drafts)) == 2


def test_only_a_priority_that_was_given_is_kept():
    answers = ([wanted(text) | {"priority": "must"}] for text in ("Lend.", "Renew."))

    assert [one.priority for one in planned("Lend tools. Renew loans (P0).", *answers)] == ["unset", "must"]


def test_a_lists_entries_belong_to_its_requirement_and_an_answer_about_no_statement_is_ignored():
    answers = [wanted("A loan shows its tool and date.")], "continues", "continues", [wanted("Made up.")]

    assert [one.statements for one in planned("A loan shows:\n\n- Tool\n- Date", *answers)] == [[1, 2, 3]]


def story(**fields):
    told = {"title": "Refund", "actor": "admin", "want": "refund", "benefit": "", "requirement_ids": ["R-001"]}
    refund = SimpleNamespace(text="Refund within 7 days, admins only, audited")
    return mended_story(StoryDraft(**told | {"criteria": []} | fields), {"R-001": refund})


def test_a_story_does_not_repeat_its_own_opening():
    mended = story(want="I want to refund", benefit="so that nobody waits")

    assert (mended.want, mended.benefit) == ("refund", "nobody waits")


def test_a_condition_that_the_criteria_lost_is_put_back():
    whole = ["Only an admin can refund.", "A refund is possible within 7 days.", "Each refund is audited."]

    assert story(criteria=whole).criteria == whole
    assert story(criteria=whole[1:]).criteria == ["Refund within 7 days, admins only, audited", *whole[1:]]
