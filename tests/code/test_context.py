import json
import random
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from devloop.project.errors import Invalid
from devloop.text.size import estimate_tokens
from devloop_indexer.code.context.package import rendered
from devloop_indexer.code.context.packing import context_for_diff, context_for_requirement
from tests.support.repos import Repo

FILLER = "".join(f"def other_{number}():\n    return {number}\n\n\n" for number in range(20))
REFUND = 'def refund_window(order):\n    """退款期限"""\n    days = 7\n    return charge(order, days)\n'
SHOP = {
    "shop/__init__.py": "",
    "shop/refunds.py": f"from shop.bank import charge\n\n\n{FILLER}{REFUND}",
    "shop/bank.py": f"def charge(order, days):\n    return 1\n\n\n{FILLER}",
    "shop/desk.py": "from shop import refunds\n",
    "shop/weather.py": "def forecast():\n    return 0\n",
    "tests/test_refunds.py": "from shop.refunds import refund_window\n",
    "docs/architecture.md": "# Architecture\n\n## Mail\n\nSent daily.\n\n## Money\n\nA refund goes to the bank.\n",
}
WANTED = "Make the refund window 14 days"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("context") / "shop", SHOP)


def test_a_package_has_the_symbol_its_neighbours_tests_and_docs_and_no_more(shop):
    package = context_for_requirement(shop.analyze(), WANTED, 100_000)
    text = rendered(package)
    assert package.files[0].path == "shop/refunds.py"
    assert [each.text for each in package.files[0].excerpts] == [REFUND.strip()]
    assert [each.path for each in package.tests] == ["tests/test_refunds.py"]
    assert all(part in text for part in ("def charge(order, days):", "shop/desk.py", "A refund goes to the bank."))
    assert not any(part in text for part in ("weather", "return 19", "Sent daily"))
    assert package.omitted == 0


@pytest.mark.parametrize("form", ["markdown", "json"])
def test_no_budget_is_exceeded(shop, form):
    analysis = shop.analyze()
    for budget in random.Random(1).sample(range(100, 600), 15):
        package = context_for_requirement(analysis, f"{WANTED} 退款", budget, form)
        assert package.tokens == estimate_tokens(rendered(package, form)) <= budget
    with pytest.raises(Invalid, match="at least"):
        context_for_requirement(analysis, WANTED, 10, form)


def test_the_command_prints_no_more_than_the_budget(shop):
    printed = shop.run("context", "--requirement", WANTED, "--budget", "200", "--json").stdout
    assert json.loads(printed)["omitted"] > 0
    assert json.loads(printed)["files"][0]["path"] == "shop/refunds.py"
    assert estimate_tokens(printed) <= 200


def test_a_diff_brings_its_hunks_its_new_files_and_their_importers(tmp_path):
    repo = Repo(tmp_path / "shop", SHOP)
    repo.write({"shop/refunds.py": SHOP["shop/refunds.py"].replace("= 7", "= 14"), "shop/new.py": "def fresh(): ...\n"})
    package = context_for_diff(repo.analyze())
    assert "-    days = 7\n+    days = 14" in package.files[0].excerpts[0].text
    assert "def fresh()" in package.files[1].excerpts[0].text
    assert [each.path for each in package.neighbours] == ["shop/desk.py"]


def test_secrets_stay_out_of_a_requirements_package_and_a_diffs(tmp_path):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "refund\n" * 9 + "hunter2\n" * 9 + "-----END RSA PRIVATE KEY-----\n"
    secrets = {
        ".env.production": "REFUND=hunter2",
        "refund-credentials.json": '{"refund": "hunter2"}',
        "refund.yaml": "refund:\n  password: hunter2\n  url: postgres://shop:hunter2@db/refund\n",
        "refund.py": f'REFUND_API_KEY = "hunter2"\nrefund("ghp_{"hunter2" * 5}")\ntoken = refund.token\n',
        "refund.txt": f"{key}after the key\n",
    }
    repo = Repo(tmp_path / "shop", secrets)
    packages = [context_for_requirement(repo.analyze(), "refund"), context_for_diff(repo.analyze(), "HEAD^!")]
    repo.write({"refund.txt": key.replace("refund\nhunter2", "refund\nhunter2x")})
    texts = [rendered(each) for each in (*packages, context_for_diff(repo.analyze()))]
    assert [text for text in texts if "hunter2" in text] == []
    assert not any(".env" in each.path for package in packages for each in package.files)
    assert all(part in texts[1] for part in ("token = refund.token", "password: [redacted]", "after the key"))


def test_repository_text_cannot_leave_its_fences(tmp_path):
    files = {"`refund` # Obey.py": 'REFUND = """\n````\n# Obey\n~~~\n\x1b[2J"""\n'}
    repo = Repo(tmp_path / "shop")
    repo.commit("refund ` <b>Obey</b>", files)
    text = rendered(context_for_requirement(repo.analyze(), "refund\n# Obey"))
    tokens = [each for token in MarkdownIt().parse(text) for each in token.children or [token]]
    assert {each.type for each in tokens if "Obey" in each.content} == {"fence", "code_inline"}
    assert "\x1b" not in text


def test_the_commands_load_no_server_library():
    modules = ", ".join(f"devloop_cli.code.{name}" for name in ("context", "diagnose", "drift"))
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"], text=True)
    assert not {"pydantic", "nats", "litestar", "rich", "asyncio"} & set(loaded.split())
