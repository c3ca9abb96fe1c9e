"""A step's work is shared between calls that run at once, from the plan to the units."""

import json
from pathlib import Path

from bench.simulation import MOST_PROMPT_KB, planning, prompt_rows
from tests.support.author import step_of
from tests.support.devloop import running
from tests.support.standin import StandIn

BRIEF = (Path(__file__).parents[2] / "examples/clinic-booking.md").read_text()


def designed(server, model):
    """The requirements with their features, and what each step's calls were shown."""
    plan = planning(BRIEF)

    def in_one_module(call):
        reply = json.loads(plan(call))
        for module in reply.get("modules", ()):
            module["name"] = "Clinic"
        return json.dumps(reply)

    model.respond = in_one_module
    project = server.project(handoff="auto")
    assert project.upload("clinic.md", BRIEF)["outcome"] == "published"
    assert project.settled()["prd_rev"] == 1
    shown = {}
    for call in model.calls:
        shown.setdefault(step_of(call), []).append(json.loads(call.user))
    return [(one["id"], one["text"], one["feature_id"]) for one in project.items("/requirements")], shown


def test_many_short_calls_give_the_requirements_that_a_server_with_one_slot_gets_from_few(claude, tmp_path):
    with StandIn(None) as model, running(tmp_path, **model.env("openai"), DEVLOOP_MODEL_CONCURRENCY="1") as server:
        expected, few = designed(server, model)

    requirements, many = designed(claude, claude.model)

    (whole,) = few["plan"]
    assert requirements == expected
    assert all(len(many[step]) > len(few[step]) for step in ("plan", "stories", "units"))
    assert sorted(number for one in many["plan"] for number in one["account_for"]) == whole["account_for"]
    assert all(one["brief"] == whole["brief"] for one in many["plan"])
    assert prompt_rows(claude.model.calls)[0].ours < MOST_PROMPT_KB
