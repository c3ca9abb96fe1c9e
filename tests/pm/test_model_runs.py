"""Runs on a model: repairs, failures, caps, cancelling and resuming."""

import json
from threading import Event

import pytest

from tests.support.author import amended, author, step_of
from tests.support.devloop import eventually, running
from tests.support.site_rules import site_faults
from tests.support.standin import BAD_KEY, OVERLOADED, StandIn, Stop, in_turn

BRIEF = "Members can book a class. Members can rate a trainer. Members can join a waiting list."


def steps(model):
    return [step_of(call) for call in model.calls]


def test_a_run_reports_the_tokens_and_cost_of_its_calls(claude):
    result = claude.project(BRIEF).first

    sent, received = (
        sum(getattr(call, name) for call in claude.model.calls) for name in ("input_tokens", "output_tokens")
    )
    assert result["tokens_used"] == sent + received
    assert result["usage"]["cost_usd"] == pytest.approx((2 * sent + 10 * received) / 1e6, abs=1e-5)


def test_chapters_are_drafted_at_the_same_time(claude):
    def wait_for_the_others(*_):
        eventually(lambda: {"background", "personas", "flows", "stories", "view"} <= set(steps(claude.model)))

    claude.model.respond = amended(background=wait_for_the_others, view=wait_for_the_others)

    assert claude.project(BRIEF).first["outcome"] == "published"


def test_a_forgotten_statement_is_planned_by_itself_before_any_chapter_is_paid_for(claude):
    def forget_the_last(plan, material):
        if len(material["brief"]) > 1:
            plan["statements"].pop()

    claude.model.respond = amended(plan=forget_the_last)

    project = claude.project(BRIEF)

    assert len(project.texts) == 3
    assert steps(claude.model)[:2] == ["plan", "plan"]
    assert json.loads(claude.model.calls[1].user)["account_for"] == [3]


def test_only_the_faulty_chapter_is_repaired(claude):
    def leave_out_the_steps(flows, material):
        if "faults" not in material:
            flows["flows"][0]["steps"] = []

    claude.model.respond = amended(flows=leave_out_the_steps)

    claude.project(BRIEF)

    assert [steps(claude.model).count(step) for step in ("plan", "personas", "flows")] == [1, 1, 2]
    assert "no steps" in json.loads(claude.model.calls[-1].user)["faults"][0]


def test_a_made_up_id_is_dropped_without_a_repair(claude):
    claude.model.respond = amended(stories=lambda draft, _: draft["stories"][0]["requirement_ids"].append("R-404"))

    project = claude.project("Members can book a class.")

    assert (project.story_of("R-001")["requirement_ids"], steps(claude.model).count("stories")) == (["R-001"], 1)


def test_a_requirement_that_is_passed_over_twice_is_its_own_story(claude):
    claude.model.respond = amended(stories=lambda draft, _: draft["stories"].clear())

    project = claude.project("Members can book a class.")

    assert [one["text"] for one in project.story_of("R-001")["criteria"]] == ["Members can book a class."]
    assert steps(claude.model).count("stories") == 2


def test_a_draft_that_stays_faulty_fails_after_two_repairs(claude):
    claude.model.respond = amended(flows=lambda draft, _: draft["flows"][0]["steps"].clear())
    project = claude.project()

    result = project.say("Members can book a class.")

    assert (result["ok"], result["error"]["code"], result["validation"]["ok"]) == (False, "validation_failed", False)
    assert (steps(claude.model).count("flows"), project.rev) == (3, 0)
    assert not (project.folder / "prd").exists()


def test_an_overloaded_model_is_asked_again(claude):
    claude.model.respond = in_turn(OVERLOADED, author)

    assert claude.project(BRIEF).first["outcome"] == "published"


