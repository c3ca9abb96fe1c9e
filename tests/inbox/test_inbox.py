from tests.architect.conftest import GYM
from tests.support.author import author
from tests.support.devloop import checked, eventually
from tests.support.standin import BAD_KEY

THREE_ATTEMPTS = "Lock the account after 3 failed sign-in attempts."


def inbox(project, *kinds):
    items = project.items("/inbox")
    return [one for one in items if not kinds or one["kind"] in kinds]


def test_each_thing_waits_until_a_person_has_dealt_with_it(server):
    gym = server.project(*GYM)
    assert ([one["kind"] for one in inbox(gym)], gym.get()["waiting"]) == (["handoff"], 1)

    gym.accept()
    change, *actions = inbox(gym)
    assert (change["id"], change["status"]) == ("change-001", "draft")
    assert [one["id"] for one in actions] == [one["id"] for one in gym.items("/actions")]

    gym.post("/changes/change-001/validate")
    assert inbox(gym, "change")[0]["title"] == "Approve change-001"
    gym.post("/changes/change-001/approve")
    for action in actions[1:]:
        gym.post(f"/adrs/{action['adr_id']}/accept")
    gym.post(f"/actions/{actions[0]['id']}/approve")
    (failed,) = eventually(lambda: inbox(gym))
    assert (failed["status"], "DEVLOOP_FORGE_URL" in failed["detail"]) == ("failed", True)
    gym.post(f"/actions/{failed['id']}/deny")

    unit = gym.unit_of("book a class")
    gym.report(unit, "exhausted", detail="Which calendar?")
    (asked,) = inbox(gym)
    assert [asked[name] for name in ("kind", "status", "detail")] == ["unit", "exhausted", "Which calendar?"]
    gym.decide(asked, "retry")
    assert (inbox(gym), gym.get()["waiting"]) == ([], 0)


def test_a_conflict_shows_both_sides_and_the_prd_as_it_now_reads(gym):
    old = gym.requirement("5 failed")
    raised = gym.say(THREE_ATTEMPTS, origin="security", iso_ts="2026-05-01T09:00:00Z")["intervention"]

    (item,) = inbox(gym, "conflict")
    sides = item["conflict"]
    assert [(one["id"], one["text"]) for one in sides["says"]] == [(old["id"], old["text"])]
    assert [one["text"] for one in sides["asked"]] == [THREE_ATTEMPTS]
    assert (sides["origin"], sides["ts"][:10], item["options"]) == ("security", "2026-05-01", raised["options"])
    assert sides["why"] in raised["detail"]

    gym.edit(old["id"], text="An account is locked after 4 failed sign-in attempts.")
    sides = inbox(gym, "conflict")[0]["conflict"]
    assert ("4 failed" in sides["says"][0]["text"], sides["outdated"]) == (True, [old["id"]])

    assert not gym.decide(item, text="Use the new one.")["ok"]
    assert [one["id"] for one in inbox(gym, "conflict", "run")] == [item["id"]]

    gym.post("/abandon")
    assert inbox(gym) == []


def test_the_companys_inbox_pages_across_its_projects_and_no_others(server):
    shop = server.project("An order is kept for 30 days.", "Buyers can pay by card.", pid="a")
    shop.say("An order is kept for 90 days.")
    server.project(company=shop.cid, pid="b")
    server.project(company=shop.cid, pid="c").say("Make it better.")
    server.project("Members can book a class.", pid="a")

    for limit in (1, 2, 3):
        seen, after = [], "0"
        while after:
            page = checked(server.http.get("/inbox", params={"limit": limit, "after": after}, headers=shop.headers))
            seen += [(one["pid"], one["kind"], bool(one["conflict"])) for one in page.json()["items"]]
            after = page.json()["next"]
        assert seen == [("a", "conflict", True), ("a", "handoff", False), ("c", "question", False)]


def test_a_failed_run_or_design_waits_until_it_is_taken_up(claude):
    gym = claude.project()
    claude.model.respond = lambda _: BAD_KEY
    gym.say("Members can book a class.")
    again = gym.say("Members can book a class.")
    (run,) = inbox(gym)
    assert (run["id"], run["status"], run["detail"]) == (again["call_id"], "failed", again["error"]["message"])

    claude.model.respond = author
    gym.run("POST", "/resume", resume_token=run["resume_token"])
    claude.model.respond = lambda _: BAD_KEY
    gym.accept()
    assert [(one["kind"], one["agent"]) for one in inbox(gym)] == [("run", "architect")]

    claude.model.respond = author
    gym.accept()
    assert inbox(gym, "run") == []


def test_a_requirements_history_has_each_version_and_its_decision(gym):
    key = gym.requirement("5 failed")["id"]
    conflict = gym.say(THREE_ATTEMPTS, origin="security")["intervention"]
    gym.run("POST", f"/interventions/{conflict['id']}/resolve", option="replace", origin="lead")
    gym.remove(key)

    first, second, last = gym.items(f"/requirements/{key}/history")

    assert [(one["rev"], one["status"]) for one in (first, second, last)] == [
        (1, "active"),
        (2, "active"),
        (3, "removed"),
    ]
    assert ("5 failed" in first["text"], "3 failed" in second["text"], first["decision"]) == (True, True, "")
    assert (second["origin"], second["source"]["origin"]) == ("lead", "security")
    assert second["decision"] == conflict["options"][0]["label"]
    assert gym.request("GET", "/requirements/R-999/history").status_code == 404
