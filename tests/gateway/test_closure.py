"""Sign-off, abandon, archive and purge."""

import os
from contextlib import suppress
from pathlib import Path
from threading import Event

import nats

from tests.support.author import author
from tests.support.devloop import eventually, running

BRIEF = "A class has at most 12 places."


def listed(project):
    return [one["pid"] for one in project.server.http.get("/projects", headers=project.headers).json()["items"]]


def files_holding(word, folder):
    """The server is running, so a file may go between the listing and the reading."""
    found = []
    for path in (Path(parent, name) for parent, _, names in os.walk(folder) for name in names):
        with suppress(FileNotFoundError):
            found += [path] * (word in path.read_bytes())
    return found


def test_sign_off_waits_for_open_decisions_and_is_then_final(server):
    project = server.project(BRIEF)
    conflict = project.say("A class has at most 20 places.")
    assert project.request("POST", "/sign-off").status_code == 409
    project.decide(conflict, "keep")

    assert project.request("POST", "/sign-off").json()["status"] == "shipped-final"

    assert project.request("POST", "/sign-off").status_code == 200
    assert project.request("POST", "/requirement", json={"text": "Add a sauna."}).status_code == 409
    assert project.request("DELETE", "/requirements/R-001", params={"base_rev": 1}).status_code == 409
    assert project.request("POST", "/abandon").status_code == 409
    assert (listed(project), list(project.texts.values())) == ([project.pid], [BRIEF])


def test_an_abandoned_project_stops_its_runs_leaves_the_list_and_keeps_its_files(claude):
    project, release = claude.project(BRIEF), Event()
    claude.model.respond = lambda call: release.wait(60) and author(call)
    call_id = project.start("Members can rate a trainer.")

    assert project.request("POST", "/abandon").json()["status"] == "abandoned"

    release.set()
    assert (project.result(call_id)["error"]["code"], listed(project)) == ("cancelled", [])
    assert (project.folder / ".abandoned").exists()
    assert BRIEF in (project.folder / "prd/product/scope.html").read_text()
    assert project.request("POST", "/requirement", json={"text": "Add a sauna."}).status_code == 409


async def test_an_idle_project_is_archived_until_someone_speaks_even_beside_an_unreadable_one(tmp_path):
    with running(tmp_path, DEVLOOP_IDLE_DAYS="0.00001") as server:
        async with await nats.connect(server.nats_url) as client:
            await client.jetstream().publish("devloop.log.a.broken", b"not JSON")
        project = server.project(BRIEF)
        eventually(lambda: project.get()["status"] == "archived")

    with running(tmp_path) as server:
        project = project.on(server)
        assert project.get()["status"] == "archived"
        project.say("Members can rate a trainer.")
        assert (project.get()["status"], len(project.texts)) == ("active", 2)


def test_a_purge_erases_all_that_only_the_project_stored(tmp_path):
    shared, own = "We always use PostgreSQL.", "We always deploy on Zanzibarcloud."
    with running(tmp_path) as server:
        kept = server.project("Guests can book a room.", shared)
        project = server.project("Members can hire a Zanzibar towel.", shared, own, company=kept.cid)
        project.say("Members can hire a Zanzibar locker.")
        before = kept.request("GET", "/export").content
        assert project.request("DELETE").status_code == 400

        assert project.request("DELETE", params={"confirm": project.pid}).status_code == 204

        assert (project.request("GET").status_code, project.folder.exists(), listed(kept)) == (404, False, [kept.pid])
        assert [one["text"] for one in server.http.get("/memory", headers=kept.headers).json()["items"]] == [shared]
        assert files_holding(b"Zanzibar", tmp_path) == []

    with running(tmp_path) as server:
        assert kept.on(server).request("GET", "/export").content == before
        again = server.project("Members can swim.", company=kept.cid, pid=project.pid)
        assert (again.rev, again.texts) == (1, {"R-001": "Members can swim."})
