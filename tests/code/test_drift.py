import json
import random

import pytest

from devloop.project.errors import Invalid
from devloop.project.graph import faults
from devloop_indexer.code.modules.drift import MappedModule, drift, read_map, starting_map
from devloop_indexer.code.modules.existing import modules_of
from tests.support.repos import Repo

SHOP = {
    "package.json": '{"name": "shop"}',
    "vite.config.ts": "export default {}",
    "src/main.ts": "import './features/orders/list'",
    "src/features/orders/list.ts": "import '../billing/pay'\nimport '../../db/pool'",
    "src/features/orders/cart.ts": "import '../billing/pay'",
    "src/features/billing/pay.ts": "import '../../db/pool'\nimport '../orders/cart'",
    "src/db/pool.ts": "export const pool = 1",
    "src/db/pool.test.ts": "import '../features/orders/list'",
}
BY_NAME = [MappedModule("Order", ("Billing",)), MappedModule("Billing", ("DB",)), MappedModule("DB")]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("drift") / "shop", SHOP, git=False)


def names(tmp_path, paths):
    files = {path: "{}" if path.endswith(".json") else "" for path in paths}
    return {each.name for each in modules_of(Repo(tmp_path / "repo", files, git=False).analyze()).modules}


def test_modules_are_feature_folders_and_a_cycle_loses_its_weakest_edge(shop):
    found = modules_of(shop.analyze())
    modules = {each.name: each for each in found.modules}
    assert set(modules) == {"src-root", "orders", "billing", "db"}
    billing = modules["billing"]
    assert (billing.paths, billing.stack) == (("src/features/billing",), ("TypeScript",))
    assert (billing.depends_on, billing.acyclic_depends_on) == (("db", "orders"), ("db",))
    assert [(each.module, each.on, each.imports) for each in found.dropped] == [("billing", "orders", 1)]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            [f"packages/{one}/{file}" for one in "abcd" for file in ("package.json", "src/x/i.ts", "src/y/i.ts")],
            "a b c d",
        ),
        (["cmd/server/main.go", "internal/auth/a.go", "internal/store/s.go"], "server auth store"),
        ([f"src/main/java/com/acme/shop/{one}/A.java" for one in ("web", "stock")], "web stock"),
        (["src/cart.py", "src/refunds.py"], "cart refunds"),
        (["api/src/users/a.py", "api/src/mail/a.py", "api/pyproject.toml", "web/a.ts"], "api web"),
        (["README.md"], ""),
    ],
)
def test_modules_are_named_as_an_engineer_would(tmp_path, paths, expected):
    assert names(tmp_path, paths) == set(expected.split())


def test_hundreds_of_folders_are_not_hundreds_of_modules(tmp_path):
    found = names(tmp_path, [f"src/f{number}/a.py" for number in range(200)])
    assert len(found) == 60
    assert "other" in found


def test_a_starting_map_gives_each_file_its_module_and_only_cycles_break_it(tmp_path):
    for seed in range(8):
        chance = random.Random(seed)
        folders = ["src", "a", "A", "[id]", "features", "root", "a-root"]
        paths = ["/".join([*chance.choices(folders, k=chance.randrange(4)), f"f{at}.ts"]) for at in range(40)]
        files = {path: f"import './{'../' * path.count('/')}{chance.choice(paths)}'" for path in paths}
        analysis = Repo(tmp_path / str(seed), files, git=False).analyze()
        found = modules_of(analysis)
        checked = drift(analysis, read_map(json.dumps(starting_map(found))))
        assert [each.files for each in checked.modules] == [len(each.files) for each in found.modules]
        assert sum(each.files for each in checked.modules) == 40
        assert len(checked.breaches) == sum(each.imports for each in found.dropped)
        assert not list(faults({each.name: each.acyclic_depends_on for each in found.modules}))


def test_a_breach_has_its_line_while_tests_and_transitive_imports_pass(shop):
    found = drift(shop.analyze(), [*BY_NAME, MappedModule("Search")])
    breaches = [(each.path, each.line, each.imported, each.module, each.target_module) for each in found.breaches]
    assert breaches == [("src/features/billing/pay.ts", 2, "../orders/cart", "Billing", "Order")]
    assert (found.unmatched_modules, found.unmatched_files) == (("Search",), ("src/main.ts",))


def test_the_most_exact_path_wins_and_one_that_matches_nothing_is_listed(shop):
    modules = [
        MappedModule("All", ("Pay",), ("./src/",)),
        MappedModule("Pay", (), ("src/**/pay.*", "src\\db", "src/d")),
    ]
    found = drift(shop.analyze(), modules)
    assert [each.files for each in found.modules] == [3, 2]
    assert [each.target for each in found.breaches] == ["src/features/orders/cart.ts"]
    assert found.unmatched_paths == ("src/d",)


@pytest.mark.parametrize(
    ("modules", "cause"),
    [
        ([], "nothing was checked"),
        ([{"name": "课程"}, {"name": "A", "paths": ["lib"]}], "nothing was checked"),
        ([{"name": "db", "depends_on": ["sql"]}], "'sql', which is not in the map"),
        ([{"name": "db"}, {"name": "db"}], "two modules"),
        ([{"name": "a", "paths": ["src"]}, {"name": "b", "paths": ["src/"]}], "both claim"),
        ([{"name": "db", "paths": "src"}], r"modules\[0\].paths"),
    ],
)
def test_a_map_that_cannot_be_checked_is_an_error(shop, modules, cause):
    with pytest.raises(Invalid, match=cause):
        drift(shop.analyze(), read_map(json.dumps({"modules": modules})))


def test_ci_fails_until_the_import_is_gone_and_a_map_is_never_overwritten(tmp_path):
    repo, file = Repo(tmp_path / "shop", SHOP, git=False), tmp_path / "module-map.json"
    assert "billing → orders (1)" in repo.run("drift", "--write-map", file).stdout
    assert "exists" in repo.run("drift", "--write-map", file).stderr
    broken = repo.run("drift", "--map", file)
    assert broken.returncode == 1
    assert "src/features/billing/pay.ts:2 imports ../orders/cart" in broken.stdout
    repo.write({"src/features/billing/pay.ts": "import '../../db/pool'"})
    assert repo.run("drift", "--project", tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("shop/orders/a.py", "from shop import billing, users", ["users"]),
        ("shop/orders/a.py", "from .. import orders, users", ["users"]),
        ("shop/orders/a.py", "from shop.billing import login", []),
        ("shop/orders/a.ts", "import.meta.glob('../*/page.ts')", ["users"]),
        ("shop/orders/a.ts", "import { page } from '../billing/page'", []),
    ],
)
def test_every_module_that_an_import_names_is_checked_but_none_behind_a_barrel(tmp_path, path, text, expected):
    files = {
        "shop/__init__.py": "",
        "shop/orders/__init__.py": "",
        "shop/billing/__init__.py": "from shop.users import login",
        "shop/billing/page.ts": "export { page } from '../users/page'",
        "shop/users/__init__.py": "def login(): ...",
        "shop/users/page.ts": "export const page = 1",
    }
    analysis = Repo(tmp_path / "repo", files | {path: text}, git=False).analyze()
    found = drift(analysis, [MappedModule("orders", ("billing",)), MappedModule("billing"), MappedModule("users")])
    assert [each.target_module for each in found.breaches if each.path == path] == expected


def test_a_module_that_is_not_built_yet_takes_no_file_of_another_by_its_name(shop):
    modules = [MappedModule("Shop", paths=("src",)), MappedModule("Cart")]

    assert not drift(shop.analyze(), modules).breaches
