"""People edit the module map, and stories are checked against it."""

import json

import pytest

from tests.support.devloop import checked, until


def put(project, modules, **fields):
    return project.request("PUT", "/module-map", json={"modules": modules, **fields})


def without(project, name):
    modules = [one for one in project.get("/architecture")["modules"] if one["name"] != name]
    return [one | {"depends_on": [need for need in one["depends_on"] if need != name]} for one in modules]


def move(project, story, status):
    return project.request("POST", f"/stories/{story['id']}/transition", json={"status": status})


def plan(project, story, **fields):
    return project.request("PATCH", f"/stories/{story['id']}/plan", json=fields)


def story(project, words):
    return project.story_of(project.requirement(words)["id"])


@pytest.mark.parametrize(
    ("needs", "path"),
    [
        ({"api": ["core"], "core": ["db"], "db": ["api"]}, ["api", "core", "db", "api"]),
        ({"api": ["api"]}, ["api", "api"]),
        ({"api": ["cache"]}, ["api", "cache"]),
    ],
)
def test_a_cycle_or_an_unknown_dependency_is_refused_with_its_path(gym, needs, path):
    before = gym.get("/architecture")

    refused = put(gym, [{"name": name, "depends_on": own} for name, own in needs.items()])

    assert (refused.status_code, refused.json()["path"]) == (422, path)
    assert all(name in refused.json()["detail"] for name in path)
    assert gym.get("/architecture") == before


def test_each_edit_is_a_new_version_and_the_old_ones_stay(gym):
    first = gym.get("/module-map")

    second = checked(put(gym, [*first["modules"], {"name": "Audit", "stack": ["Go", "Kafka"]}], base_version=1)).json()

    assert (second["version"], second["modules"][-1]["stack"]) == (2, "Go, Kafka")
    assert gym.get("/module-map", version=1) == first
    assert put(gym, first["modules"], base_version=1).status_code == 409
    assert put(gym, [{"name": "Audit"}, {"name": "Audit"}]).status_code == 422


def test_a_patch_leaves_alone_what_a_person_wrote(built):
    modules = [one | {"responsibility": f"Ours: {one['name']}"} for one in built.get("/architecture")["modules"]]
    written = checked(put(built, [*modules, {"name": "Spare"}])).json()["modules"]

    built.edit(built.requirement("PostgreSQL")["id"], text="The back end must use MySQL.")
    built.say("Members can reset a forgotten password.")

    after = built.settled()["modules"][: len(written)]
    assert [(one["name"], one["responsibility"]) for one in after][:-1] == [
        (one["name"], one["responsibility"]) for one in modules
    ]
    assert (after[-1]["name"], "PostgreSQL" in json.dumps(after)) == ("Spare", False)


def test_a_ready_story_is_demoted_when_its_module_disappears_and_its_units_stay_passed(built):
    paying = story(built, "by card")
    (module,) = paying["module_ids"]
    assert move(built, paying, "ready").json()["status"] == "ready"

    with built.events() as events:
        architecture = checked(put(built, [*without(built, module), {"name": "Billing"}])).json()
        *_, (_, _, demoted) = until(events, "backlog.story_demoted")

    assert (demoted["story_id"], demoted["missing_modules"]) == (paying["id"], [module])
    assert story(built, "by card")["status"] == "draft"
    assert ("module_missing", paying["id"]) in [(one["code"], one["about"]) for one in architecture["warnings"]]
    names = {one["name"] for one in architecture["modules"]}
    assert all(one["status"] == "passed" and one["module"] in names for one in built.units.values())
    blocked = move(built, paying, "ready")
    assert (blocked.status_code, module in blocked.json()["detail"]) == (409, True)
    assert plan(built, paying, module_ids=[module]).status_code == 422
    plan(built, paying, module_ids=["Billing"])
    assert move(built, paying, "ready").status_code == 200


def test_a_renamed_module_keeps_its_units_and_stories(gym):
    paying = story(gym, "by card")
    (module,) = paying["module_ids"]
    plan(gym, paying, module_ids=[module])
    move(gym, paying, "ready")

    checked(put(gym, [*without(gym, module), {"name": "Billing", "replaces": [module]}]))

    assert (story(gym, "by card")["status"], story(gym, "by card")["module_ids"]) == ("ready", ["Billing"])
    assert gym.unit_of("by card")["module"] == "Billing"
    assert "module_missing" not in [one["code"] for one in gym.get("/architecture")["warnings"]]


def test_a_map_sent_before_the_handoff_is_where_the_design_starts(undesigned):
    given = {"name": "Payments", "responsibility": "Our billing service.", "stack": "Go", "depends_on": []}

    modules = checked(put(undesigned, [given])).json()["modules"]

    assert modules[0].items() >= (given | {"depends_on": modules[0]["depends_on"]}).items()
    assert undesigned.unit_of("by card")["module"] == "Payments"


def test_a_story_moves_a_step_at_a_time(gym):
    booking = story(gym, "book a class")

    assert move(gym, booking, "done").status_code == 409
    for status in ("ready", "in_progress", "done"):
        assert move(gym, booking, status).json()["status"] == status
    assert [one["id"] for one in gym.items("/stories", status="done")] == [booking["id"]]


def test_a_story_needs_both_definitions_and_no_module_is_only_a_warning(undesigned):
    booking = story(undesigned, "book a class")
    plan(undesigned, booking, definition_of_done=[])

    assert "no definition of done" in move(undesigned, booking, "ready").json()["detail"]
    plan(undesigned, booking, definition_of_done=["It is in production."])
    ready = move(undesigned, booking, "ready").json()
    assert (ready["status"], ready["warnings"]) == ("ready", ["It lists no module."])
    assert plan(undesigned, booking, definition_of_ready=[]).status_code == 409


def test_a_story_with_no_functional_requirement_cannot_be_ready(claude):
    project = claude.project("Members can book a class.", "Pages load within 2 seconds.")
    project.edit(project.requirement("Pages")["id"], kind="non_functional")

    assert "no functional requirement" in move(project, story(project, "Pages"), "ready").json()["detail"]


def test_a_finished_story_goes_back_to_draft_when_its_criteria_change(gym):
    lockout, booking = story(gym, "locked"), story(gym, "book a class")
    for one in (lockout, booking):
        for status in ("ready", "in_progress", "done"):
            move(gym, one, status)

    gym.edit(gym.requirement("locked")["id"], text="An account is locked after 3 failed sign-in attempts.")
    gym.settled()

    assert (story(gym, "locked")["status"], story(gym, "book a class")["status"]) == ("draft", "done")
