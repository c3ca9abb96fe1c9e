import pytest

from bench.code_quality import recalls
from devloop.project.errors import Invalid, NotFound
from devloop_indexer.code.impact import impact_of_diff, impact_of_requirement
from devloop_indexer.code.impact.history import history_of
from tests.support.repos import Repo

SHOP = {
    "src/money.ts": "export function roundPrice(cents: number) { return cents }",
    "src/cart.ts": "import { roundPrice } from './money'\nexport const total = roundPrice(1)",
    "src/page.ts": "import { total } from './cart'\nexport const shown = total",
    "src/mailer.ts": "export function send() {}",
    "src/theme.ts": "export const colour = 'red'",
    "test/money.test.ts": "import { roundPrice } from '../src/money'",
    "test/cart.test.ts": "import { total } from '../src/cart'",
    "test/page.test.ts": "import { shown } from '../src/page'",
    "test/mailer.test.ts": "import { send } from '../src/mailer'",
    "README.md": "# Shop",
}


@pytest.fixture
def shop(tmp_path):
    return Repo(tmp_path / "shop", SHOP)


def levels(impact):
    return {file.path: file.level for file in impact.files}


def test_a_diff_reaches_files_and_tests_by_their_distance(shop):
    shop.write({"src/money.ts": "export function roundPrice() {}"})
    impact = shop.json("impact", "--diff")
    assert [(file["path"], file["level"], file["why"]) for file in impact["files"]] == [
        ("src/money.ts", "direct", "modified"),
        ("src/cart.ts", "indirect", "imports src/money.ts"),
        ("src/page.ts", "possible", "imports src/cart.ts, which depends on src/money.ts"),
    ]
    assert [(test["path"], test["priority"]) for test in impact["tests"]] == [
        ("test/money.test.ts", "P0"),
        ("test/cart.test.ts", "P1"),
        ("test/page.test.ts", "P2"),
    ]
    assert impact["risk"] == "low"


def test_a_file_that_fifteen_import_is_a_high_risk(shop):
    users = {f"src/u{n}.ts": "import { send } from './mailer'" for n in range(15)}
    tests = {f"test/u{n}.test.ts": f"import '../src/u{n}'" for n in range(15)}
    shop.commit("Use the mailer", users | tests)
    shop.commit("Change it", {"src/mailer.ts": "export function send(to: string) {}"})
    impact = impact_of_diff(shop.analyze(), "HEAD~1..HEAD")
    assert {path for path, level in levels(impact).items() if level == "indirect"} == set(users)
    assert {test.path for test in impact.tests} == {*tests, "test/mailer.test.ts"}
    assert impact.risk == "high"
    assert "15 other files" in impact.reasons[0]


@pytest.mark.parametrize(
    ("edit", "risk"),
    [
        ({}, "unknown"),
        ({"README.md": "# Store"}, "low"),
        ({"src/theme.ts": "", "test/mailer.test.ts": ""}, "medium"),
        ({"package.json": "{}"}, "medium"),
        ({"src/lib.rs": "fn main() {}"}, "unknown"),
        ({"src/mailer.ts": "", "src/job.ts": "import '@/mailer/gone'", "src/job.test.ts": ""}, "unknown"),
    ],
    ids=["nothing", "a document", "untested code", "dependencies", "unread language", "unresolved import"],
)
def test_the_risk_follows_from_what_changed(shop, edit, risk):
    shop.write(edit)
    assert impact_of_diff(shop.analyze()).risk == risk


@pytest.mark.parametrize(
    ("gone", "user", "text"),
    [
        ("lib/tax/index.ts", "lib/bill.ts", "import { rate } from './tax'"),
        ("pay/tax.py", "pay/bill.py", "from . import tax"),
        ("pay/tax.py", "bill.py", "from pay.tax import rate"),
        ("tax/tax.go", "main.go", 'package main\nimport "example.com/shop/tax"'),
        ("java/pay/Tax.java", "java/pay/Bill.java", "package pay; class Bill { Tax tax; }"),
        ("java/pay/Tax.java", "java/app/Bill.java", "package app; import pay.Tax; class Bill {}"),
    ],
)
def test_deleting_a_file_that_is_still_imported_is_a_high_risk(tmp_path, gone, user, text):
    files = {gone: "\n", user: text, "pay/__init__.py": "", "go.mod": "module example.com/shop"}
    repo = Repo(tmp_path / "repo", files)
    repo.write({gone: None})
    impact = impact_of_diff(repo.analyze())
    assert (levels(impact), impact.risk) == ({gone: "direct", user: "indirect"}, "high")


