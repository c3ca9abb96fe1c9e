"""What an earlier version stored, every later one must open with the same meaning, and go on from."""

import json
from typing import get_args

import pytest

from devloop.bus.provision import FORMAT
from devloop.contracts.events import Event
from tests.storage.files import FORMATS, entries, events_of
from tests.storage.meaning import first_events, meaning
from tests.support.access import bearer
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.devloop import Project, command, eventually, running

ADDED_SINCE = {"sorting.received"}
"""Types of event that came after the newest fixture was made."""


@pytest.fixture(scope="module", params=range(1, FORMAT + 1))
def old(request, tmp_path_factory):
    stored, data = FORMATS / str(request.param), tmp_path_factory.mktemp("old")
    done = command("restore", stored / "backup.gz", "--data-dir", data)
    assert done.returncode == 0, done.stderr
    with running(data, DEVLOOP_IDLE_DAYS="100000") as server:
        server.backup, server.expected = stored / "backup.gz", json.loads((stored / "meaning.json").read_text())
        shop = Project(server, "acme", "shop")
        eventually(lambda: shop.units[server.expected["leased_unit"]]["status"] != "running")
        server.found = {name: meaning(Project(server, *name.split("/"))) for name in server.expected["projects"]}
        yield server


def test_the_fixtures_hold_every_type_of_event():
    def held(number):
        log = (entry for entry in entries(FORMATS / f"{number}/backup.gz") if entry.part == "log")
        return {entry.headers["Devloop-Type"] for entry in log}

    known = {name for kind in get_args(Event) for name in get_args(kind.model_fields["type"].annotation)}

    assert known - set().union(*map(held, range(1, FORMAT + 1))) == ADDED_SINCE
    # A reply is now checked before it is used, so the story no longer makes the validator reject a draft.
    assert known - held(FORMAT) <= {"prd.rejected", "design.rejected", *ADDED_SINCE}


def test_every_project_means_what_it_did_and_its_lease_has_expired(old):
    assert old.found == old.expected["projects"]


def test_events_keep_their_ids(old):
    stored = events_of(old.backup, "acme", "shop")

    assert first_events(Project(old, "acme", "shop"), len(stored)) == stored


def test_each_token_does_what_it_did(old):
    def answer(name, method, path):
        return old.http.request(method, path, headers=bearer({"secret": old.expected["tokens"][name]})).status_code

    assert [answer(name, "GET", "/projects/shop") for name in ("owner", "viewer")] == [200, 200]
    assert [answer(name, "GET", "/tokens") for name in ("owner", "viewer")] == [200, 403]
    assert [answer(name, "GET", "/projects") for name in ("revoked", "expired")] == [401, 401]


def test_a_run_that_was_under_way_finishes(old):
    library = Project(old, "lotus", "library")

    assert library.result(old.expected["unfinished_run"])["outcome"] == "published"
    assert library.texts == {"R-001": "Readers can borrow a book."}


def test_feedback_changes_only_what_it_names(old):
    shop, before = Project(old, "acme", "shop"), old.expected["projects"]["acme/shop"]
    assert [one["page"] for one in shop.items("/search", q="invoice")]

    shop.edit("R-001", text="Lock an account after 2 failed logins.")

    after = meaning(shop)
    assert [one["id"] for one in after["/requirements"] if one not in before["/requirements"]] == ["R-001"]
    assert [(one["requirement_ids"], one["status"]) for one in after["/units"] if one not in before["/units"]] == [
        (["R-001"], "pending")
    ]
    assert after["pages"][:-1] == before["pages"]


@pytest.mark.parametrize("old", range(2, FORMAT + 1), indirect=True)
def test_a_draft_that_was_waiting_can_be_answered(old):
    pool = Project(old, "lotus", "pool")
    assert pool.items("/drafts")[0]["faults"]

    # If the prompts have changed since, the first reply only brings the draft up to date.
    send_reply(pool, next_draft(pool))
    answer_all(pool)

    assert (pool.unit_of("locker")["status"], pool.requirement("cancel")["inferred"]) == ("pending", True)


def test_a_conflict_that_was_open_can_be_decided(old):
    group_buy = Project(old, "lotus", "group-buy")
    (conflict,) = group_buy.items("/interventions")

    assert group_buy.decide(conflict, "replace")["outcome"] == "published"
    assert group_buy.texts == {"R-001": "团长可以创建团购。", "R-002": "订单保留 90 天。"}
