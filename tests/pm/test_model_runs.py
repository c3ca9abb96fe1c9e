"""Runs on a model: repairs, failures, caps, cancelling and resuming."""

from threading import Event

import pytest

from tests.support.author import amended, at_first, author, faults_sent, part_of, requirements_of, writing
from tests.support.devloop import eventually, running
from tests.support.site_rules import site_faults
from tests.support.standin import BAD_KEY, OVERLOADED, StandIn, Stop, in_turn

BRIEF = "Members can book a class. Members can rate a trainer. Members can join a waiting list."


def steps(model):
    return list(map(part_of, model.calls))


def test_a_run_reports_the_tokens_and_cost_of_its_calls(claude):
    result = claude.project(BRIEF).first

    sent, received = (
        sum(getattr(call, name) for call in claude.model.calls) for name in ("input_tokens", "output_tokens")
    )
    assert result["tokens_used"] == sent + received
    assert result["usage"]["cost_usd"] == pytest.approx((2 * sent + 10 * received) / 1e6, abs=1e-5)


def test_chapters_are_drafted_at_the_same_time(claude):
    def wait_for_the_others(*_):
        eventually(lambda: {"passages", "flows", "stories", "views"} <= set(steps(claude.model)))

    claude.model.respond = amended(chapters=wait_for_the_others)

    assert claude.project(BRIEF).first["outcome"] == "published"


def test_a_plan_that_forgets_a_statement_is_repaired_before_any_chapter_is_paid_for(claude):
    claude.model.respond = amended(plan=at_first(lambda plan: plan["features"][0]["requirements"].pop()))

    project = claude.project(BRIEF)

    assert len(project.texts) == 3
    assert steps(claude.model)[:2] == ["plan", "plan"]
    assert faults_sent(claude.model).endswith("`context`: 3.")


def test_only_the_faulty_chapter_is_repaired(claude):
    claude.model.respond = amended(
        chapters=writing("flows", at_first(lambda reply: reply["flows"][0]["steps"].clear()))
    )

    claude.project(BRIEF)

    assert [steps(claude.model).count(step) for step in ("plan", "passages", "flows")] == [1, 1, 2]
    assert "no steps" in faults_sent(claude.model)


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda reply: reply["stories"][0]["cites"].append("R-404"), "R-404"),
        (lambda reply: reply["stories"].clear(), "No story cites R-001"),
        (lambda reply: reply["stories"][0]["criteria"].pop(), "criteria that are examples"),
    ],
    ids=["made-up id", "no story", "the requirement as its only criterion"],
)
def test_a_faulty_story_gets_its_fault_back(claude, spoil, told):
    claude.model.respond = amended(chapters=writing("stories", at_first(spoil)))

    project = claude.project("Members can book a class.")

    assert (project.story_of("R-001")["requirement_ids"], steps(claude.model).count("stories")) == (["R-001"], 2)
    assert told in faults_sent(claude.model)


def test_a_storys_criteria_are_published_as_they_were_written(claude):
    example = "Given one free place, when Ada books it, then the class is full."
    claude.model.respond = amended(
        chapters=writing("stories", lambda reply, _: reply["stories"][0].update(criteria=[example]))
    )

    project = claude.project("Members can book a class.")

    assert [criterion["text"] for criterion in project.story_of("R-001")["criteria"]] == [example]


def test_a_split_sentence_and_its_priorities_are_published_as_they_were_planned(claude):
    parts = {"Members can book a class.": "must", "A booking closes 2 hours before the class.": "could"}

    def split(plan, _):
        (whole,) = requirements_of(plan)
        plan["features"][0]["requirements"] = [
            whole | {"id": f"N{number}", "text": text, "priority": priority}
            for number, (text, priority) in enumerate(parts.items(), 1)
        ]

    claude.model.respond = amended(plan=split)

    project = claude.project("As we agreed on 3 March 2026, members book a class up to 2 hours before it.")

    assert {found["text"]: found["priority"] for found in project.items("/requirements")} == parts
    assert steps(claude.model).count("plan") == 1


def test_a_plan_that_drops_a_limit_gets_its_fault_back(claude):
    claude.model.respond = amended(plan=at_first(lambda plan: requirements_of(plan)[0].update(text="Sessions end.")))

    project = claude.project("Sessions last 7 days.")

    assert (project.texts, "7 days" in faults_sent(claude.model)) == ({"R-001": "Sessions last 7 days."}, True)


def test_a_draft_that_stays_faulty_fails_after_two_repairs(claude):
    claude.model.respond = amended(chapters=writing("flows", lambda reply, _: reply["flows"][0]["steps"].clear()))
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
    claude.model.respond = amended(chapters=writing("flows", lambda *_: BAD_KEY))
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


def test_a_long_first_brief_is_outlined_once_and_its_features_are_worded_side_by_side(claude):
    features = {name: [f"Clerks can file {name} form X{n}." for n in range(8)] for name in ("Tax", "Rent", "Pay")}

    project = claude.project(*(line for name, own in features.items() for line in (f"# {name}", *own)))

    assert (steps(claude.model).count("outline"), steps(claude.model).count("plan")) == (1, 4)
    assert list(project.texts.values()) == [line for own in features.values() for line in own]
