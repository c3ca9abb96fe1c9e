import random

import pytest

from tests.architect.rules.briefs import GYM, MARKET, REPAIRS
from tests.architect.rules.designed import designed


@pytest.mark.parametrize(
    ("brief", "name"),
    [
        ("Create a snake game.", "Snake game"),
        ("Make a pomodoro timer with login.", "Pomodoro timer"),
        ("做一个贪吃蛇游戏", "贪吃蛇游戏"),
        ("Build a todo app where users can add, list and delete todos.", "Todo app"),
    ],
)
async def test_one_line_gives_one_module_and_no_invented_stack(brief, name):
    modules = (await designed(brief)).modules
    assert [(one.name, one.stack) for one in modules.values()] == [(name, "")]


async def test_one_entity_under_several_roles_is_one_module():
    market = await designed(MARKET)
    assert set(market.modules) == {"Platform", "Accounts", "Listings", "Rentals", "Reviews", "Operations"}
    assert {market.unit(words).module for words in ("search listings", "create a listing", "hide a")} == {"Listings"}
    assert {market.unit(words).module for words in ("sign up", "log in", "reset their")} == {"Accounts"}


async def test_chinese_sections_by_role_give_modules_by_subject():
    repairs = await designed(REPAIRS)
    assert {"工单", "备件", "账号", "消息通知", "统计报表", "基础平台"} <= set(repairs.modules)
    assert not {"员工端", "维修工端", "管理后台"} & set(repairs.modules)
    assert repairs.unit("响应时间").module == "工单"


async def test_a_heading_for_each_verb_gives_one_module():
    sections = (f"## {verb} recipes\n- Cooks can {verb.lower()} a recipe." for verb in ("Add", "List", "Delete"))
    assert list((await designed("# Larder\n" + "\n".join(sections))).modules) == ["Recipes"]


async def test_stacks_come_from_constraints_and_everything_stands_on_the_platform():
    gym = await designed(GYM)
    assert gym.modules["Classes"].stack == "Front end: React; back end: Django; data store: PostgreSQL"
    assert gym.modules["Operations"].stack == "AWS, Docker"
    assert all("Platform" in one.depends_on for one in gym.modules.values() if one.name != "Platform")


async def test_a_technology_for_one_module_stays_there():
    gym = await (await designed(GYM)).adding("Reporting is written with Flask.", "Technology", "constraint")
    assert "Flask" in gym.modules["Reporting"].stack
    assert "Django" not in gym.modules["Reporting"].stack
    assert "Flask" not in gym.modules["Classes"].stack
    assert not [one for one in gym.insights if one.kind == "tension"]


async def test_a_changed_constraint_changes_every_stack():
    gym = await (await designed(GYM)).rewording("PostgreSQL", "MySQL")
    assert "MySQL" in gym.modules["Accounts"].stack
    assert not any("PostgreSQL" in one.stack for one in gym.modules.values())


async def test_a_retired_requirement_leaves_the_responsibility():
    gym = await designed(GYM)
    assert "SMS" in gym.modules["Accounts"].responsibility
    assert "SMS" not in (await gym.retiring("SMS code")).modules["Accounts"].responsibility


@pytest.mark.parametrize(
    ("old", "new", "text", "feature", "kind"),
    [
        ("Accounts", "Identity", "Members can sign in with Apple.", "Social login", "functional"),
        ("Classes", "Timetable", "Coaches can duplicate a class.", "Other features", "functional"),
        ("Platform", "Kernel", "Use Redis.", "Technology", "constraint"),
    ],
)
async def test_an_addition_goes_to_the_module_that_a_person_renamed(old, new, text, feature, kind):
    before = (await designed(GYM)).renaming(old, new)
    after = await before.adding(text, feature, kind)
    assert after.unit(text).module == new
    assert set(after.modules) == set(before.modules)


async def test_a_new_subject_gets_a_module_of_its_own():
    gym = await (await designed(GYM)).adding("Members can rent a locker.", "Lockers")
    assert gym.unit("locker").module == "Lockers"
    assert gym.modules["Lockers"].depends_on == ("Platform",)


@pytest.mark.parametrize("seed", range(12))
async def test_any_brief_and_any_patches_give_designs_that_the_validator_accepts(seed):
    dice = random.Random(seed)
    odd = ["- ？？", "- 5", "- 100%", "- Go", "- {name} can {0}.", "## 42", "- " + "very " * 900, "- İİ only 仅限"]
    lines = [*"\n".join([GYM, MARKET, REPAIRS]).splitlines(), *odd]
    product = await designed("\n".join(["- Members can rent a locker.", *dice.sample(lines, dice.randint(1, 40))]))
    for line in dice.sample([line[2:] for line in lines if line.startswith("- ")], 6):
        kind = dice.choice(["functional", "non_functional", "constraint"])
        product = await product.adding(line, dice.choice(["Other features", "Login", "Lockers", "42"]), kind)
        assert len(product.design.diff.added) == 1
        assert not product.design.diff.changed
    assert all(one.responsibility for one in product.modules.values())


async def test_an_opening_line_that_only_names_the_product_is_no_unit():
    library = await designed("A tool library. Members can borrow a tool. Members can return a tool.")
    assert [one.title for one in library.units] == ["Borrow a tool", "Return a tool"]
    assert library.design.prd.title == "Tool library"
    assert len((await designed("A tool library.")).units) == 1
