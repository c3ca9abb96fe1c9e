"""A change's life, through REST."""

import random
from itertools import permutations

import pytest

from tests.changes.exports import applied, archive_all, exported, main_specs
from tests.support.devloop import checked

FIRST, SECOND, THIRD = (f"/changes/change-00{number}" for number in (1, 2, 3))
LOCKOUT = "Lock an account after N failed logins (R-001)"


def refused(project, path, **body):
    response = project.request("POST", path, json=body)
    assert response.status_code == 409, response.text
    return response.json()["detail"]


def file(project, path):
    return checked(project.request("GET", path)).text


def limit(project, failures):
    applied(project, project.edit("R-001", text=f"Lock an account after {failures} failed logins."))


def statuses(project):
    return [one["status"] for one in project.items("/changes")]


def unapproved(project):
    return project.get("/queue")["waiting"].get("approval", 0)


def test_an_edit_that_is_taken_back_promises_no_work(shop):
    shop.approve_change()
    shop.pass_all_units()
    limit(shop, 3)
    assert shop.get(SECOND)["unit_ids"] == [shop.unit_of("failed logins")["id"]]

    limit(shop, 5)

    assert shop.get(THIRD)["unit_ids"] == []
    assert "Units that change" not in file(shop, f"{THIRD}/files/proposal.md")


def test_a_change_goes_from_draft_to_the_archive_and_no_step_is_skipped(shop):
    (change,) = shop.items("/changes")
    assert (change["status"], change["deltas"], change["unit_ids"]) == ("draft", 3, list(shop.units))
    assert "is draft, so it cannot be approved" in refused(shop, f"{FIRST}/approve")

    assert shop.post(f"{FIRST}/validate")["valid"]
    for step in ("implement", "verify", "sync", "archive"):
        assert "waiting_approval" in refused(shop, f"{FIRST}/{step}")
    assert unapproved(shop) == len(shop.units)
    assert shop.post(f"{FIRST}/approve", origin="lead")["approved_by"] == "lead"
    assert unapproved(shop) == 0

    assert shop.post(f"{FIRST}/implement")["status"] == "implementing"
    assert "have not passed" in refused(shop, f"{FIRST}/verify")
    assert "[x]" not in file(shop, f"{FIRST}/files/tasks.md")
    shop.pass_all_units()
    assert file(shop, f"{FIRST}/files/tasks.md").count("[x]") == len(shop.units)
    assert shop.post(f"{FIRST}/verify", note="CI is green.")["note"] == "CI is green."
    assert "cannot be archived" in refused(shop, f"{FIRST}/archive")

    tried = shop.post(f"{FIRST}/sync?dry_run=true")
    assert (tried["status"], main_specs(exported(shop))) == ("verified", {})
    assert shop.post(f"{FIRST}/sync", dry_run=True) == tried
    assert shop.post(f"{FIRST}/sync")["updates"] == tried["updates"]
    specs = main_specs(exported(shop))
    assert {one["capability"]: one["added"] for one in tried["updates"]} == {k: list(v) for k, v in specs.items()}
    assert list(specs) == ["accounts", "reviews"]
    assert "Gift" not in str(specs)

    assert shop.post(f"{FIRST}/sync")["updates"] == []
    day = shop.post(f"{FIRST}/archive")["archived_on"]
    assert (shop.folder / f"openspec/changes/archive/{day}-change-001/proposal.md").is_file()
    assert not (shop.folder / "openspec/changes/change-001").exists()
    assert main_specs(exported(shop)) == specs
    for step in ("fail", "cancel"):
        assert "is archived" in refused(shop, f"{FIRST}/{step}")


