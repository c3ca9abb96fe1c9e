import pytest

from devloop.contracts.prd import Change, Story
from devloop.project.contract import lines
from devloop.project.design import Design
from tests.architect.rules.designed import Designed, constraint, designed, designed_from, quality

SQL = "CREATE TABLE loans (\n  id UUID PRIMARY KEY,\n  due_on DATE NOT NULL -- *never* null\n);"


@pytest.mark.parametrize(
    "text",
    [
        "Guests cannot borrow a tool without paying a deposit",
        "Nobody but a steward may delete a loan",
        "The shed forgets a member after 2 years",
        "访客不得借用电动工具",
    ],
)
async def test_a_unit_quotes_its_requirement_and_adds_nothing(text):
    (unit,) = (await designed_from({"Loans": [f"{text}."]})).units
    assert (unit.title, unit.contract.goal) == (text, text)
    assert (unit.contract.interfaces, unit.contract.data, unit.contract.checks) == ((), (), ())


async def test_the_goal_of_a_story_says_who_wants_it():
    story = "As a steward, I want to close a loan, so that the tool is free."
    (unit,) = (await designed_from({"Loans": [story]})).units
    assert (unit.title, unit.contract.goal) == ("Close a loan", story)


@pytest.mark.parametrize(
    ("text", "signatures"),
    [
        ("List with GET /v2/snaps, and drop with DELETE /v2/{id}.", ["GET /v2/snaps", "DELETE /v2/{id}"]),
        ("调用POST /snaps创建快照。", ["POST /snaps"]),
        ("Run `keeper prune --days N` to delete old snapshots.", ["keeper prune --days N"]),
        ("Add a snapshot: ./keeper add NAME [--force]", ["./keeper add NAME [--force]"]),
        ("Never expose DELETE /snaps.", []),
        ("Users can list `snapshots` and get/post notes.", []),
    ],
)
async def test_an_interface_appears_only_where_it_is_written_out(text, signatures):
    (unit,) = (await designed_from({"Snapshots": [text]})).units
    assert [operation.signature for operation in unit.contract.interfaces] == signatures


async def test_a_unit_waits_only_for_the_set_up_a_cited_requirement_or_a_sign_in():
    shed = await designed_from(
        {
            "Loans": [
                "Stewards can extend the loan of FR-7.",
                ("Members can borrow a tool.", {"own_id": "FR-7"}),
                "Guests cannot reserve without logging in.",
                "Signed-in members can rate a tool.",
                "Guests can browse without logging in.",
                "Members can return a tool.",
            ],
            "Accounts": ["Members cannot log in from abroad.", "Members can log in with a password."],
            "Technology": [constraint("Use Django."), constraint("Use MySQL."), quality("Loans load in 2 seconds.")],
        }
    )
    assert shed.needs("extend") == {"Members can borrow a tool"}
    assert shed.needs("reserve") == shed.needs("rate") == {"Members can log in with a password"}
    assert shed.needs("browse") == shed.needs("return") == set()
    assert shed.needs("2 seconds") == {"Stewards can extend the loan of FR-7"}
    assert shed.modules["Loans"].depends_on == ("Platform", "Accounts")
    assert (shed.units[0].title, len(shed.units[0].requirement_ids)) == ("Project setup", 2)
    assert all("U-001" in unit.depends_on for unit in shed.units[1:])


async def test_requirements_that_cite_each_other_make_no_cycle():
    shed = await designed_from({"Loans": ["Lend as in R-002."], "Fines": ["Fine as in R-001."]})
    assert [len(unit.depends_on) for unit in shed.units] == [0, 1]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [("Lock an account after 5 failed logins.", "5 failed", "3 failed"), ("锁定账号 30 分钟。", "30 分钟", "45 分钟")],
)
async def test_a_changed_number_changes_one_unit_and_is_left_nowhere(text, old, new):
    before = await designed_from({"Accounts": [text, "Members can log in."]})
    after = await before.rewording(old, new)
    unit = after.unit(new)
    assert after.design.diff.changed == (unit.id,)
    assert old not in " ".join([unit.title, *lines(unit.contract), after.modules["Accounts"].responsibility])


def test_sql_in_a_brief_reaches_the_packages_of_the_units_that_use_it(server):
    brief = f"# Shed\n## Loans\n- Members can extend a loan.\n- Members can rate a tool.\n## Data\n```sql\n{SQL}\n```"
    project = server.project(brief)
    project.accept()

    def package(words):
        path = f"/units/{project.unit_of(words)['id']}/context"
        return project.request("GET", path, params={"format": "markdown"}).text

    assert [SQL in package(words) for words in ("CREATE TABLE loans", "extend", "rate")] == [True, True, False]
    assert project.unit_of("extend")["depends_on"] == [project.unit_of("CREATE TABLE")["id"]]


@pytest.mark.parametrize(
    ("heading", "code", "is_kept"),
    [
        ("API", "openapi: 3.1.0\npaths:\n  /loans:\n    get: {}", True),
        ("接口", "service Loans {\n  rpc Extend(Loan) returns (Loan);\n}", True),
        ("Alternatives considered", SQL, False),
        ("Usage", "print(loan.due_on)\nprint(loan.tool)", False),
    ],
)
async def test_only_a_definition_that_the_brief_imposes_orders_work(heading, code, is_kept):
    shed = await designed(f"# Shed\n## Loans\nMembers can extend a loan.\n## {heading}\n```\n{code}\n```")
    definitions = [held.definition for unit in shed.units for held in unit.contract.requirements if held.definition]
    assert definitions == [code] * is_kept


async def test_stories_that_share_a_requirement_make_one_unit():
    texts = ["Members can borrow a tool.", "Stewards can close a loan.", "Members can list their loans."]
    prd = (await designed_from({"Loans": texts})).design.prd
    told = {"rev": 2, "basis": "stated", "feature_id": "F-01", "actor": "", "want": "", "benefit": ""}
    stories = [
        Story(
            id=f"S-{key}",
            title=key,
            requirement_ids=(key, "R-003"),
            criteria=[{"text": key, "basis": "stated"}],
            **told,
        )
        for key in ("R-001", "R-002")
    ]
    signed = {"engine": "rules", "call_id": "c", "origin": "me", "iso_ts": "", "title": "Shed", "summary": ""}

    (unit,) = (
        await Designed(Design()).following(prd.after(Change(rev=2, language="en", stories=stories, **signed)))
    ).units

    assert unit.requirement_ids == ("R-001", "R-002", "R-003")
