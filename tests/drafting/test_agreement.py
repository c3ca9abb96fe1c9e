"""Units share one data model, and no two offer the same route."""

import pytest

from tests.drafting.stories import GYM, designed, faults_of, tell
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.author import reply_to
from tests.support.devloop import checked


def draft_of(project, step):
    project.start("\n".join(GYM))
    while (draft := next_draft(project))["step"] != step:
        checked(send_reply(project, draft))
    return draft


def test_a_faulty_data_model_gets_each_of_its_faults_back(blank):
    reply = reply_to(draft := draft_of(blank, "architecture"))
    fields = ["room: Room", "seats", "status: enum(open|full)"]
    reply["entities"] += [
        {"name": "Lesson", "module": "Classes", "fields": fields, "transitions": ["open -> held: it starts"]},
        {"name": "member", "module": "Billing", "fields": ["id: int"]},
    ]

    faults = faults_of(blank, draft, reply)

    for fault in ("has the type Room", "“seats”", "open -> held", "member is defined more than once", "in Billing"):
        assert fault in faults


def test_a_unit_may_use_only_the_entities_of_the_data_model(blank):
    reply = reply_to(draft := draft_of(blank, "units"))
    reply["units"][1]["entities"] = ["Member", "Appointment"]

    assert "names Appointment, which is not in the data model" in faults_of(blank, draft, reply)


@pytest.mark.parametrize("second", ["GET /classes/{id}", "GET /classes/:key?full=1"])
def test_two_units_may_offer_one_route_only_if_one_builds_on_the_other(blank, second):
    reply = reply_to(draft := draft_of(blank, "units"))
    *_, booking, places = reply["units"]
    booking["interfaces"], places["interfaces"] = [{"signature": "GET /classes/{id}"}], [{"signature": second}]

    assert "both offer GET /classes/{}" in faults_of(blank, draft, reply)

    places["needs"] = [booking["id"]]
    checked(send_reply(blank, draft, reply))
    assert (next_draft(blank), blank.get()["design_status"]) == (None, "current")


def test_a_patch_must_take_a_removed_field_out_of_any_unit_that_offers_it(server):
    def with_the_field(reply, _):
        reply["entities"][0] = reply["entities"][0] | {"fields": [*reply["entities"][0]["fields"], "discount: int"]}

    def with_a_form(reply, _):
        form = {"signature": "POST /prices {price, discount} -> 302", "purpose": "Owners only."}
        reply["units"][1] |= {"entities": ["Member"], "interfaces": [{"signature": "GET /prices -> HTML"}, form]}

    project = designed(server, *GYM, architecture=with_the_field, units=with_a_form)
    (key,) = (key for key, unit in project.units.items() if "/prices" in str(unit))
    project.start("Members can hire a towel.")
    checked(send_reply(project, next_draft(project)))
    reply = reply_to(draft := next_draft(project))
    reply["entities"] = [{"name": "Member", "remove": ["discount"]}]

    assert f"{key} still says discount" in faults_of(project, draft, reply)
    retitled = reply | {"units": [*reply["units"], {"id": key, "title": "Prices"}]}
    assert "give only its `interfaces`, `checks` or `obeys`" in faults_of(project, draft, retitled)
    bound = reply | {"units": [*reply["units"], {"id": key, "obeys": ["R-005"]}]}
    assert f"{key} now obeys R-005. Say in its `checks`" in faults_of(project, draft, bound)

    reply["units"].append({"id": key, "interfaces": [{"signature": "POST /prices {price} -> 302"}]})
    checked(send_reply(project, draft, reply))
    answer_all(project)
    assert project.units[key]["contract"]["interfaces"] == [
        {"signature": "GET /prices -> HTML", "purpose": ""},
        {"signature": "POST /prices {price} -> 302", "purpose": "Owners only."},
    ]


def test_the_unit_that_sets_the_project_up_is_given_every_entity(gym):
    package = gym.get("/units/U-001/context")

    assert [entity["name"] for entity in package["related_entities"]] == ["Member"]


@pytest.mark.parametrize("was_built", [False, True])
def test_a_package_tells_of_a_changed_entity_only_if_code_may_have_the_old_one(gym, was_built):
    def with_a_field(reply, _):
        reply["entities"] = [{"name": "Member", "fields": ["towels: int"]}]
        reply["units"][0]["entities"] = ["Member"]

    if was_built:
        gym.pass_all_units()
    tell(gym, "Members can hire a towel.", patch=with_a_field)
    if not was_built:
        for step in ("validate", "approve"):
            gym.post(f"/changes/change-002/{step}")
        gym.post("/units/U-001/status", status="passed", contract_hash=gym.units["U-001"]["contract_hash"])

    assert bool(gym.get(f"/units/{gym.unit_of('towel')['id']}/context")["entity_changes"]) == was_built
