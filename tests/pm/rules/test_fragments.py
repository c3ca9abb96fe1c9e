import pytest

from tests.pm.rules.drafted import Drafted


def under(heading, body):
    return Drafted(f"# Larder\n## {heading}\n{body}")


@pytest.mark.parametrize(
    "rule", ["When a field is empty, shows a warning.", "The form is cleared after saving.", "字段为空时不能保存"]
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
        ("Pantry", "On opening, loads the stock."),
        ("Pantry", "Link to the shopping list."),
        ("Dependencies", "requests package"),
        ("菜谱", "这个页面列出全部菜谱"),
        ("主机", "至少两块硬盘互为镜像"),
    ],
)
def test_a_fragment_carries_its_heading(heading, fragment):
    [text] = under(heading, f"- {fragment}").texts
    assert text.startswith(heading)
    assert text.endswith(fragment)


@pytest.mark.parametrize("text", ["Cooks can freeze a batch.", "The timer rings twice.", "厨师可以冻结批次。"])
def test_a_complete_sentence_keeps_its_words(text):
    assert under("Pantry", text).texts == [text]


def test_a_continuation_takes_the_actor_of_the_sentence_before():
    assert under("菜谱", "厨师可以修改菜谱\n\n并可以按菜系筛选").texts[1] == "厨师可以按菜系筛选"


def test_a_sentence_that_runs_on_into_a_list_is_one_requirement():
    [text] = under("菜谱", "厨师打开菜谱后，系统按份数\n\n显示：\n- 用料\n- 步骤").texts
    assert text == "厨师打开菜谱后，系统按份数，显示：用料、步骤"


def test_bold_entries_keep_what_the_lead_in_says_of_them():
    [text] = under("Recipes", "A recipe has these fields (bold ones are required):\n- **Title**\n- Comments").texts
    assert text.endswith("Title (required), Comments")


def test_a_commands_syntax_is_a_requirement_and_a_sample_run_is_not():
    drafted = under("Usage", "### Discard stock\n./larder discard ITEM [--all]\n\n./larder discard milk")
    assert drafted.texts == ["Discard stock: ./larder discard ITEM [--all]"]
