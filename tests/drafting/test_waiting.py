"""A run that waits for a draft: faulty, second and late replies, cancelling, and a change of engine."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from devloop_architect.app import SLOTS as ARCHITECT_SLOTS
from devloop_pm.app import SLOTS as PM_SLOTS
from tests.drafting.stories import FIRST_STEPS, faults_of, steps
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.author import amended, author, reply_to, step_of, writing
from tests.support.devloop import checked, eventually, running
from tests.support.standin import BAD_KEY, StandIn
from tests.support.standin.completions import MODEL, REASONING

BRIEF = "Members can book a class. Members can rate a trainer."


def choose(project, engine):
    checked(project.request("PATCH", json={"engine": engine}))


def waiting_at(project, step):
    project.start(BRIEF)
    while (draft := next_draft(project))["step"] != step:
        checked(send_reply(project, draft))
    return draft


def test_a_waiting_run_says_so_and_shows_in_the_inbox_until_it_is_answered(blank):
    first, queued = blank.say(BRIEF), blank.say("Members can hire a towel.")

    (draft,) = blank.items("/drafts")
    assert (first["outcome"], queued["outcome"], draft["call_id"]) == (*["awaiting_draft"] * 2, first["call_id"])
    assert blank.get(f"/runs/{first['call_id']}")["status"] == "paused"
    assert [(item["kind"], item["id"]) for item in blank.items("/inbox")] == [("draft", draft["id"])]

    answer_all(blank)

    assert (len(blank.texts), "draft" in {item["kind"] for item in blank.items("/inbox")}) == (3, False)


def test_waiting_runs_hold_no_worker(server):
    drafting = [server.project(engine="agent", company="idle") for _ in range(PM_SLOTS + 1)]
    designing = [server.project(BRIEF, company="idle") for _ in range(ARCHITECT_SLOTS + 1)]
    for project in designing:
        choose(project, "agent")

    results = [project.say(BRIEF) for project in drafting] + [project.accept() for project in designing]

    assert {result["outcome"] for result in results} == {"awaiting_draft"}
    assert server.project(BRIEF, company="idle").accept()["outcome"] == "published"


@pytest.mark.parametrize("step", FIRST_STEPS)
def test_a_faulty_reply_gets_its_faults_and_loses_nothing(blank, step):
    draft = waiting_at(blank, step)
    mistyped, empty = reply_to(draft) | {"storys": []}, {"modules": []} if step == "architecture" else {"remove": 1}

    told = [faults_of(blank, draft, reply) for reply in (empty, mistyped, mistyped)]

    (still_open,) = blank.items("/drafts")
    assert (told[0] != told[1] == told[2], "storys" in told[1]) == (True, True)
    assert still_open == draft | {"faults": [told[1]]}
    assert steps(answer_all(blank)) == FIRST_STEPS[FIRST_STEPS.index(step) :]
    assert (blank.rev, blank.get()["design_rev"], len(blank.texts)) == (1, 1, 2)


@pytest.mark.parametrize("body", ['{"reply": "text"}', '{"reply": {"title": "\\ud800"}}', "{}", "{"])
def test_what_is_no_reply_is_refused_and_the_draft_stays_open(blank, body):
    draft = waiting_at(blank, "plan")

    response = blank.request("POST", f"/drafts/{draft['id']}", {"Content-Type": "application/json"}, content=body)

    assert (response.status_code in (400, 422), blank.items("/drafts")) == (True, [draft])


def test_of_agents_that_race_exactly_one_lands_its_reply(blank):
    draft = waiting_at(blank, "plan")
    replies = [reply_to(draft) | {"title": f"Gym of agent {number}"} for number in range(6)]

    with ThreadPoolExecutor(len(replies)) as pool:
        statuses = [response.status_code for response in pool.map(lambda own: send_reply(blank, draft, own), replies)]

    assert sorted(statuses) == [200, *[409] * 5]
    assert steps(answer_all(blank)) == FIRST_STEPS[1:]
    assert [reply["title"] in blank.page("index.html") for reply in replies] == [code == 200 for code in statuses]


def test_a_late_reply_changes_nothing_and_the_same_reply_again_is_harmless(gym):
    plan = gym.drafts[0]

    late, again = send_reply(gym, plan, reply_to(plan) | {"title": "Late"}), send_reply(gym, plan)

    assert (late.status_code, "came first" in late.text, again.status_code) == (409, True, 200)
    assert send_reply(gym, plan | {"id": "d-00000000"}).status_code == 404
    assert (gym.rev, next_draft(gym)) == (1, None)


def test_a_cancelled_run_takes_no_reply_and_resumes_with_those_that_it_had(blank):
    draft = waiting_at(blank, "chapters")

    cancelled = blank.post(f"/runs/{draft['call_id']}/cancel")["result"]

    assert (send_reply(blank, draft).status_code, blank.items("/drafts"), blank.rev) == (409, [], 0)
    blank.run("POST", "/resume", resume_token=cancelled["resume_token"])
    assert (steps(answer_all(blank)), len(blank.texts)) == (FIRST_STEPS[1:], 2)


def test_a_cancelled_design_takes_no_reply_and_goes_on_when_it_is_accepted_again(blank):
    draft = waiting_at(blank, "units")

    blank.post(f"/runs/{draft['call_id']}/cancel")

    assert (send_reply(blank, draft).status_code, blank.units) == (409, {})
    blank.accept()
    assert (steps(answer_all(blank)), blank.get()["design_rev"]) == (["units"], 1)


def test_feedback_goes_on_while_a_design_waits_and_the_design_covers_it(blank):
    waiting_at(blank, "architecture")

    blank.say("Members can hire a towel.")
    answer_all(blank)

    assert (blank.settled()["prd_rev"], blank.unit_of("towel")["status"]) == (2, "pending")


@pytest.mark.parametrize("step", FIRST_STEPS)
def test_another_engine_takes_over_a_waiting_run(blank, step):
    draft = waiting_at(blank, step)

    choose(blank, "rules")

    assert send_reply(blank, draft).status_code == 409
    assert (answer_all(blank), blank.get()["design_status"], len(blank.texts)) == ([], "current", 2)
    assert blank.result(draft["call_id"])["engine"] == "rules"


def test_an_agents_reply_is_not_played_back_as_an_apis(claude):
    project = claude.project(engine="agent")
    project.start(BRIEF)
    plan = next_draft(project)
    checked(send_reply(project, plan, reply_to(plan) | {"title": "By the agent"}))
    next_draft(project)

    choose(project, None)

    eventually(lambda: project.get(f"/runs/{plan['call_id']}")["status"] == "done")
    assert (project.result(plan["call_id"])["engine"], step_of(claude.model.calls[0])) == ("claude", "plan")
    assert "By the agent" not in project.page("index.html")


def test_one_models_reply_is_not_played_back_as_anothers(tmp_path):
    with StandIn(amended(chapters=writing("flows", lambda *_: BAD_KEY))) as model:
        with running(tmp_path, **model.env("openai")) as server:
            project = server.project()
            failed = project.say(BRIEF)
        model.respond = author
        with running(tmp_path, **model.env("openai") | {"DEVLOOP_MODEL": REASONING}) as server:
            assert project.on(server).run("POST", "/resume", resume_token=failed["resume_token"])["ok"]

    assert {call.model for call in model.calls if step_of(call) == "plan"} == {MODEL, REASONING}
