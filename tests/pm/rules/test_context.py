import pytest

from tests.pm.rules.drafted import Drafted


@pytest.mark.parametrize(
    ("cover", "title"),
    [
        ("Project name: Larder\nPrepared by: Ann Lee\nVersion: 2\n--------", "Larder"),
        ("**某某学院**\n\n**项目名称：好食谱**\n\n成 员1：张三\n\n成 员2：李四\n\n2026年3月1日", "好食谱"),
        ("# Larder\n| Version | Date | Author |\n|---|---|---|\n| 1 | 2026-03-01 | Ann |", "Larder"),
    ],
)
def test_a_cover_gives_a_title_and_asks_for_nothing(cover, title):
    drafted = Drafted(f"{cover}\n\nCooks can print a menu.", filename="final_v2.docx")
    assert (drafted.plan.title, drafted.texts) == (title, ["Cooks can print a menu."])
    assert not drafted.plan.questions


@pytest.mark.parametrize(
    "aside",
    ["本文档用于内部评审。", "Our team is new to mobile development.", "To check that printing works:", "补充要求："],
)
def test_an_aside_or_a_bare_lead_in_is_no_requirement(aside):
    assert Drafted(f"# Larder\n{aside}\n- Cooks can print a menu.").texts == ["Cooks can print a menu."]


def test_a_role_with_a_metadata_name_still_has_requirements():
    assert Drafted("Owner: can delete the pantry\n\nCooks can print a menu.").kinds == ["functional"] * 2


def test_a_feature_with_only_a_heading_is_asked_about():
    [question] = Drafted("# Larder\n## Menus\nCooks can print a menu.\n## Leftovers").plan.questions
    assert "Leftovers" in question


@pytest.mark.parametrize(
    ("chat", "request_"),
    [("Hello all, could you also add a timer? Cheers!", "Add a timer"), ("对了，能不能支持语音输入？", "支持语音输入")],
)
def test_chat_around_a_request_is_dropped(chat, request_):
    assert Drafted(chat).texts == [request_]


def test_pasted_html_is_read_for_its_structure():
    drafted = Drafted("<h1>Larder</h1><ul><li>Cooks can <b>mix</b> &amp; match</li><li>Escape a <b> tag</li></ul>")
    assert (drafted.plan.title, drafted.texts) == ("Larder", ["Cooks can mix & match", "Escape a <b> tag"])


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("A tool library.", "Tool library"),
        ("A habit tracker.", "Habit tracker"),
        ("An online bookshop.", "Online bookshop"),
        ("A marketplace for used bikes.", "Marketplace for used bikes"),
    ],
)
def test_an_opening_line_that_only_names_the_product_gives_its_title(opening, title):
    drafted = Drafted(f"{opening} Members can sign in.")
    assert (drafted.plan.title, drafted.texts) == (title, ["Members can sign in."])


@pytest.mark.parametrize(
    "opening",
    [
        "A shop with a basket.",
        "A loan lasts forever.",
        "A member can borrow.",
        "A 30-day trial.",
        "A Django app.",
        "A responsive website.",
        "A CSV export.",
        "A calendar per doctor.",
        "A basket. A wish list.",
    ],
)
def test_an_opening_line_that_says_more_is_a_requirement(opening):
    assert Drafted(f"{opening} Members can sign in.").roles == {}
