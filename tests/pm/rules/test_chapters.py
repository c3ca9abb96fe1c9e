from pathlib import Path

import pytest

from devloop.text.parsing.titles import headline
from devloop_pm.rules.chapters.background import background, glossary, personas
from devloop_pm.rules.chapters.flows import flows
from devloop_pm.rules.chapters.metrics import metrics
from devloop_pm.rules.chapters.steps import as_question
from tests.pm.rules.drafted import Drafted


@pytest.fixture(scope="module")
def clinic():
    return Drafted((Path(__file__).parents[3] / "examples" / "clinic-booking.md").read_text())


def test_every_condition_reaches_the_criteria():
    [story] = Drafted("Refund within 7 days, admins only, audited").stories
    assert story.criteria == ["Refund within 7 days.", "Admins only.", "Audited."]


@pytest.mark.parametrize(
    ("text", "want", "benefit"),
    [
        ("As a cook, I want to save a recipe, so that I find it again.", "save a recipe", "I find it again"),
        ("As a cook, I want timers to ring.", "have timers ring", ""),
        ("The app shall allow cooks to scale a recipe.", "scale a recipe", ""),
        ("The system sends a weekly menu.", "have the system send a weekly menu", ""),
        ("Drafts are kept for a week.", "be sure that drafts are kept for a week", ""),
        ("Add PDF export", "have PDF export", ""),
        ("厨师可以收藏菜谱，以便下次查找。", "能收藏菜谱", "下次查找"),
    ],
)
def test_a_want_completes_i_want_to(text, want, benefit):
    [story] = Drafted(text).stories
    assert (story.want, story.benefit) == (want, benefit)


def test_adding_and_listing_gives_a_form_a_list_and_two_operations():
    screen, api = Drafted("做一个 TODO 列表 API + 简单 Vue 前端,能新增/列出。").wireframes
    assert [one.kind for one in screen.elements] == ["form", "list"]
    assert [one.label for one in api.elements] == ["POST /todos", "GET /todos"]


def test_a_product_with_no_screen_gets_a_sketch_of_its_commands():
    drafted = Drafted("Build a CLI tool called tidy.\n- Delete duplicates")
    assert [view.kind for view in drafted.views] == ["cli"]
    assert drafted.wireframes[0].elements[0].label == "tidy delete DUPLICATE"


def test_a_form_has_the_fields_that_the_brief_names(clinic):
    [form] = [one for one in clinic.wireframes[0].elements if one.kind == "form"]
    assert form.items == ("Name", "Date of birth", "Phone number", "Reason for the visit")


def test_if_and_otherwise_become_a_decision(clinic):
    [decision] = [step for flow in flows(clinic.outline).flows for step in flow.steps if step.kind == "decision"]
    assert (decision.label, decision.otherwise) == ("Is the slot still free?", "Offer the next three slots")


def test_personas_terms_and_metrics_keep_the_briefs_words(clinic):
    assert personas(clinic.outline).personas[2].description == "Sees about 25 patients a day."
    assert [term.name for term in glossary(clinic.outline).terms if term.definition] == ["Slot", "No-show"]
    assert ("Cut no-shows", "under 5%") in [(one.name, one.target) for one in metrics(clinic.outline).metrics]


def test_a_silent_brief_is_asked_and_feedback_is_not(clinic):
    first, later = (
        Drafted("Doctors can print notes.").outline,
        Drafted("Doctors can print notes.", after=clinic).outline,
    )
    for chapter in (background, metrics, flows):
        assert chapter(first).questions
        assert not chapter(later).questions


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "Swap a booked delivery for another up to 48 hours before the van leaves",
            "Swap a booked delivery",
        ),
        ("对过期的菜谱进行归还", "归还过期的菜谱"),
        ("通过扫描包装上的条形码的方式添加食材", "添加食材"),
    ],
)
def test_a_label_is_short_and_holds_no_half_of_a_condition(text, title):
    assert headline(text, 48) == title


@pytest.mark.parametrize(
    ("condition", "question"),
    [
        ("the oven is hot", "Is the oven hot?"),
        ("the milk has expired", "Has the milk expired?"),
        ("a cook deletes a menu", "Does a cook delete a menu?"),
        ("食材齐全", "食材齐全吗？"),
    ],
)
def test_a_decision_is_a_question(condition, question):
    assert as_question(condition) == question


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("Cooks can rename their menus.", "rename my menus"),
        ("Allergens must be listed first.", "have allergens listed first"),
        ("Checks the stock and sends a list.", "have the system check the stock and send a list"),
    ],
)
def test_a_want_is_in_the_first_person_and_the_plain_form(text, want):
    assert Drafted(text).stories[0].want == want


def test_feedback_adds_a_step_to_the_flow_of_its_feature(clinic):
    [flow] = flows(Drafted("Doctors can print their schedule.", after=clinic).outline).flows
    assert flow.name in [one.name for one in flows(clinic.outline).flows]
    assert [step.label for step in flow.steps] == ["Print schedule"]


def test_a_new_way_to_sign_in_reaches_a_flow():
    shop = Drafted("用户可以用邮箱登录。\n\n本期不做第三方登录。")
    [flow] = flows(Drafted("再加微信登录", after=shop).outline).flows
    assert (flow.actor, [step.label for step in flow.steps]) == ("用户", ["使用微信登录"])


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("A manager can approve leave.", "approve leave"),
        ("An editor with a licence can publish a post.", "publish a post"),
        ("A library card is valid for a year.", "be sure that a library card is valid for a year"),
        ("Create an API key.", "create an API key"),
    ],
)
def test_a_word_for_a_kind_of_product_may_be_a_person_or_a_thing(text, want):
    assert Drafted(text).stories[0].want.lower() == want.lower()