def test_a_limit_is_modified_a_title_renamed_and_the_last_requirement_retires_its_capability(shop):
    archive_all(shop)
    limit(shop, 3)
    applied(shop, shop.edit(shop.story_of("R-002")["id"], title="Password reset"))
    applied(shop, shop.remove("R-003"))

    latest = f"/changes/{shop.approve_change()['id']}"
    proposal = file(shop, f"{latest}/files/proposal.md")
    accounts, reviews = shop.post(f"{latest}/sync")["updates"]

    assert (accounts["added"], accounts["modified"], accounts["removed"]) == ([], [LOCKOUT], [])
    assert list(accounts["renamed"].values()) == ["Password reset"]
    assert (len(reviews["removed"]), reviews["retires"]) == (1, True)
    assert "after 3 failed logins" in proposal
    assert f"Units that change\n  - {shop.unit_of('Lock')['id']}" in proposal
    specs = main_specs(exported(shop))
    assert {name: list(found) for name, found in specs.items()} == {"accounts": [LOCKOUT, "Password reset"]}
    assert "after 3" in specs["accounts"][LOCKOUT]


def test_rewriting_a_file_voids_validation_and_approval(shop):
    read = shop.approve_change()["content_hash"]

    def put(path, text):
        return shop.request("PUT", f"{FIRST}/files/{path}", json={"text": text})

    revised = checked(put("proposal.md", "## Why\nBecause.")).json()
    assert (revised["status"], revised["approved_by"], unapproved(shop)) == ("draft", None, len(shop.units))
    checking = shop.post(f"{FIRST}/validate")
    assert (checking["valid"], checking["status"]) == (False, "draft")
    assert "What Changes" in checking["issues"][0]

    text = "## Why\nBecause.\n\n## What Changes\n- 一切\n"
    checked(put("proposal.md", text))
    assert shop.post(f"{FIRST}/validate")["valid"]
    assert "has been revised" in refused(shop, f"{FIRST}/approve", content_hash=read)
    shop.post(f"{FIRST}/approve")
    assert checked(put("proposal.md", text)).json()["status"] == "ready"
    assert exported(shop)["changes/change-001/proposal.md"] == file(shop, f"{FIRST}/files/proposal.md") == text

    assert [put(*bad).status_code for bad in [("tasks.md", "x"), ("design.md", " "), ("design.md", "\0")]] == [400] * 3
    assert [shop.request("GET", path).status_code for path in (SECOND, f"{FIRST}/files/notes.md")] == [404, 404]
    shop.post(f"{FIRST}/sync")
    assert put("design.md", "Too late.").status_code == 409


def test_a_new_design_takes_in_an_unapproved_change_and_stands_on_an_approved_one(shop):
    limit(shop, 4)
    assert statuses(shop) == ["superseded", "draft"]
    assert "is superseded" in refused(shop, f"{FIRST}/validate")
    assert "after 5" in file(shop, f"{FIRST}/files/specs/accounts/spec.md")
    assert shop.approve_change()["deltas"] == 3

    limit(shop, 3)
    assert (shop.get(THIRD)["unit_ids"], unapproved(shop)) == ([shop.unit_of("Lock")["id"]], 1)
    assert "a later change replaces it" in file(shop, f"{SECOND}/files/tasks.md")
    shop.approve_change()
    assert "stands on change-002" in refused(shop, f"{THIRD}/sync", dry_run=True)
    assert "change-003 is approved" in refused(shop, f"{SECOND}/cancel")

    shop.post(f"{SECOND}/sync")
    assert "after 4" in main_specs(exported(shop))["accounts"][LOCKOUT]
    shop.post(f"{THIRD}/sync")
    assert "after 3" in main_specs(exported(shop))["accounts"][LOCKOUT]
    assert "stands on change-002" in refused(shop, f"{THIRD}/archive")


def test_what_failed_or_was_cancelled_leaves_the_queue_and_is_not_lost(shop):
    shop.approve_change()
    assert shop.post(f"{FIRST}/fail", note="Wrong stack.")["status"] == "failed"
    assert unapproved(shop) == len(shop.units)
    assert "is failed" in refused(shop, f"{FIRST}/approve")
    shop.approve_change()

    shop.post(f"{FIRST}/cancel")
    assert not any("change-001" in path for path in exported(shop))
    assert [shop.post("/changes")["id"] for _ in range(2)] == ["change-002"] * 2
    shop.approve_change()
    limit(shop, 3)
    shop.post(f"{SECOND}/cancel")

    assert statuses(shop) == ["cancelled", "cancelled", "superseded", "draft"]
    assert sum(len(one["added"]) for one in archive_all(shop)) == 3


