"""When the Architect starts, and when it waits."""

from threading import Event

from tests.support.agent import next_draft, send_reply
from tests.support.author import author, reply_to, step_of
from tests.support.devloop import eventually, running, until
from tests.support.standin import BAD_KEY


def test_nothing_is_designed_until_a_person_accepts_the_handoff(undesigned):
    assert undesigned.get()["design_status"] == "offered"
    assert (undesigned.get("/architecture")["modules"], undesigned.units) == ([], {})

    result = undesigned.accept()

    assert (result["mode"], result["design_rev"], result["prd_rev"]) == ("generate", 1, 1)
    assert (undesigned.get()["design_rev"], undesigned.get()["design_status"]) == (1, "current")
    assert list(undesigned.units) == result["diff"]["added"]


def test_a_design_covers_every_active_requirement_and_its_trace_shows_it(gym):
    modules = {one["name"] for one in gym.get("/architecture")["modules"]}

    for row in gym.items("/trace"):
        assert row["text"] == gym.texts[row["requirement_id"]]
        assert row["source"]["quote"]
        if row["kind"] == "out_of_scope":
            assert (row["status"], row["unit_ids"]) == ("out_of_scope", [])
        else:
            assert (row["status"], len(row["unit_ids"]), set(row["module_ids"]) <= modules) == ("pending", 1, True)
    assert len(gym.items("/trace")) == len(gym.texts)


def test_there_is_no_handoff_before_a_prd(server):
    assert server.project().request("POST", "/handoff/accept").status_code == 409


def test_accepting_again_changes_nothing_and_a_call_id_gives_the_same_run(gym):
    first = gym.accept(call_id="again")

    assert (first["outcome"], first["design_rev"]) == ("unchanged", 1)
    assert gym.accept(call_id="again") == first == gym.get("/runs/again")["result"]
    assert gym.request("POST", "/requirement", json={"text": "Add a sauna.", "call_id": "again"}).status_code == 409


def test_subscribers_hear_the_run_its_map_and_its_proposed_actions(undesigned):
    with undesigned.events() as events:
        undesigned.accept()
        heard = until(events, "agent.done")

    names = [name for _, name, _ in heard]
    assert names[:3] == ["handoff.accepted", "agent.started", "agent.todolist"]
    assert names.index("design.updated") < names.index("artifact.module_map") < names.index("action.proposed")
    assert {data["agent"] for _, name, data in heard if name.startswith("agent.")} == {"architect"}
    assert heard[names.index("artifact.module_map")][2]["modules"] == undesigned.get("/architecture")["modules"]


def test_a_conflict_holds_the_architect_across_a_restart_until_it_is_decided(tmp_path):
    with running(tmp_path) as server:
        project = server.project(
            "Sessions last 7 days.", "Members can book a class.", "Sessions last 30 days.", handoff="auto"
        )
    with running(tmp_path) as server:
        project = project.on(server)
        (conflict,) = project.items("/interventions")
        assert (project.get()["design_status"], project.get()["design_rev"]) == ("held", 0)

        project.decide(conflict, "keep")

        assert project.settled()["prd_rev"] == project.rev
        assert "7 days" in project.unit_of("Sessions")["contract"]["requirements"][0]["text"]


def test_a_person_can_have_the_undisputed_designed_and_the_rest_listed(gym):
    conflict = gym.say("Lock the account after 3 failed sign-in attempts.")["intervention"]
    gym.say("Members can rate a trainer.")
    assert gym.settled()["prd_rev"] == 1
    assert [row["status"] for row in gym.items("/trace")][-1] == "undesigned"

    gym.accept()

    assert gym.unit_of("rate a trainer")["change"] == "added"
    assert [(one["code"], one["about"]) for one in gym.settled()["warnings"]] == [("disputed", conflict["id"])]


def test_feedback_goes_on_while_the_architect_works_and_is_patched_in_afterwards(claude):
    release = Event()

    def slow_architect(call):
        assert step_of(call) != "architecture" or release.wait(60)
        return author(call)

    project = claude.project("Members can book a class.")
    claude.model.respond = slow_architect
    project.post("/handoff/accept")
    project.say("Members can rate a trainer.")
    project.say("Members can print a receipt.")
    assert project.get()["design_rev"] == 0
    release.set()

    assert (project.settled()["prd_rev"], project.get()["design_rev"], len(project.units)) == (3, 2, 4)


def test_a_cancelled_run_publishes_nothing_and_waits_for_a_person(claude):
    release = Event()
    project = claude.project("Members can book a class.")
    claude.model.respond = lambda call: release.wait(60) and author(call)
    call_id = project.post("/handoff/accept")["call_id"]
    eventually(lambda: project.get(f"/runs/{call_id}")["status"] == "running")

    cancelled = project.post(f"/runs/{call_id}/cancel")
    release.set()

    assert (cancelled["agent"], cancelled["result"]["error"]["code"]) == ("architect", "cancelled")
    assert (project.get()["design_status"], project.units) == ("failed", {})
    assert project.accept()["design_rev"] == 1


def test_sign_off_waits_for_a_design(server):
    project = server.project(engine="agent", handoff="auto")
    project.start("Members can book a class.")
    while (draft := next_draft(project))["step"] != "architecture":
        send_reply(project, draft, reply_to(draft))

    assert "still under way" in project.request("POST", "/sign-off").json()["detail"]


def test_a_signed_off_design_takes_no_more(gym):
    gym.say("Members can rate a trainer.")
    assert gym.settled()["prd_rev"] == 2
    gym.post("/sign-off")

    unit = gym.unit_of("rate a trainer")
    report = {"status": "passed", "contract_hash": unit["contract_hash"]}
    assert gym.request("POST", f"/units/{unit['id']}/status", json=report).status_code == 409
    assert gym.request("POST", "/handoff/accept").status_code == 409


def test_a_study_that_a_failed_run_was_asked_for_is_done_by_the_next(claude):
    project = claude.project("Members can book a class.")
    claude.model.respond = lambda _: BAD_KEY
    assert project.accept(ddd=True)["outcome"] == "failed"
    claude.model.respond = author

    project.accept()

    assert [(one["method"], one["done"]) for one in project.get("/architecture")["studies"]] == [("ddd", True)]
