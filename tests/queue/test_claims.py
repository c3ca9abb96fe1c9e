import json
from unittest.mock import AsyncMock

import nats
import pytest

from devloop.bus.connection import connect
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queue import ClaimUnit
from devloop_gateway.desk import Desk
from devloop_gateway.queue import operations
from tests.support.devloop import until
from tests.support.executors import beat, claim, finish


def test_only_units_of_an_approved_change_are_handed_out(unapproved):
    assert claim(unapproved) is None
    assert unapproved.get("/queue") == {"units": {"pending": 3}, "claimable": 0, "waiting": {"approval": 3}}

    unapproved.approve_change()

    assert claim(unapproved)["unit"]["status"] == "running"
    assert unapproved.items("/changes")[-1]["status"] == "implementing"


def test_units_come_in_dependency_order_and_one_at_a_time(shop):
    for words in ("PostgreSQL", "create an order", "cancel an order"):
        claimed = claim(shop)
        assert (claimed["unit"]["id"], claim(shop, "bob")) == (shop.unit_of(words)["id"], None)
        assert finish(shop, claimed, evidence={"commit": "abc123"}).json()["evidence"]["commit"] == "abc123"

    assert shop.get("/queue")["units"] == {"passed": 3}


def test_a_unit_that_cannot_be_had_by_name_says_why(shop):
    asked = shop.request("POST", "/units/claim", json={"executor": "ada", "unit_id": shop.unit_of("cancel an")["id"]})

    assert (asked.status_code, "depends on" in asked.json()["detail"]) == (409, True)


def test_only_the_holder_reports_and_may_say_it_twice(shop):
    claimed = claim(shop)

    assert [finish(shop, claimed, lease=lease).status_code for lease in (None, "lease-other")] == [409, 409]
    assert [finish(shop, claimed).status_code for _ in range(2)] == [200, 200]
    assert finish(shop, claimed, "failed").status_code == 409
    with shop.events(after=0) as events:
        assert claimed["lease"] not in json.dumps(until(events, "unit.reported"))


def test_an_expired_lease_frees_its_unit_and_the_late_report_is_refused(shop):
    with shop.events() as events:
        silent = claim(shop, lease_seconds=1)
        *_, (_, _, expired) = until(events, "unit.lease_expired")

    assert (expired["executor"], shop.units[expired["unit_id"]]["status"]) == ("ada", "pending")
    again = claim(shop, "bob")
    assert again["unit"]["id"] == silent["unit"]["id"]
    assert (finish(shop, silent).status_code, beat(shop, silent).status_code) == (409, 409)
    assert beat(shop, again).json()["expires_at"] > again["expires_at"]


def test_a_cancelled_unit_stays_out_of_the_queue_until_it_is_retried(shop):
    claimed = claim(shop)
    path = f"/units/{claimed['unit']['id']}"
    assert shop.request("POST", f"{path}/retry").status_code == 409

    assert shop.post(f"{path}/cancel")["status"] == "failed"

    assert (beat(shop, claimed).status_code, claim(shop)) == (409, None)
    assert shop.post(f"{path}/retry")["status"] == "pending"
    assert claim(shop)["unit"]["id"] == claimed["unit"]["id"]


def test_a_change_takes_the_unit_from_its_executor_and_needs_a_new_approval(shop):
    finish(shop, claim(shop))
    claimed = claim(shop)

    shop.edit(shop.requirement("create an order")["id"], text="Customers can create an order with up to 5 products.")
    shop.settled()

    assert (beat(shop, claimed).status_code, finish(shop, claimed).status_code, claim(shop)) == (409, 409, None)
    shop.approve_change()
    assert "up to 5 products" in claim(shop)["markdown"]