def test_there_is_no_change_before_a_design_and_none_moves_after_abandonment(server):
    project = server.project("Members can book a class.")
    assert (project.items("/changes"), exported(project)) == ([], {})
    assert "no design" in refused(project, "/changes")

    project.accept()
    project.post("/abandon")
    assert "abandoned" in refused(project, f"{FIRST}/validate")


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_steps_and_revisions_ends_in_the_specs_of_the_prd(shop, seed):
    dice, things = random.Random(seed), ["an invoice", "a wish list", "a receipt", "a size chart"]
    steps = ["validate", "approve"] * 4 + ["sync", "archive"] * 2 + ["implement", "verify", "fail", "cancel"]

    for turn in range(70):
        changes = shop.items("/changes")
        if turn % 14 == 13:
            wanted = [key for key in shop.texts if key not in ("R-001", "R-004")]
            revision = dice.choice(["limit", "add", "remove"])
            if revision == "limit":
                limit(shop, turn)
            else:
                adding = revision == "add" or not wanted
                applied(shop, shop.say(f"Clerks can print {things.pop()}.") if adding else shop.remove(wanted[-1]))
            continue
        live = [one for one in changes if one["status"] not in ("superseded", "cancelled", "archived")]
        response = shop.request("POST", f"/changes/{dice.choice(live or changes)['id']}/{dice.choice(steps)}")
        after = shop.items("/changes")
        assert response.status_code == 200 or (response.status_code, after) == (409, changes)
        chain = [one for one in after if one["status"] not in ("superseded", "cancelled")]
        assert [one["base_rev"] for one in chain] == [0, *(one["design_rev"] for one in chain)][:-1]
        ranks = [{"archived": 0, "synced": 1}.get(one["status"], 2) for one in chain]
        assert ranks == sorted(ranks)

    shop.post("/changes")
    archive_all(shop)
    names = [name for found in main_specs(exported(shop)).values() for name in found]
    assert sorted(name[-6:-1] for name in names) == [key for key in shop.texts if key != "R-004"]
    assert unapproved(shop) == 0


@pytest.mark.parametrize("step", ["fail", "cancel"])
def test_calling_a_change_off_ends_the_leases_on_its_units_and_no_others(shop, step):
    shop.approve_change()
    limit(shop, 3)
    shop.approve_change()
    keys = [shop.unit_of(words)["id"] for words in ("Lock", "review")]
    stopped, other = (shop.post("/units/claim", executor="agent", unit_id=key) for key in keys)

    shop.post(f"{SECOND}/{step}")

    report = {"status": "passed", "contract_hash": stopped["unit"]["contract_hash"], "lease": stopped["lease"]}
    assert "has ended" in refused(shop, f"/units/{keys[0]}/status", **report)
    assert (shop.units[keys[0]]["status"], unapproved(shop)) == ("pending", 1)
    assert shop.report(other["unit"], "passed", lease=other["lease"])["status"] == "passed"


def test_a_rewritten_file_voids_the_approval_and_ends_its_leases(shop):
    shop.approve_change()
    claim = shop.post("/units/claim", executor="agent")

    assert shop.request("PUT", f"{FIRST}/files/design.md", json={"text": "## Context\n\nAnother way."}).is_success

    assert "has ended" in refused(shop, f"/units/{claim['unit']['id']}/heartbeat", lease=claim["lease"])


def test_an_adr_is_never_both_accepted_and_denied(server):
    for first, second in permutations(("/adrs/ADR-001/accept", "/actions/A-001/deny")):
        project = server.project("The back end must use PostgreSQL.")
        project.accept()
        project.post(first)
        assert refused(project, second).startswith("ADR-001")


