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
    [
        "本文档用于内部评审。",
        "Our team met on Monday to talk this over.",
        "To check that printing works:",
        "补充要求：",
    ],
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
    [
        ("Could you also add a timer? Cheers!", "Could you also add a timer?"),
        ("能不能支持语音输入？谢谢！", "能不能支持语音输入？"),
    ],
)
def test_a_polite_request_is_quoted_without_the_chat_after_it(chat, request_):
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
        "A CSV export.",
        "A calendar per doctor.",
        "A basket. A wish list.",
    ],
)
def test_an_opening_line_that_says_more_is_a_requirement(opening):
    assert Drafted(f"{opening} Members can sign in.").roles == {}


@pytest.mark.parametrize(
    "line", ["- ~~Cooks can fax a menu~~", "- ~~Cooks can fax a menu~~ (dropped)", "</context>", "**Priority**: P1"]
)
def test_a_struck_line_a_lone_tag_and_a_priority_ask_for_nothing(line):
    assert Drafted(f"# Larder\n## Menus\n- Cooks can print a menu.\n\n{line}").texts == ["Cooks can print a menu."]


def test_a_line_that_states_a_priority_gives_it_to_its_section():
    drafted = Drafted("# 食谱\n## 菜单\n- 厨师可以打印菜单\n\n**优先级**：P0（核心）\n## 计时\n- 厨师可以启动计时器")
    assert [requirement.priority for requirement in drafted.requirements] == ["must", "unset"]


@pytest.mark.parametrize("line", ["**功能描述**：提供无限画布空间用于放置卡片", "- Never steal a live lease."])
def test_nothing_is_ruled_out_without_a_word_that_says_so(line):
    assert "out_of_scope" not in Drafted(f"# Larder\n## Features\n### Boards\n{line}\n\n- 画布支持缩放").kinds


def test_a_heading_numbered_with_a_dot_and_a_fixed_hyphen_still_excludes():
    drafted = Drafted("Cooks can print a menu.\n\n5\u00a0·\u00a0Non\u2011Goals\n\nDrone delivery.")
    assert drafted.kinds == ["functional", "out_of_scope"]


def test_a_plain_list_of_needs_keeps_its_odd_item():
    needs = [f"Cooks can {verb} a menu." for verb in ("print", "share", "copy", "rate", "export")]
    needs.append("Last week's menus are kept for 7 years.")
    assert sorted(Drafted("\n".join(f"- {need}" for need in needs)).texts) == sorted(needs)


def test_a_companys_technology_is_a_constraint_wherever_it_stands():
    brief = "Cooks can print a menu.\nCooks can share a menu.\nCooks can copy a menu.\nWe always use Python."
    assert Drafted(brief).kinds[-1] == "constraint"


def test_a_role_with_its_description_is_a_persona():
    drafted = Drafted(
        "# 食堂\n## 用户角色\n- 管理员：维护菜单，处理退款。\n- 学生：在线下单并取餐。\n## 点餐\n- 学生可以下单"
    )
    assert (drafted.plan.guesses, drafted.roles[3], drafted.roles[4]) == ({}, "persona", "persona")