@pytest.mark.parametrize(("fault", "remedy"), [(BAD_KEY, "ANTHROPIC_API_KEY"), (Stop("refusal"), "declined")])
def test_a_failure_is_told_and_never_falls_back_to_rules(claude, fault, remedy):
    claude.model.respond = lambda _: fault
    project = claude.project()

    result = project.say(BRIEF)

    assert (result["outcome"], remedy in result["error"]["message"], project.rev) == ("failed", True, 0)


def test_a_failed_run_resumes_by_its_token_and_repeats_no_recorded_step(claude):
    claude.model.respond = amended(flows=lambda *_: BAD_KEY)
    project = claude.project()
    failed = project.say(BRIEF)
    claude.model.respond = author
    answered = [call.user + call.system for call in claude.model.calls if call.finished]
    claude.model.calls.clear()

    body = {"pid": project.pid, "company_id": project.cid, "mode": "resume", "resume_token": failed["resume_token"]}
    result = claude.http.post("/_test/run-agent/pm", json=body).json()

    assert (result["mode"], result["outcome"], result["prd_rev"]) == ("resume", "published", 1)
    assert "flows" in steps(claude.model)
    assert not [call for call in claude.model.calls if call.user + call.system in answered]
    assert claude.http.post("/_test/run-agent/pm", json=body).status_code == 409
    assert claude.http.post("/_test/run-agent/pm", json=body | {"resume_token": "resume-x"}).status_code == 404


def test_a_cancelled_run_publishes_nothing_and_lets_the_queue_move_on(claude):
    release = Event()
    claude.model.respond = lambda call: ("book a class" not in call.user or release.wait(60)) and author(call)
    project = claude.project()
    slow, queued = project.start("Members can book a class."), project.start("Members can hire a towel.")
    following = project.start("Members can rate a trainer.")
    eventually(lambda: claude.model.calls)

    cancelled = [project.request("POST", f"/runs/{call_id}/cancel").json() for call_id in (queued, slow)]

    assert [(run["status"], run["result"]["error"]["code"]) for run in cancelled] == [("failed", "cancelled")] * 2
    assert project.result(following)["outcome"] == "published"
    release.set()
    assert list(project.texts.values()) == ["Members can rate a trainer."]
    assert project.request("POST", f"/runs/{following}/cancel").status_code == 409
    assert project.run("POST", "/resume", resume_token=cancelled[1]["result"]["resume_token"])["prd_rev"] == 2


def test_an_edit_that_feedback_overtakes_in_the_queue_is_told(claude):
    project = claude.project("A class has at most 12 places.")
    conflict = project.say("A class has at most 20 places.")
    release = Event()
    claude.model.respond = lambda call: release.wait(60) and author(call)
    project.request("POST", f"/interventions/{conflict['intervention']['id']}/resolve", json={"option": "replace"})
    edit = project.request("PATCH", "/requirements/R-001", json={"text": "A class has 8 places.", "base_rev": 1})

    release.set()

    assert project.result(edit.json()["call_id"])["error"]["code"] == "stale_edit"
    assert project.texts == {"R-001": "A class has at most 20 places."}


@pytest.mark.parametrize(
    ("engine", "cap", "code"),
    [
        ("openai", {"DEVLOOP_TOKEN_BUDGET": "100"}, "token_budget"),
        ("claude", {"DEVLOOP_COST_BUDGET": "0.001"}, "cost_budget"),
    ],
)
def test_a_cap_pauses_a_run_and_each_resume_goes_further(tmp_path, engine, cap, code):
    with StandIn(author) as model, running(tmp_path, **model.env(engine), **cap) as server:
        project = server.project()
        result = project.say("Members can book a class.")
        assert (result["error"]["code"], steps(model)) == (code, ["plan"])
        assert project.get(f"/runs/{result['call_id']}")["status"] == "paused"

        for _ in range(10):
            if result["resume_token"]:
                result = project.run("POST", "/resume", resume_token=result["resume_token"])

        assert (result["outcome"], result["engine"]) == ("published", engine)
        assert len(steps(model)) == len(set(steps(model)))
        assert site_faults(project.folder / "prd") == []
