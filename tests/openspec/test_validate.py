import pytest

from tests.support.devloop import command
from tests.support.openspec import ACCOUNTS, HEAD, SHOP, block, by_hand, rename

GOOD = by_hand("c", added=block("Reset"))
DELTA = f"changes/c/{ACCOUNTS}"


def findings(report):
    return [(each["level"], each["rule"], each["line"]) for item in report["items"] for each in item["issues"]]


def test_from_a_subfolder_a_full_width_colon_is_shown_with_its_file_line_and_remedy(shop):
    shop.write({ACCOUNTS: SHOP[ACCOUNTS].replace("Requirement: Lockout", "Requirement：锁定")})
    (below := shop.path / "src" / "deep").mkdir(parents=True)

    done = command("spec", "validate", cwd=below)

    assert done.returncode == 1
    assert f'{shop.root / ACCOUNTS}:15: error: "### Requirement：锁定" is not read as a header' in done.stdout
    assert "ASCII colons" in done.stdout


def test_validating_imports_none_of_the_server(shop):
    done = command("spec", "validate", cwd=shop.path, PYTHONPROFILEIMPORTTIME="1")

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "devloop.openspec.validation" in imported) == (0, True)
    assert not imported & {"pydantic", "nats", "rich", "yaml", "asyncio"}


def test_a_missing_folder_or_item_exits_2(shop, tmp_path):
    assert command("spec", "validate", cwd=tmp_path).returncode == 2
    assert shop.run("validate", "acounts")[0] == 2
    assert shop.run("validate", "accounts", "--type", "change")[0] == 2


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({ACCOUNTS: HEAD + block("A", "It should.")}, ("WARNING", "statement", 8)),
        ({ACCOUNTS: HEAD + block("A", "")}, ("ERROR", "statement", 8)),
        ({ACCOUNTS: HEAD + block("A") + block("A")}, ("ERROR", "duplicate", 14)),
        ({ACCOUNTS: HEAD + "### Requirement: A\nIt SHALL.\n#### Scenario: Empty\n"}, ("ERROR", "scenario", 8)),
        ({ACCOUNTS: HEAD + block("A") + "## Notes\n" + block("B")}, ("ERROR", "structure", 15)),
        ({ACCOUNTS: SHOP[ACCOUNTS].replace("How", "TODO: how")}, ("WARNING", "purpose", 3)),
        (by_hand("c", added=block("A"), removed="### Requirement: A"), ("ERROR", "clash", 3)),
        (by_hand("c", modified=block("Nowhere")), ("WARNING", "missing", 3)),
        (by_hand("c", renamed=rename("Nowhere", "A")), ("WARNING", "missing", 3)),
        (by_hand("c", modified=block("A")) | by_hand("b", added=block("A")), ("INFO", "awaited", 3)),
        (by_hand("c", modified=block("A")) | by_hand("b", renamed=rename("Lockout", "A")), ("INFO", "awaited", 3)),
        (by_hand("c", renamed=rename("Lockout", "A") + "- FROM: `### Requirement: B`"), ("ERROR", "structure", 5)),
        (by_hand("c", added=block("A"), removed="### Requirement：Lockout"), ("ERROR", "malformed-header", 13)),
        (GOOD | {"changes/c/specs/more.md": GOOD[DELTA]}, ("ERROR", "structure", None)),
        (GOOD | {"changes/c/tasks.md": "## 1. A\n- [ ] 2.1 B\n"}, ("WARNING", "tasks", 2)),
        (GOOD | {"changes/c/tasks.md": "<!--\n- no\n-->\n- A task\n"}, ("WARNING", "tasks", 4)),
        (GOOD | {"changes/c/.openspec.yaml": "schema: spec-driven\nskip_specs: true"}, ("ERROR", "metadata", None)),
        ({"changes/c/.openspec.yaml": "schema: [\nskip_specs: true"}, ("ERROR", "metadata", None)),
    ],
)
def test_a_fault_is_reported_once_and_fails_by_its_level(shop, files, expected):
    shop.write(files)

    code, report = shop.run("validate")

    assert [finding for finding in findings(report) if finding[0] == expected[0]] == [expected]
    assert code == (expected[0] == "ERROR")
    assert shop.run("validate", "--strict")[0] == (expected[0] != "INFO")


def test_examples_in_fences_chinese_and_a_change_that_skips_specs_are_valid(shop):
    example = block("示例", "系统SHALL支持。\n````md\n```\n## REMOVED Requirements\n### Requirement：X\n````")
    shop.write(by_hand("示例", added=example))
    shop.write({"changes/docs/.openspec.yaml": '\ufeffschema: "spec-driven"\r\nskip_specs: true\r\n'})

    code, report = shop.run("validate", "--all", "--strict")
    assert (code, len(report["items"]), findings(report)) == (0, 3, [])


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_file_in_another_encoding_fails_alone(shop, encoding):
    shop.write(GOOD)
    (shop.root / DELTA).write_text(GOOD[DELTA] + "锁定", encoding)

    report = shop.run("validate")[1]
    assert [item["valid"] for item in report["items"]] == [False, True]
    assert {rule for _, rule, _ in findings(report)} == {"encoding"}


def test_a_scenario_can_be_renamed_if_its_steps_stay(shop):
    def lockout(scenario, step):
        return f"### Requirement: Lockout\nIt SHALL lock.\n\n#### Scenario: {scenario}\n- **THEN** {step}\n"

    shop.write({ACCOUNTS: HEAD + lockout("Old", "it locks")} | by_hand("c", modified=lockout("New", "it opens")))
    assert "keep its steps" in shop.refusal("c")["remedy"]

    shop.write(by_hand("c", modified=lockout("New", "it locks")))
    code, report = shop.run("validate", "--strict")

    assert (code, findings(report)) == (0, [("INFO", "renamed-scenario", 3)])
    assert shop.run("archive", "c")[0] == 0
    assert shop.files()[ACCOUNTS] == HEAD + lockout("New", "it locks")