def test_a_rename_lists_who_was_left_behind(shop):
    shop.git("mv", "src/money.ts", "src/价 格.ts")
    impact = impact_of_diff(shop.analyze(), shop.commit("Rename") + "^!")
    assert [(file.path, file.why) for file in impact.files[:2]] == [
        ("src/价 格.ts", "renamed from src/money.ts"),
        ("src/cart.ts", "still imports src/money.ts, which is gone"),
    ]
    assert impact.tests[0].path == "test/money.test.ts"


def test_three_dots_leave_out_what_the_other_branch_did(shop):
    shop.git("branch", "topic")
    shop.commit("On main", {"README.md": "# Store"})
    shop.git("switch", "topic")
    shop.commit("On the topic", {"src/theme.ts": ""})
    assert list(levels(impact_of_diff(shop.analyze(), "main...HEAD"))) == ["src/theme.ts"]
    assert list(levels(impact_of_diff(shop.analyze("src"), "main..HEAD"))) == ["theme.ts"]


@pytest.mark.parametrize("span", ["--output=made", "HEAD..--output=made", "$(touch made)", "README.md", "a\0", "^HEAD"])
def test_a_range_is_only_ever_commits(shop, span):
    with pytest.raises(Invalid, match="is no commit"):
        impact_of_diff(shop.analyze(), span)
    assert not (shop.root / "made").exists()


def test_a_diff_runs_none_of_the_repositorys_filters(shop):
    shop.git("config", "filter.own.clean", "touch made; cat")
    shop.git("config", "filter.own.required", "true")
    shop.write({".git/info/attributes": "* filter=own", "README.md": "# Stop"})
    assert list(levels(impact_of_diff(shop.analyze()))) == ["README.md"]
    assert not (shop.root / "made").exists()


def test_files_that_usually_change_together_are_possible(shop):
    for n in range(3):
        shop.commit("Restyle", {"src/mailer.ts": f"// {n}", "src/theme.ts": f"// {n}"})
    shop.write({"src/mailer.ts": ""})
    file = impact_of_diff(shop.analyze()).files[1]
    assert (file.path, file.level) == ("src/theme.ts", "possible")
    assert file.why == "changed with src/mailer.ts in 4 of its 4 commits"


def test_a_requirement_finds_its_code_the_importers_and_the_tests(shop):
    impact = shop.json("impact", "--requirement", "Whole cents")
    assert [(file["path"], file["level"]) for file in impact["files"]] == [
        ("src/money.ts", "direct"),
        ("src/cart.ts", "indirect"),
    ]
    assert all(file["why"] for file in impact["files"])
    assert (impact["tests"][0]["path"], impact["tests"][0]["priority"]) == ("test/money.test.ts", "P0")


@pytest.mark.parametrize("text", ["Blockchain wallets", "Send quarterly blockchain wallet audits", "区块链钱包"])
def test_a_requirement_that_the_code_does_not_speak_of_is_unknown(shop, text):
    impact = impact_of_requirement(shop.analyze(), text)
    assert impact.risk == "unknown"
    assert "direct" not in levels(impact).values()


def test_a_past_commit_leads_to_a_file_through_its_rename(shop):
    commit = shop.commit("Stop duplicate newsletters", {"src/mailer.ts": "export function send(once) {}"})
    history_of(shop.analyze())
    shop.git("mv", "src/mailer.ts", "src/outbox.ts")
    shop.commit("Rename")
    file = impact_of_requirement(shop.analyze(), "duplicate newsletter").files[0]
    assert (file.path, file.why) == ("src/outbox.ts", f'changed by {commit[:7]} "Stop duplicate newsletters"')


