"""A server with a folder of repositories, and a small shop's code in it."""

from contextlib import contextmanager
from secrets import token_hex

from tests.support.devloop import checked, running
from tests.support.repos import Repo

CODE = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["pytest"]\n',
    "shop/orders/orders.py": """
        from shop.catalog.products import find_product

        def create_order(product, quantity):
            return find_product(product), quantity

        def cancel_order(order):
            raise ValueError(order)
    """,
    "shop/orders/states.py": "OPEN = 1\n",
    "shop/catalog/products.py": "def find_product(name):\n    return name\n",
    "shop/catalog/prices.py": 'api_key = "hunter2hunter2"\n',
    "shop/legacy/fax.py": "def send_fax(number):\n    return number\n",
    "shop/legacy/telex.py": "def send_telex(number):\n    return number\n",
    "tests/test_orders.py": """
        from shop.orders.orders import cancel_order

        def test_cancel_order():
            cancel_order(1)
    """,
}
BRIEF = (
    "## Ordering",
    "- Customers can create an order with a quantity.",
    "- Customers can cancel an order within 2 hours.",
    "## Invoices",
    "- Customers can download an invoice.",
    "- Accountants can void an invoice.",
)


@contextmanager
def hosting(folder, **settings):
    (code := folder / "code").mkdir(exist_ok=True)
    with running(
        folder / "data", DEVLOOP_CODE_DIR=str(code), XDG_CACHE_HOME=str(folder / "cache"), **settings
    ) as server:
        server.code, server.home = code, folder
        yield server


def with_code(server, *brief, files=CODE):
    """A project whose company has the repository `shop`, as `project.repo`. It is not linked yet."""
    project = server.project(*(brief or BRIEF), company=f"c-{token_hex(4)}")
    project.repo = Repo(server.code / project.cid / "shop", files)
    return project


def link(project, name="shop"):
    return checked(project.request("PUT", "/repository", json={"name": name})).json()


def designed(server):
    link(project := with_code(server))
    assert project.accept()["ok"]
    return project


def modules(project):
    return {one["name"]: one for one in project.get("/module-map")["modules"]}


def traced(project, words):
    (row,) = [one for one in project.items("/trace") if words in one["text"]]
    return {one["path"]: (one["kind"], one["found_by"]) for one in row["code"]}
