import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from devloop_pm.rules.chapters import background, flows, metrics, views
from tests.pm.rules.drafted import Drafted

EXAMPLES = Path(__file__).parents[3] / "examples"
PIECES = [
    *[
        "\n# ",
        "\n## ",
        "\n- ",
        "\n  - ",
        "\n1. ",
        "\n\n",
        "\n",
        ". ",
        "。",
        ": ",
        "：",
        ":\n- ",
        ", ",
        "，",
        "; ",
        " ",
        " + ",
        "?",
    ],
    *[
        "\n| Title | Priority |\n|---|---|\n| ",
        " | ",
        "\n```\n",
        "(",
        ")",
        "Background",
        "Out of scope",
        "Users",
        "Features",
    ],
    *[
        "Acceptance criteria",
        "Glossary",
        "Goals",
        "Admins can",
        "As a cook, I want",
        "to",
        "add",
        "Drop",
        "and",
        "orders",
        "If",
    ],
    *[
        "otherwise",
        "It",
        "the system sends",
        "within 2 seconds",
        "so that",
        "Build a",
        "only",
        "Vue",
        "search",
        "./run -x",
    ],
    *[
        "用户可以",
        "新增",
        "订单",
        "做一个",
        "能",
        "如果",
        "否则",
        "系统",
        "包括",
        "后",
        "取消",
        "把",
        "作为",
        "我希望",
        "背景",
    ],
]
briefs = st.lists(st.sampled_from(PIECES), max_size=24).flatmap(
    lambda parts: st.sampled_from(["".join(parts), " ".join(parts)])
)


@seed(11)
@settings(max_examples=300, deadline=None, database=None)
@given(briefs)
def test_any_brief_is_accounted_for_in_its_own_words_and_drafted_without_blanks(text):
    drafted = Drafted(text)
    stated = {number for one in drafted.requirements for number in (*one.statements, *one.repeats)}
    assert stated | drafted.roles.keys() == {one.number for one in drafted.brief.statements}
    assert not stated & drafted.roles.keys()
    allowed = f"{text} Out of scope Acceptance criteria 本期不做 验收标准".casefold()
    for one in drafted.requirements:
        assert one.text.strip()
        assert one.statements
        assert not one.inferred
        assert all(word in allowed for word in re.findall(r"[a-z]+|[\u4e00-\u9fff]", one.text.casefold()))
    if not drafted.requirements:
        assert drafted.plan.questions
        return
    outline = drafted.outline
    named = [*drafted.plan.features, *drafted.plan.views, *background.personas(outline)]
    drawn = list(flows.flows(outline, outline.ledger, outline.requirements))
    named += [*background.terms(outline), *metrics.metrics(outline), *drawn]
    assert all(one.name.strip() for one in named)
    assert drafted.plan.title.strip()
    assert drafted.views
    assert all(name.strip() for name, _ in views.screens(outline, outline.ledger, outline.requirements))
    assert all(step.label for flow in drawn for step in flow.steps)
    assert all(passage.text for passage in background.background(outline))
    told = {key for one in drafted.stories if one.title.strip() and all(one.criteria) for key in one.requirement_ids}
    assert told >= {key for key, one in outline.requirements.items() if one.kind == "functional"}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Guests can cancel a reservation up to 24 hours before it starts.", "functional"),
        ("Refund within 7 days, admins only, audited", "functional"),
        ("用户可以取消订单", "functional"),
        ("系统锁定库存并发起支付。", "functional"),
        ("Users can change the font.", "functional"),
        ("The page shows who is currently online.", "functional"),
        ("会话有效期改成三十天", "functional"),
        ("Approval is not needed for small refunds.", "functional"),
        ("不需要审批的订单直接发货。", "functional"),
        ("Athletes can view their performance.", "functional"),
        ("The menu must load within 2 seconds.", "non_functional"),
        ("手机号必须加密存储。", "non_functional"),
        ("Card numbers must never be stored.", "constraint"),
        ("必须部署在公司内网。", "constraint"),
        ("Switch the database to MongoDB", "constraint"),
        ("We no longer need gift cards.", "out_of_scope"),
        ("Drop sign-in, make the shop fully anonymous.", "out_of_scope"),
        ("砍掉登录,做成完全匿名", "out_of_scope"),
        ("取消短信登录", "out_of_scope"),
        ("不要积分了", "out_of_scope"),
    ],
)
def test_a_plain_sentence_is_one_requirement_in_the_same_words(text, kind):
    drafted = Drafted(text)
    assert (drafted.texts, drafted.kinds) == ([text], [kind])


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("做一个 TODO 列表 API + 简单 Vue 前端,能新增/列出。", ["functional", "constraint"]),
        ("再加 GitHub OAuth 登录,token 自动刷新 ≤ 5s", ["functional", "non_functional"]),
        ("Drop sign-in and add CSV export", ["functional", "out_of_scope"]),
        ("Add and remove tags", ["functional"]),
        ("医生可以写病历；前台可以收费。", ["functional"] * 2),
    ],
)
def test_a_sentence_is_split_only_where_it_asks_for_separate_things(text, kinds):
    assert Drafted(text).kinds == kinds


