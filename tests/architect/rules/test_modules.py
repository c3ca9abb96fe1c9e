import random

import pytest

from tests.architect.rules.briefs import GYM, MARKET, REPAIRS
from tests.architect.rules.designed import constraint, designed, designed_from, quality

CLUB = {
    "Accounts": ["Members can log in with a password.", "Members can sign in with an SMS code."],
    "Classes": ["Members can book a class.", "Members can cancel up to 2 hours before a class."],
    "Reporting": ["Managers can view the revenue."],
    "Quality": [quality("Pages load within 2 seconds."), quality("Reporting must answer within 5 seconds.")],
    "Technology": [constraint("Use React and Django."), constraint("Store data in PostgreSQL 16, not MongoDB.")],
    "Gifts": [("Gift cards.", {"kind": "out_of_scope"})],
}


async def test_each_feature_is_a_module_and_an_exclusion_orders_nothing():
    club = await designed_from(CLUB)
    assert list(club.modules) == ["Platform", "Accounts", "Classes", "Reporting", "Qualities and constraints"]
    assert (club.unit("Pages load").module, club.unit("5 seconds").module) == ("Qualities and constraints", "Reporting")
    assert club.requirement("Gift").id not in club.design.holders


async def test_features_of_one_name_share_a_module():
    shop = await designed_from({"买家/订单（买家）": ["买家可以取消订单。"], "卖家/订单（卖家）": ["卖家可以接单。"]})
    assert list(shop.modules) == ["订单"]


async def test_many_features_give_a_module_for_each_area_and_a_new_feature_joins_its_area():
    features = {f"{area}/{area} {n}": [f"Staff can do {area} {n}."] for area in ("Sales", "Stock") for n in range(7)}
    office = await designed_from(features)
    assert list(office.modules) == ["Sales", "Stock"]
    assert office.modules["Stock"].responsibility.startswith("Stock 0; Stock 1")

    office = await office.renaming("Stock", "Depot").adding("Staff can count crates.", "Counting", area="Stock")

    assert office.unit("crates").module == "Depot"


async def test_stacks_hold_only_what_constraints_choose_and_everything_stands_on_the_platform():
    club = await designed_from(CLUB)
    assert {module.stack for module in club.modules.values()} == {"React, Django, PostgreSQL 16"}
    assert [module.depends_on for module in club.modules.values()] == [(), *[("Platform",)] * 4]


@pytest.mark.parametrize(
    ("text", "stack"),
    [
        ("Do not use MySQL, MongoDB or Redis.", ""),
        ("MongoDB is not allowed.", ""),
        ("Use Vue rather than React.", "Vue"),
        ("We migrate from Oracle.", ""),
        ("The code is Pythonic.", ""),
        ("Tinybase 4.1.0", "Tinybase 4.1.0"),
        ("不得使用 Oracle。", ""),
        ("后端使用 Java 17 和 MySQL。", "Java 17、MySQL"),
    ],
)
async def test_a_technology_that_is_refused_or_in_doubt_is_in_no_stack(text, stack):
    (module,) = (await designed_from({"Technology": [constraint(text)]})).modules.values()
    assert module.stack == stack


async def test_a_technology_for_one_module_stays_there():
    club = await (await designed_from(CLUB)).adding("Reporting is written with Flask.", "Technology", "constraint")
    assert club.modules["Reporting"].stack == "React, PostgreSQL 16, Flask"
    assert "Flask" not in club.modules["Classes"].stack


async def test_a_changed_constraint_changes_every_stack():
    club = await (await designed_from(CLUB)).rewording("PostgreSQL 16", "MySQL")
    assert {module.stack for module in club.modules.values()} == {"React, Django, MySQL"}


async def test_a_retired_requirement_leaves_the_responsibility():
    club = await designed_from(CLUB)
    assert "SMS" in club.modules["Accounts"].responsibility
    assert "SMS" not in (await club.retiring("SMS code")).modules["Accounts"].responsibility


@pytest.mark.parametrize(
    ("old", "new", "text", "feature", "kind"),
    [
        ("Classes", "Timetable", "Coaches can duplicate a class.", "Classes", "functional"),
        ("Platform", "Kernel", "Use Redis.", "Caching", "constraint"),
        ("Qualities and constraints", "Operations", "Uptime is 99.9%.", "Reliability", "non_functional"),
    ],
)
async def test_an_addition_goes_to_the_module_that_a_person_renamed(old, new, text, feature, kind):
    before = (await designed_from(CLUB)).renaming(old, new)
    after = await before.adding(text, feature, kind)
    assert after.unit(text).module == new
    assert set(after.modules) == set(before.modules)


async def test_a_new_feature_gets_a_module_of_its_own():
    club = await (await designed_from(CLUB)).adding("Members can rent a locker.", "Lockers")
    assert club.unit("locker").module == "Lockers"
    assert club.modules["Lockers"].depends_on == ("Platform",)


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
