"""Units share one data model, and no two offer the same route."""

import pytest

from tests.drafting.stories import GYM, faults_of
from tests.support.agent import next_draft, send_reply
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