@pytest.mark.parametrize("text", ["make it better", "优化一下", "hello", "???", "Improve the user experience.", ""])
def test_text_that_names_nothing_gets_questions(text):
    draft = Drafted(text).plan
    assert not draft.features
    assert draft.questions


@pytest.mark.parametrize(
    "text", ["Create a snake game.", "add CSV export", "Dark mode", "做一个 TODO API 加 Vue 前端", "# Dark mode"]
)
def test_a_short_brief_can_be_clear(text):
    assert Drafted(text).plan.features


def test_an_introduction_is_context_but_a_requirement_inside_it_is_not_dropped():
    drafted = Drafted(
        "# Larder\n## Background\nCooks lose recipes. Cooks must be able to print a recipe.\n## Features\n- Meal plans"
    )
    assert drafted.texts == ["Cooks must be able to print a recipe.", "Meal plans"]
    assert (drafted.plan.title, drafted.roles[3]) == ("Larder", "background")


def test_a_list_of_fields_is_one_requirement_and_a_list_of_actions_is_several():
    drafted = Drafted("A recipe card shows:\n- Title\n- Time\n\nEditors can:\n- Publish a recipe\n- Hide a comment")
    assert set(drafted.texts) == {
        "A recipe card shows: Title, Time",
        "Editors can publish a recipe",
        "Editors can hide a comment",
    }


def test_a_fragment_takes_its_subject_from_the_heading():
    assert Drafted("# Larder\n## Shopping list\n- Grouped by aisle").texts == ["Shopping list: Grouped by aisle"]


def test_a_condition_in_the_next_sentence_stays_with_its_requirement():
    assert len(Drafted("Editors can delete a recipe. Only the author can do this.").texts) == 1


def test_a_story_keeps_the_sentences_that_follow_it_on_its_line():
    line = "As a cook, I want to print a menu. The page must fit on A4."
    assert Drafted(line).texts == [line]


def test_only_the_same_words_are_a_repeat():
    drafted = Drafted(
        "Cooks can pin 5 recipes.\ncooks can pin 5 recipes\nCooks can pin 50 recipes.\nCooks cannot pin 5 recipes."
    )
    assert [one.repeats for one in drafted.requirements] == [[2], [], []]


def test_a_backlog_gives_one_requirement_a_row_with_its_stated_priority():
    drafted = Drafted(
        "| ID | Summary | Acceptance criteria | Priority | Epic |\n|---|---|---|---|---|\n"
        "| 1 | Cooks can rate a recipe | One rating each | High | Ratings |\n| 2 | Print a recipe | | | Printing |"
    )
    assert drafted.features == ["Ratings", "Printing"]
    assert [one.priority for one in drafted.requirements] == ["must", "unset"]
    assert list(drafted.requirements[0].criteria) == ["One rating each"]


def test_a_flat_backlog_is_grouped_by_what_it_is_about():
    wants = ["add a recipe", "delete a recipe", "plan a menu", "share a menu", "log in", "reset my password"]
    drafted = Drafted("\n".join(f"As a cook, I want to {want}." for want in wants))
    assert drafted.features == ["Recipe", "Menu", "Accounts and sign-in"]


def test_feedback_joins_the_feature_and_view_that_it_is_about():
    clinic = Drafted((EXAMPLES / "clinic-booking.md").read_text())
    feedback = Drafted("Doctors can print their schedule.", after=clinic)
    assert feedback.features == ["Schedules"]
    assert [view.name for view in feedback.plan.views] == [view.name for view in clinic.plan.views]
    assert Drafted("Doctors can write prescriptions.", after=clinic).features == ["Prescriptions"]


def test_only_a_company_wide_preference_is_a_convention():
    drafted = Drafted("We always use PostgreSQL. The front end uses Vue.")
    assert [(one.topic, one.statement) for one in drafted.plan.conventions] == [("database", 1)]
    assert drafted.kinds == ["constraint", "constraint"]


@pytest.mark.parametrize("text", ["Create a website about cats.", "Write a script from scratch.", "A shop that lends."])
def test_a_request_for_the_whole_product_is_asked_what_it_must_do(text):
    assert any("first release" in question for question in Drafted(text).plan.questions)


def test_arrows_in_brackets_are_no_flow():
    outline = Drafted("Cooks can chain cards (as in A → B → C).").outline
    assert not list(flows.flows(outline, outline.ledger, outline.requirements))
