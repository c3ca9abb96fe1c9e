import json
from datetime import UTC, datetime, timedelta
from secrets import token_hex

import pytest

from devloop.contracts.memory import Memory
from devloop_pm.memory import recall
from tests.support.author import amended

CONVENTION = "We always use PostgreSQL as our database."


@pytest.fixture
def company(server):
    name = f"c-{token_hex(4)}"
    first = server.project("Members can book a class.", CONVENTION, company=name)
    assert [one["text"] for one in first.first["memory_recorded"]] == [CONVENTION]
    return name


def memory(server, company):
    return server.http.get("/memory", headers={"X-Company-Id": company}).json()["items"]


def test_a_convention_reaches_the_companys_next_project_and_no_other_company(server, company):
    later, stranger = server.project("Guests can book a room.", company=company), server.project("Guests can pay.")

    assert [one["text"] for one in later.first["memory_used"]] == [CONVENTION]
    assert CONVENTION in later.page("product/scope.html")
    assert list(later.texts.values()) == ["Guests can book a room."]
    assert stranger.first["memory_used"] == memory(server, stranger.cid) == []


def test_a_brief_that_departs_from_a_convention_is_told_so_and_wins(server, company):
    project = server.project("Guests can book a room.", "The database must be MongoDB.", company=company)

    assert (project.first["outcome"], "PostgreSQL" in project.first["memory_departures"][0]) == ("published", True)
    assert project.requirement("MongoDB")["status"] == "active"


def test_a_person_can_list_and_delete_memory(server, company):
    (entry,) = memory(server, company)
    (file,) = (server.data / "companies" / company / "memory/devloop/pm").iterdir()
    assert CONVENTION in file.read_text()
    assert server.http.delete(f"/memory/{entry['id']}", headers={"X-Company-Id": "other"}).status_code == 404

    assert server.http.delete(f"/memory/{entry['id']}", headers={"X-Company-Id": company}).status_code == 204

    assert (memory(server, company), file.exists()) == ([], False)
    assert server.project("Guests can book a room.", company=company).first["memory_used"] == []


def test_a_model_is_given_the_conventions(claude):
    claude.model.respond = amended(plan=lambda plan, _: plan.update(conventions=[{"topic": "data", "statement": 1}]))
    first = claude.project(CONVENTION)
    claude.model.calls.clear()

    claude.project("Guests can book a room.", company=first.cid)

    assert list(json.loads(claude.model.calls[0].user)["company_conventions"].values()) == [CONVENTION]


def test_the_top_five_by_relevance_and_recency_are_recalled():
    now = datetime(2027, 1, 1, tzinfo=UTC)

    def said(key, text, days, project="p-old"):
        return Memory(id=key, topic="", text=text, projects=(project,), time=now - timedelta(days=days))

    memories = [said(f"other-{days}", "Use tabs.", days) for days in range(6)]
    memories += [said("apt", "Payments use Stripe.", 30), said("stale", "Payments use PayPal.", 2000)]
    memories += [said("own", "Payments use Stripe.", 0, project="p-new")]

    recalled = recall(memories, "p-new", "Guests make payments with Stripe.", now)

    assert [one.id for one in recalled] == ["apt", "other-0", "other-1", "other-2", "other-3"]
