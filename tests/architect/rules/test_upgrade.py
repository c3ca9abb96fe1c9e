"""A design that the first release made, with composed titles, routes and checks, goes on under these rules."""

import json

import pytest

from tests.storage.files import FIXTURE
from tests.support.devloop import Project, command, running

STORED = json.loads(FIXTURE.with_name("meaning.json").read_text())["projects"]["acme/shop"]
PASSED = {unit["id"]: unit["contract_hash"] for unit in STORED["/units"] if unit["status"] == "passed"}


@pytest.fixture
def shop(tmp_path):
    assert command("restore", FIXTURE, "--data-dir", tmp_path).returncode == 0
    with running(tmp_path, DEVLOOP_IDLE_DAYS="100000") as server:
        shop = Project(server, "acme", "shop")
        # The backup holds no repository to look new features up in.
        shop.request("DELETE", "/repository")
        yield shop


def passed(shop):
    assert shop.settled()["prd_rev"] == shop.rev
    return {key: unit["contract_hash"] for key, unit in shop.units.items() if unit["status"] == "passed"}


def test_no_passed_unit_is_reopened_by_the_upgrade_or_by_feedback_on_other_requirements(shop):
    assert len(PASSED) == 3
    assert shop.accept()["ok"]
    assert passed(shop) == PASSED

    for text in ("Customers can print an invoice.", "Members can reset a password.", "Cache prices in Redis."):
        assert shop.say(text)["outcome"] == "published"
        assert passed(shop) == PASSED
    shop.edit("R-002", text="Customers can cancel an order within 9 hours.")
    assert passed(shop) == PASSED
    shop.edit("R-003", priority="must")
    shop.remove("R-002")
    assert passed(shop) == PASSED


def test_a_changed_unit_keeps_nothing_outdated_or_invented_and_passes_again_if_the_change_is_taken_back(shop):
    texts, old = shop.texts, shop.units
    assert (old["U-002"]["contract"]["checks"] != [], old["U-004"]["contract"]["interfaces"] != []) == (True, True)
    changes = {"R-001": "Lock an account after 7 failed logins.", "R-003": "Customers cannot download an invoice."}

    for key, text in changes.items():
        shop.edit(key, text=text)

    assert passed(shop) == {"U-001": PASSED["U-001"]}
    for unit, text in zip((shop.units["U-002"], shop.units["U-004"]), changes.values(), strict=True):
        contract = unit["contract"]
        assert (unit["title"], contract["goal"]) == (text[:-1], text[:-1])
        assert (contract["interfaces"], contract["data"], contract["checks"]) == ([], [], [])
    assert "4 failed" not in json.dumps(shop.units["U-002"]["contract"])

    for key in changes:
        shop.edit(key, text=texts[key])

    assert passed(shop) == PASSED
