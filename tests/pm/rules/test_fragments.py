import pytest

from tests.pm.rules.drafted import Drafted


def under(heading, body):
    return Drafted(f"# Larder\n## {heading}\n{body}")


@pytest.mark.parametrize(
    "rule", ["When a field is empty, shows a warning.", "Saving shows a confirmation.", "字段为空时不能保存"]
)
def test_one_rule_on_two_pages_is_two_requirements(rule):
    drafted = Drafted(f"# Larder\n## Recipe editor\n- {rule}\n## Menu editor\n- {rule}")
    assert drafted.texts == [f"{page} editor{': ' if rule.isascii() else '：'}{rule}" for page in ("Recipe", "Menu")]


def test_a_complete_sentence_in_two_places_is_a_repeat():
    drafted = Drafted("# Larder\n## Recipes\nCooks can print labels.\n## Menus\nCooks can print labels.")
    assert [(one.text, one.repeats) for one in drafted.requirements] == [("Cooks can print labels.", [5])]


def test_the_same_page_for_two_roles_keeps_both():
    drafted = Drafted("# 食堂\n## 学生端\n### 设置\n- 可以换头像\n## 商家端\n### 设置\n- 可以换头像")
    assert drafted.texts == ["学生端 / 设置：可以换头像", "商家端 / 设置：可以换头像"]


@pytest.mark.parametrize(
    ("heading", "fragment"),
    [
        ("Pantry", "Sorted by expiry"),
        ("主机", "至少两块硬盘互为镜像"),
    ],
)
def test_a_fragment_carries_its_heading(heading, fragment):
    [text] = under(heading, f"- {fragment}").texts
    assert text.startswith(heading)
    assert text.endswith(fragment)


@pytest.mark.parametrize("text", ["Cooks can freeze a batch.", "The timer must ring twice.", "厨师可以冻结批次。"])
def test_a_complete_sentence_keeps_its_words(text):
    assert under("Pantry", text).texts == [text]


def test_a_commands_syntax_is_a_requirement_and_a_sample_run_is_not():
    drafted = under(
        "Usage", "### Discard stock\n```\n./larder discard ITEM [--all]\n```\n\n```\n./larder discard milk\n```"
    )
    assert drafted.texts == ["Discard stock: ./larder discard ITEM [--all]"]


@pytest.mark.parametrize("marker", ["[x]", "1. [ ]", "- [X]"])
def test_a_checkbox_is_no_part_of_a_requirement(marker):
    assert under("Menus", f"{marker} Cooks can print a menu.").texts == ["Cooks can print a menu."]


def test_a_demand_keeps_the_names_listed_under_it():
    text = "# Larder\n## Requirements\n- The service must fetch prices from these shops:\n  - Aldi\n  - Lidl"
    assert Drafted(text).texts == ["The service must fetch prices from these shops: Aldi, Lidl"]


def test_for_each_opens_a_sentence_and_names_no_feature():
    drafted = under("Features", "For each recipe:\n- Multiply by the servings\n- Round to whole grams")
    assert drafted.texts[0] == "For each recipe, multiply by the servings"
    assert "For each recipe" not in drafted.features