def test_a_signed_off_projects_change_can_only_go_on_to_the_specs(shop):
    shop.post("/sign-off")

    for path in (f"{FIRST}/cancel", f"{FIRST}/fail", "/changes"):
        assert "final" in refused(shop, path)
    assert shop.request("PUT", f"{FIRST}/files/design.md", json={"text": "Another way."}).status_code == 409
    archive_all(shop)
    assert list(main_specs(exported(shop))) == ["accounts", "reviews"]


def test_a_change_is_no_longer_verified_once_one_of_its_units_is_done_again(shop):
    shop.approve_change()
    shop.pass_all_units()
    shop.post(f"{FIRST}/verify")
    shop.report(shop.units["U-001"], "passed")
    assert statuses(shop) == ["verified"]

    shop.post("/units/U-001/retry")

    assert statuses(shop) == ["implementing"]
    assert "have not passed: U-001" in refused(shop, f"{FIRST}/verify")


def test_a_new_priority_opens_no_change_and_the_next_edit_still_does(shop):
    shop.approve_change()

    shop.edit("R-001", priority="must")

    assert shop.settled()["prd_rev"] == 2
    assert [one["id"] for one in shop.items("/changes")] == ["change-001"]
    limit(shop, 3)
    assert shop.approve_change()["id"] == "change-002"


def test_a_replaced_unit_is_ticked_and_its_change_verified_only_if_it_was_built(shop):
    shop.approve_change()
    lock, *others = (shop.unit_of(words) for words in ("Lock", "reset", "review"))
    for unit in others:
        shop.report(unit, "passed")
    applied(shop, shop.edit("R-002", text="Customers can reset their password by SMS."))
    limit(shop, 3)

    ticked = [line for line in file(shop, f"{FIRST}/files/tasks.md").splitlines() if "[x]" in line]
    assert (len(ticked), lock["id"] in str(ticked)) == (2, False)
    assert f"1 of its units have not passed: {lock['id']}" in refused(shop, f"{FIRST}/verify")
    shop.pass_all_units()
    assert shop.post(f"{FIRST}/verify")["status"] == "verified"

    shop.post(f"/units/{lock['id']}/retry")
    shop.post(f"/units/{lock['id']}/cancel")
    assert statuses(shop)[0] == "implementing"


@pytest.mark.parametrize("name", ["design.md", "proposal.md"])
def test_what_a_person_wrote_in_a_change_goes_into_the_change_that_takes_it_in(shop, name):
    mine = "## Why\nTheft.\n\n## What Changes\n- Count per account.\n"
    checked(shop.request("PUT", f"{FIRST}/files/{name}", json={"text": mine}))
    shop.post(f"{FIRST}/cancel")
    shop.post("/changes")
    assert file(shop, f"{SECOND}/files/{name}") == mine

    applied(shop, shop.say("The back end must use PostgreSQL."))

    kept, _, added = file(shop, f"{THIRD}/files/{name}").partition("\n---\n")
    assert (kept, "PostgreSQL" in added, "(R-001)" in added) == (mine, True, False)
    assert exported(shop)[f"changes/change-003/{name}"].startswith(mine)
    checked(shop.request("PUT", f"{THIRD}/files/{name}", json={"text": mine.replace("Theft", "Fraud")}))
    limit(shop, 3)
    latest = file(shop, f"/changes/{shop.approve_change()['id']}/files/{name}")
    assert ("Fraud" in latest, "Theft" in latest) == (True, False)


def test_a_change_neither_quotes_nor_names_a_limit_that_has_gone(shop):
    shop.edit(shop.story_of("R-001")["id"], title="Lock after 5 tries")
    applied(shop, shop.say("Lock an account after 4 failed logins."))
    limit(shop, 3)

    latest = f"/changes/{shop.approve_change()['id']}/files"
    said = file(shop, f"{latest}/proposal.md") + file(shop, f"{latest}/specs/accounts/spec.md")
    assert [f"after {failures}" in said for failures in (5, 4, 3)] == [False, False, True]