def test_the_cached_history_is_always_what_a_fresh_read_gives(shop):
    moves = [
        lambda: shop.commit("样式 \x1b", {"src/theme.ts": "// 1"}),
        lambda: shop.commit("Nothing"),
        lambda: (shop.git("mv", "src/theme.ts", "src/look.ts"), shop.commit("Move")),
        lambda: shop.git("commit", "--amend", "-m", "Reworded"),
        lambda: shop.git("switch", "--detach", "HEAD~2"),
    ]
    for move in moves:
        history_of(shop.analyze())
        move()
        extended = history_of(analysis := shop.analyze())
        (analysis.cache / "history").unlink()
        assert extended == history_of(analysis)
        assert [commit.subject for commit in extended.commits] == shop.git("log", "--format=%s").splitlines()


def test_a_shallow_clone_works_and_gains_from_being_deepened(shop, tmp_path):
    shop.commit("Stop duplicate newsletters", {"src/mailer.ts": ""})
    shop.commit("Restyle", {"src/theme.ts": ""})
    shop.git("clone", "--depth=1", shop.root.as_uri(), "../clone")
    clone = Repo(tmp_path / "clone", git=False)
    impact = impact_of_requirement(clone.analyze(), "round prices")
    assert impact.files[0].path == "src/money.ts"
    assert "shallow" in impact.notes[0]
    assert impact_of_requirement(clone.analyze(), "restyle").files == ()
    with pytest.raises(Invalid, match="shallow"):
        impact_of_diff(clone.analyze(), "HEAD^!")
    clone.git("fetch", "--unshallow")
    assert impact_of_requirement(clone.analyze(), "newsletters").files[0].path == "src/mailer.ts"


def test_with_no_git_a_requirement_works_and_a_diff_says_why_not(tmp_path):
    repo = Repo(tmp_path / "plain", SHOP, git=False)
    assert impact_of_requirement(repo.analyze(), "round prices").files[0].path == "src/money.ts"
    with pytest.raises(NotFound, match="no diff"):
        impact_of_diff(repo.analyze())
    repo.git("init")
    assert set(levels(impact_of_diff(repo.analyze()))) == set(SHOP)


def test_the_benchmark_sees_nothing_after_its_base_commit(shop):
    base = shop.git("rev-parse", "HEAD").strip()
    shop.commit("Add newsletters", {"src/mailer.ts": "// newsletters"})
    cases = [{"requirement": "newsletters", "gold": ["src/mailer.ts"]}]
    [before] = recalls(shop.root, {"base_commit": base, "cases": cases})
    [after] = recalls(shop.root, {"base_commit": shop.git("rev-parse", "HEAD").strip(), "cases": cases})
    assert (set(before.values()), set(after.values())) == ({0}, {1})


def test_a_change_to_a_java_class_reaches_the_callers_of_its_interface(tmp_path):
    files = {
        "pay/Payments.java": "package pay; public interface Payments<T> { void pay(); }",
        "pay/Cards.java": "package pay; class Cards implements Runnable, Payments<Long> {}",
        "pay/Cash.java": "package pay; class Cash implements Payments<Long> {}",
        "web/Checkout.java": "package web; import pay.Payments; class Checkout { Payments<Long> payments; }",
        "src/test/CheckoutTest.java": "package web; class CheckoutTest { Checkout checkout; }",
    }
    repo = Repo(tmp_path / "shop", files)
    repo.write({"pay/Cards.java": files["pay/Cards.java"] + "// Changed."})

    impact = impact_of_diff(repo.analyze())

    assert levels(impact) == {"pay/Cards.java": "direct", "web/Checkout.java": "indirect"}
    assert impact.files[1].why == "imports pay/Payments.java, which is implemented by pay/Cards.java"
    assert [(test.path, test.priority) for test in impact.tests] == [("src/test/CheckoutTest.java", "P1")]


def test_new_conditions_do_not_hide_the_function_that_a_requirement_names(shop):
    impact = impact_of_requirement(shop.analyze(), "Swiss customers see each price rounded to 5 centimes at checkout")

    assert [path for path, level in levels(impact).items() if level == "direct"] == ["src/money.ts"]
    assert (impact.tests[0].path, impact.tests[0].priority) == ("test/money.test.ts", "P0")


def test_a_requirement_can_be_pasted_with_its_bullet(shop):
    assert shop.json("impact", "--requirement", "- Round prices")["files"][0]["path"] == "src/money.ts"
    assert "has no text before --json" in shop.run("impact", "--requirement", "--json").stderr