def test_an_unchanged_unit_keeps_its_approval_and_a_disputed_one_waits(shop):
    shop.say("Customers can print a receipt.")
    shop.settled()
    assert finish(shop, claim(shop)).json()["id"] == shop.unit_of("PostgreSQL")["id"]
    finish(shop, claim(shop))

    conflict = shop.say("Customers can cancel an order within 24 hours.")

    assert (claim(shop), shop.get("/queue")["waiting"]) == (None, {"approval": 1, "conflict": 1})
    shop.decide(conflict, "keep")
    assert claim(shop)["unit"]["id"] == shop.unit_of("cancel an order")["id"]


async def test_the_queue_answers_over_nats_as_it_does_over_rest(shop):
    client = await nats.connect(shop.server.nats_url)

    async def ask(operation, **body):
        reply = await client.request(f"devloop.units.{shop.cid}.{shop.pid}.{operation}", json.dumps(body).encode(), 30)
        return int(reply.headers["Devloop-Status"]), json.loads(reply.data or b"null")

    try:
        _, claimed = await ask("claim", executor="ada")
        unit, lease = claimed["unit"], claimed["lease"]
        assert await ask("claim", executor="bob") == (204, None)
        assert (await ask(f"{unit['id']}.heartbeat", lease=lease))[0] == 200
        assert (await ask(f"{unit['id']}.status", status="passed", contract_hash="old", lease=lease))[0] == 409
        assert [(await ask(operation))[0] for operation in ("claim", "U-999.cancel", "nonsense")] == [400, 404, 404]
        passed = await ask(f"{unit['id']}.status", status="passed", contract_hash=unit["contract_hash"], lease=lease)
        assert passed == (200, shop.units[unit["id"]])
    finally:
        await client.close()


def test_a_report_with_no_lease_cannot_undo_anothers_pass(shop):
    claimed = claim(shop)
    assert shop.request("POST", "/sign-off").status_code == 409
    passed = finish(shop, claimed, detail="\x1b[32m3 passed\x1b[0m").json()

    assert (passed["detail"], finish(shop, claimed, "failed", lease=None).status_code) == ("3 passed", 409)


def test_a_repeated_claim_gives_the_same_lease_and_never_a_second_unit(shop):
    first, again = (claim(shop, call_id="claim-1") for _ in range(2))
    assert (again["unit"], again["lease"]) == (first["unit"], first["lease"])
    assert claim(shop, "bob", call_id="claim-1") is None
    with shop.events(after=0) as events:
        assert "claim-1" not in json.dumps(until(events, "unit.claimed"))

    finish(shop, again)

    late = shop.request("POST", "/units/claim", json={"executor": "ada", "call_id": "claim-1"})
    assert (late.status_code, shop.get("/queue")["units"]) == (409, {"passed": 1, "pending": 2})


async def test_a_claim_whose_context_cannot_be_built_gives_its_unit_back(shop, monkeypatch):
    monkeypatch.setattr(operations, "context_package", AsyncMock(side_effect=TimeoutError))

    async with connect(shop.server.nats_url) as bus:
        with pytest.raises(TimeoutError):
            await operations.claim(await Desk.open(bus), ProjectKey(shop.cid, shop.pid), ClaimUnit(executor="ada"))

    assert claim(shop, "bob")["unit"]["id"] == shop.unit_of("PostgreSQL")["id"]


def test_a_report_with_no_lease_overrules_no_person_and_strands_no_unit(unapproved):
    by_hand = {"unit": unapproved.unit_of("PostgreSQL"), "lease": None}
    path = f"/units/{by_hand['unit']['id']}"
    assert "not approved" in finish(unapproved, by_hand).json()["detail"]
    unapproved.approve_change()
    assert "only be running under a lease" in finish(unapproved, by_hand, "running").json()["detail"]

    finish(unapproved, by_hand, "failed", detail="No database.")
    assert unapproved.post(f"{path}/cancel")["detail"] == "user cancelled it. No database."
    for status in ("passed", "pending", "blocked"):
        assert "was cancelled" in finish(unapproved, by_hand, status).json()["detail"]

    unapproved.post(f"{path}/retry")
    assert finish(unapproved, by_hand).json()["status"] == "passed"
