import pytest

from devloop.contracts.design import Entity
from devloop.project.contract import lines
from tests.architect.rules.briefs import GYM, REPAIRS
from tests.architect.rules.designed import designed


async def test_small_stories_on_one_entity_share_a_unit_with_its_routes_and_fields():
    unit = (await designed(GYM)).unit("create a class")
    assert unit.title == "Create, edit and delete classes"
    routes = {"POST /classes", "PATCH /classes/{id}", "DELETE /classes/{id}"}
    assert routes <= {one.signature for one in unit.contract.interfaces}
    assert unit.contract.data == (Entity(name="Class", fields=("Title", "Start time", "Level", "Capacity")),)


async def test_limits_and_permissions_become_checks():
    gym = await designed(GYM)
    assert gym.unit("cancel their own").contract.checks == (
        "Test “up to 2 hours before” at the limit and on each side of it.",
        "The same request for another person's booking is refused.",
    )
    assert gym.unit("refund").contract.checks == ("Anyone but managers is refused, and nothing changes.",)
    assert gym.unit("browse classes").contract.checks == ()


async def test_units_wait_only_for_what_they_build_on():
    gym = await designed(GYM)
    assert gym.needs("register") == gym.needs("create a class") == {"Project setup"}
    assert gym.needs("Lock an account") == {"Log in with a password"}
    assert gym.needs("book a class") == {"Create, edit and delete classes"}
    assert gym.needs("cancel their own") == {"Book a class"}


async def test_a_quality_waits_for_the_thing_that_it_measures():
    assert (await designed(REPAIRS)).needs("响应时间") == {"提交工单"}


@pytest.mark.parametrize(
    ("brief", "old", "new"),
    [(GYM, "5 failed", "3 failed"), (GYM, "2 seconds", "800 ms"), (REPAIRS, "30 分钟", "45 分钟")],
    ids=["lockout", "load time", "锁定"],
)
async def test_a_changed_number_changes_one_contract_and_no_name(brief, old, new):
    before = await designed(brief)
    after = await before.rewording(old, new)
    was, now = before.unit(old), after.unit(new)
    assert after.design.diff.changed == (was.id,)
    assert len(now.requirement_ids) == 1
    assert (now.title, now.contract.interfaces, after.modules) == (was.title, was.contract.interfaces, before.modules)
    assert old not in " ".join(lines(now.contract))
    assert new in " ".join(now.contract.checks)


@pytest.mark.parametrize(
    ("opening", "line", "signature"),
    [
        ("A command line tool for backups.", "Users can create a snapshot.", "keeper create SNAPSHOT"),
        ("A Python library for backups.", "Developers can compare snapshots.", "compare_snapshots()"),
        ("A REST API for backups.", "Users can list snapshots with GET /v2/snaps.", "GET /v2/snaps"),
        ("A web app for backups.", "The system deletes snapshots after 90 days.", "Job: Delete snapshots"),
    ],
)
async def test_interfaces_suit_the_product(opening, line, signature):
    product = await designed(f"# Keeper\n{opening}\n## Features\n- {line}")
    assert product.signatures(line) == [signature]


async def test_a_game_with_no_server_gets_no_routes():
    game = await designed("# Snake game\n- Players can pause the game.\n- Players can view high scores.")
    assert not [one for one in game.signatures("high scores") if "/" in one]


async def test_features_that_share_only_a_verb_do_not_wait_for_each_other():
    office = await designed(
        "\n".join(
            f"# {thing.title()}s\n- Clerks can create a {thing}.\n- Clerks can comment on a {thing}.\n"
            f"- Clerks can print a {thing}."
            for thing in ("survey", "contract", "permit")
        )
    )
    assert office.needs("create a permit") == set()
    assert office.needs("comment on a permit") == {office.unit("create a permit").title}


async def test_one_units_need_of_another_module_holds_up_no_other_unit():
    office = await designed(
        "# Contracts\n- Clerks can create a contract.\n- Clerks can print a contract.\n"
        "# Permits\n- Clerks can create a permit.\n- Clerks can print a permit.\n- Clerks can cite a contract."
    )

    assert office.modules["Permits"].depends_on == ("Contracts",)
    assert office.needs("cite a contract") == {"Create a contract"}
    assert office.needs("create a permit") == set()
