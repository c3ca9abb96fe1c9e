"""Reports on units, and people's edits to them."""

import pytest


def edit(project, unit, **fields):
    return project.request("PATCH", f"/units/{unit['id']}", json={"contract_hash": unit["contract_hash"], **fields})


@pytest.mark.parametrize(("sent", "shown"), [("failed", "failed"), ("exhausted", "blocked")])
def test_a_report_sets_the_status_and_keeps_its_detail(gym, sent, shown):
    unit = gym.report(gym.unit_of("locked"), sent, detail="Which clock?")

    assert (unit["status"], unit["detail"]) == (shown, "Which clock?")
    assert gym.items("/units", status=shown) == [unit]


def test_a_report_on_an_old_contract_is_refused(gym):
    old = gym.unit_of("locked")
    gym.edit(gym.requirement("locked")["id"], text="An account is locked after 3 failed sign-in attempts.")
    gym.settled()

    late = gym.request(
        "POST", f"/units/{old['id']}/status", json={"status": "passed", "contract_hash": old["contract_hash"]}
    )

    assert (late.status_code, "design revision 2" in late.json()["detail"]) == (409, True)
    assert gym.units[old["id"]]["status"] == "pending"


def test_an_edited_contract_resets_its_unit_and_outlives_a_patch(built):
    interfaces = [{"signature": "lock(account)", "purpose": "After 5 failures."}]
    edited = edit(
        built, built.unit_of("locked"), interfaces=interfaces, notes="Count per account.", title="Lockout"
    ).json()
    assert [one["id"] for one in built.items("/units", status="pending")] == [edited["id"]]

    built.edit(built.requirement("locked")["id"], text="An account is locked after 3 failed sign-in attempts.")

    assert [(one["code"], one["about"]) for one in built.settled()["warnings"]] == [("edit_outdated", edited["id"])]
    unit = built.unit_of("locked")
    assert (unit["title"], unit["contract"]["interfaces"]) == ("Lockout", interfaces)
    assert (unit["contract"]["notes"], unit["needs_review"]) == ("Count per account.", True)
    assert "3 failed" in unit["contract"]["requirements"][0]["text"]
    assert edit(built, unit, interfaces=[]).json()["needs_review"] is False


def test_the_second_of_two_edits_from_one_contract_is_told(gym):
    unit = gym.unit_of("locked")

    first, second = edit(gym, unit, notes="Mine."), edit(gym, unit, notes="No, mine.")

    assert (first.status_code, second.status_code) == (200, 409)
    assert gym.unit_of("locked")["contract"]["notes"] == "Mine."


def test_a_unit_edit_that_would_break_the_graph_is_refused_with_its_path(gym):
    one, other = gym.unit_of("SMS"), gym.unit_of("Only managers")
    edit(gym, other, depends_on=[one["id"]])
    rev = gym.get()["design_rev"]

    cycle, unknown = edit(gym, one, depends_on=[other["id"]]), edit(gym, one, module="Nowhere")

    assert (cycle.status_code, set(cycle.json()["path"])) == (422, {one["id"], other["id"]})
    assert (unknown.status_code, unknown.json()["path"]) == (422, [one["id"], "Nowhere"])
    assert (edit(gym, one).status_code, edit(gym, one, requirements=[]).status_code) == (400, 400)
    assert gym.get()["design_rev"] == rev


def test_a_moved_unit_takes_its_story_along_and_stays_passed(built):
    unit = built.unit_of("SMS")
    modules = [*built.get("/architecture")["modules"], {"name": "Texting"}]
    built.request("PUT", "/module-map", json={"modules": modules})

    moved = edit(built, unit, module="Texting").json()

    assert (moved["module"], moved["status"]) == ("Texting", "passed")
    assert built.story_of(built.requirement("SMS")["id"])["module_ids"] == ["Texting"]


def test_the_second_of_two_edits_to_a_title_is_told_though_the_hash_is_the_same(gym):
    unit = gym.unit_of("locked")

    first, second = edit(gym, unit, title="Mine"), edit(gym, unit, title="No, mine")

    assert (first.status_code, second.status_code) == (200, 409)
    assert edit(gym, unit, title="Ours", base_rev=gym.get()["design_rev"]).json()["title"] == "Ours"
    assert edit(gym, unit, interfaces=[{"signature": " ", "purpose": ""}]).status_code == 400
