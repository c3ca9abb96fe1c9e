from types import SimpleNamespace

from devloop.text.statements import split_statements
from devloop_pm.drafts import PlanDraft, StoryDraft
from devloop_pm.model.habits import mended_plan, mended_story
from tests.support.author import requirement


def mended(brief, *requirements):
    feature = {"name": "Loans", "area": "", "summary": "", "requirements": requirements}
    empty = {name: [] for name in ("context", "actors", "terms", "views", "conventions", "questions")}
    plan = PlanDraft(title="", summary="", features=[feature], **empty)
    return mended_plan(plan, split_statements(brief)).features[0].requirements


def test_a_lost_number_brings_back_the_persons_words():
    drafts = [requirement("Members can extend a loan.", [1]), requirement("Loans have an end.", [1])]

    assert [one.text for one in mended("Make loans last 14 days.", *drafts)] == ["Make loans last 14 days."]


def test_numbers_may_be_shared_out_among_several_requirements():
    drafts = [requirement("A loan lasts 14 days.", [1]), requirement("A member has at most 1000 loans.", [1])]

    assert len(mended("Loans last 14 days, and 1,000 at most.", *drafts)) == 2


def test_only_a_priority_that_was_given_is_kept():
    drafts = [requirement(text, [number]) | {"priority": "must"} for number, text in enumerate(["Lend.", "Renew."], 1)]

    assert [one.priority for one in mended("Lend tools. Renew loans (P0).", *drafts)] == ["unset", "must"]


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
