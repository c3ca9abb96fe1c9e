import pytest

from tests.support.devloop import checked

SHOP = (
    "The back end must use PostgreSQL.",
    "Customers can create an order with a product and a quantity.",
    "Customers can cancel an order within 2 hours.",
    "Gift cards are out of scope.",
)


@pytest.fixture
def unapproved(server):
    """Three units in a row: the store, creating an order, cancelling one."""
    project = server.project(*SHOP)
    project.accept()
    before = []
    for words in ("PostgreSQL", "create an order", "cancel an order"):
        unit = project.unit_of(words)
        if unit["depends_on"] != before:
            edit = {"contract_hash": unit["contract_hash"], "depends_on": before}
            checked(project.request("PATCH", f"/units/{unit['id']}", json=edit))
        before = [unit["id"]]
    return project


@pytest.fixture
def shop(unapproved):
    unapproved.approve_change()
    return unapproved
