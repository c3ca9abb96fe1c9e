import pytest
from markdown_it import MarkdownIt

from devloop.bus.connection import connect
from devloop.contracts.design import DataField
from devloop.contracts.repository import CodeFile
from devloop.project.work import Changed, Progress
from devloop_gateway.queue.context import context_package
from devloop_gateway.queue.context_file import markdown
from tests.sdd.built import publish
from tests.sdd.clinic import APPOINTMENT, SQL, cancelling, clinic, requirement, revise_prd, unit


@pytest.fixture
def read(server):
    async def read(project, key="U-004", budget=12_000):
        async with connect(server.nats_url) as bus:
            return markdown(await context_package(bus, project, project.design.units[key], budget))

    return read


def passed(project, key, **report):
    project.work.units[key] = Progress("passed", built=project.design.units[key].contract, **report)
    project.work.passes.append((key, None))
    project.work.first_built_rev = project.work.first_built_rev or project.design.rev


def revise_appointment(project, **fields):
    changed = project.design.entities["Appointment"].model_copy(update=fields)
    publish(project, entities=[changed], units=[cancelling(project, checks=[f"Check {project.design.rev}"])])
    project.work.units["U-004"] = Progress(built=project.work.progress("U-004").built)


async def test_the_smallest_budget_keeps_the_product_conventions_entities_and_what_is_obeyed(read):
    text = await read(clinic(), budget=200)

    for words in ("book visits online", "Books from a phone", "`uv run pytest -q`", '{"error": CODE}', "300 ms"):
        assert words in text
    for words in ("`patient: Patient`", "`booked` → `cancelled`: The patient cancels", "closes 2 hours"):
        assert words in text
    assert "E.164" not in text


async def test_a_package_has_the_entities_referred_to_and_says_nothing_twice(read):
    text = await read(clinic())

    assert ("E.164" in text, "Invoice" in text, "encrypted" in text) == (True, False, False)
    assert [text.count(words) for words in ("can cancel a visit", "in the given table", "## Data")] == [1, 1, 0]


@pytest.mark.parametrize("key", ["U-003", "U-004"])
async def test_a_definition_that_is_held_or_obeyed_is_kept_byte_for_byte(read, key):
    tokens = MarkdownIt().parse(await read(clinic(), key, budget=200))

    assert [token.content for token in tokens if token.type == "fence"].count(SQL + "\n") == 1


async def test_a_package_says_what_direct_and_indirect_dependencies_built(read):
    project = clinic()
    passed(project, "U-001", detail="Use the `client` fixture.\n# It is in conftest.py", commit="abc123")
    passed(project, "U-002", detail="Patients are in accounts/store.py")
    project.work.changed["U-002"] = Changed((CodeFile(path="accounts/api.py", kind="source", found_by="commit"),))
    project.work.units["U-003"] = Progress("failed", detail="A wrong turn")

    direct, _, indirect = (await read(project)).partition("## Units that those build on")

    assert all(words in direct for words in ("(Scheduling): failed", "POST /appointments", "`client`", "abc123"))
    assert all(words in indirect for words in ("POST /patients", "accounts/store.py", "`accounts/api.py`"))
    assert "A wrong turn" not in direct
    assert MarkdownIt().render(direct).count("<h1>") == 1


async def test_obeyed_and_newer_qualities_have_their_current_text(read):
    project = clinic()
    faster = requirement(5, "Every request is answered within 100 ms.", "non_functional", rev=2)
    revise_prd(project, requirements=[faster, requirement(7, "Logs hold no names.", "non_functional", rev=2)])

    text = await read(project, budget=200)

    assert (text.count("100 ms"), "300 ms" in text, "Logs hold no names" in text) == (1, False, True)


async def test_a_unit_is_told_every_change_to_its_entities_since_it_passed(read):
    project = clinic()
    revise_appointment(project, rules=("Cancelling closes 6 hours before the start.",))
    assert "2 hours" not in await read(project), "nothing was built, so there is nothing to migrate"
    passed(project, "U-004")
    revise_appointment(project, rules=("Cancelling closes 12 hours before the start.",))
    reason = DataField(name="reason", type="string?")
    revise_appointment(project, rules=("Cancelling closes a day before.",), fields=(*APPOINTMENT.fields, reason))

    text = await read(project, budget=200)

    assert "- Now: `reason: string?`\n- Now: `Cancelling closes a day before.`" in text
    assert "- No longer: `Cancelling closes 6 hours" in text
    assert "2 hours" not in text
    assert "migrate" not in await read(project, "U-003")


async def test_a_package_defines_the_entities_that_its_interfaces_and_dependencies_use(read):
    project = clinic()
    publish(project, units=[unit(project, 5, "Export", "Scheduling", after=[2], offers=["export() -> list[Invoice]"])])

    text = await read(project, "U-005")

    assert [f"### {name}" in text for name in ("Invoice", "Patient", "Appointment")] == [True, True, False]
