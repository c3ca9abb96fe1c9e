import os
import subprocess
import sys
from pathlib import Path

import pytest

from devloop_indexer.code.testing import commands_for, coverage_of
from tests.support.repos import Repo

ACCOUNTS = {
    "pyproject.toml": '[project]\nname = "accounts"',
    "accounts.py": "def lock(failed_logins):\n    return failed_logins >= 5",
    "tests/test_accounts.py": """
        import pytest
        from accounts import lock

        def test_account_is_locked_after_failed_logins():
            assert lock(5)

        def test_guests_can_delete_comments():
            assert not lock(0)

        @pytest.mark.skip
        def test_password_is_reset_by_email():
            assert False
    """,
    "web/ticket.spec.ts": """
        describe('ticket', () => {
          it('exports tickets', () => {})
          it('客服按手机号搜索', () => {})
          it.todo('merges duplicate tickets')
        })
        describe.skip('later', () => {
          it('archives closed tickets', () => {})
        })
    """,
    "cart_test.go": "package cart\nfunc TestEmptyCartIsRejected(t *testing.T) {}",
    "src/test/java/PayTest.java": "class PayTest {\n  @Test\n  void refundsInvoice() {}\n  void printsReceipt() {}\n}",
}


@pytest.fixture(scope="module")
def accounts(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("tests") / "accounts", ACCOUNTS)


@pytest.mark.parametrize(
    ("criterion", "covered", "why"),
    [
        ("An account is locked after 5 failed logins.", True, "has its words"),
        ("An empty cart is rejected.", True, "has its words"),
        ("Users can refund an invoice.", True, "has its words"),
        ("客服可以按手机号搜索。", True, "has its words"),
        ("用户可以导出工单", True, "has its words"),
        ("An account is locked after 3 failed logins.", False, "number 3"),
        ("An account is unlocked after 5 failed logins.", False, "lacks: unlocked"),
        ("Guests cannot delete comments.", False, "opposite"),
        ("Tickets are exported as encrypted spreadsheets.", False, "encrypted spreadsheets"),
        ("A password is reset by email.", False, "no test"),
        ("Duplicate tickets are merged.", False, "no test"),
        ("Closed tickets are archived.", False, "no test"),
        ("A receipt is printed.", False, "no test"),
    ],
)
def test_a_criterion_is_covered_only_by_a_live_test_that_says_it(accounts, criterion, covered, why):
    [coverage] = coverage_of(accounts.analyze(), [criterion], {"导出": "export", "工单": "ticket"})
    assert coverage.covered == covered
    assert why in coverage.why


def test_the_printed_command_runs_the_tests(accounts, tmp_path):
    (criteria := tmp_path / "criteria.md").write_text("# Done\n- [ ] Failed logins lock an account\n2. Admins get mail")
    plan = accounts.json("tests", "--requirement", "lock accounts", "--criteria", criteria)
    assert plan["uncovered"] == ["Admins get mail"]
    assert (plan["criteria"][0]["path"], plan["criteria"][0]["line"]) == ("tests/test_accounts.py", 4)
    environment = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    [command] = plan["commands"]
    printed = subprocess.check_output(command["line"], shell=True, cwd=accounts.root, env=environment, text=True)
    assert "2 passed, 1 skipped" in printed


def test_each_package_gets_its_own_runner(tmp_path):
    tests = {
        "web/a b;.test.ts": "",
        "web/e2e/b.spec.ts": "import { test } from '@playwright/test'",
        "old/-c.test.js": "",
        "api/db/d_test.go": "package db",
        "pay/src/test/java/ETest.java": "class ETest {}",
        "loose.test.js": "",
    }
    manifests = {
        "web/package.json": '{"devDependencies": {"vitest": "1", "@playwright/test": "1"}}',
        "old/package.json": '{"devDependencies": {"jest": "1"}}',
        "api/go.mod": "module api",
        "pay/pom.xml": "<project><artifactId>pay</artifactId></project>",
    }
    analysis = Repo(tmp_path / "repo", tests | manifests, git=False).analyze()
    assert [command.line for command in commands_for(analysis, list(tests))] == [
        "(cd ./web && npx --no -- vitest run 'a b;.test.ts')",
        "(cd ./web && npx --no -- playwright test e2e/b.spec.ts)",
        "(cd ./old && npx --no -- jest --runTestsByPath ./-c.test.js)",
        "(cd ./api && go test ./db)",
        "(cd ./pay && mvn test -Dtest=ETest)",
    ]


def test_a_drafted_unit_brings_its_criteria_and_its_glossary(accounts, tmp_path):
    brief = "# 客服系统\n## 术语\n- 工单（Ticket）：客户的请求。\n## 功能\n- 用户可以删除工单。"
    draft = [Path(sys.executable).with_name("devloop"), "draft", brief, "--out", tmp_path]
    subprocess.run(draft, env={"PATH": os.environ["PATH"], "HOME": Path.home()}, capture_output=True, check=True)
    plan = accounts.json("tests", "--project", tmp_path, "--unit", "U-001")
    assert [test["path"] for test in plan["tests"]] == ["web/ticket.spec.ts"]
    assert plan["uncovered"] == ["用户可以删除工单。"]
    assert "It has U-001" in accounts.run("tests", "--project", tmp_path, "--unit", "U-9").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((), "--requirement"), (("--unit", "U-001"), "go together"), (("--diff", "--criteria", "none"), "No such file")],
)
def test_a_wrong_call_says_what_is_missing(accounts, arguments, message):
    done = accounts.run("tests", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
