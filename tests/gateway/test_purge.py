"""Erasing a project that is damaged, or that is still being written to."""

import asyncio
import json
from threading import Event

import nats

from devloop.bus import subjects
from devloop.bus.blobs import BlobStore
from devloop.bus.connection import connect
from devloop.contracts.fields import ProjectKey
from tests.gateway.test_closure import files_holding, listed
from tests.support.access import held, issue
from tests.support.author import author
from tests.support.devloop import command, eventually, running
from tests.support.nats_server import nats_server

SECRETS = ("Members can hire a Zanzibar towel.", "We always deploy on Zanzibarcloud.")


async def not_json(stream, project):
    await stream.publish(f"{subjects.LOG}.{project.cid}.{project.pid}", b"\xff Zanzibar")


async def about_no_run(stream, project):
    """It parses, and fails in the fold."""
    subject = f"{subjects.LOG}.{project.cid}.{project.pid}"
    envelope = json.loads((await stream.get_last_msg(subjects.LOG_STREAM, subject)).data)
    envelope["data"]["call_id"] = "never-received"
    await stream.publish(subject, json.dumps(envelope).encode(), headers={subjects.TYPE_HEADER: envelope["type"]})


async def lost_blobs(stream, project):
    """The damage is in the middle of the log, and shows only to a process that has not folded it yet."""
    await stream.purge_stream(subjects.BLOB_STREAM, subject=f"{subjects.BLOBS}.{project.cid}.{project.pid}.>")


def purge(project):
    return project.request("DELETE", params={"confirm": project.pid}).status_code


async def test_a_project_that_cannot_be_read_is_purged_like_any_other(tmp_path):
    data = tmp_path / "data"
    with running(data) as server:
        kept = server.project("Guests can book a room.")
        broken = [server.project(*SECRETS, company=kept.cid) for _ in range(4)]
        assert all(one.items("/search", q="towel") for one in broken)
        async with await nats.connect(server.nats_url) as client:
            for project, damage in zip(broken, (not_json, not_json, about_no_run, lost_blobs), strict=True):
                await damage(client.jetstream(), project)

        first = broken[0]
        assert (first.request("GET").status_code, first.request("DELETE").status_code) == (500, 400)
        assert purge(held(first, server, issue(server, "maintainer", kept.cid))) == 403
        assert purge(held(first, server, issue(server, "owner"))) == 404
        assert (purge(first), first.request("GET", "/search?q=towel").status_code) == (204, 404)

    with running(data) as server:
        for project in (one.on(server) for one in broken[1:]):
            assert "purge" in project.request("GET").json()["remedy"]
            assert (purge(project), project.request("GET").status_code, project.folder.exists()) == (204, 404, False)

        assert listed(kept.on(server)) == [kept.pid]
        assert files_holding(b"Zanzibar", data) == []
        saved = await asyncio.to_thread(command, "backup", tmp_path / "backup", "--data-dir", data, "--json")
        assert json.loads(saved.stdout)["projects"] == 1

        for project in broken:
            again = server.project("Members can swim.", company=kept.cid, pid=project.pid)
            assert (again.texts, again.items("/search", q="towel")) == ({"R-001": "Members can swim."}, [])
            assert again.accept()["ok"]


async def test_a_run_that_the_damage_has_stopped_does_not_outlive_the_purge(claude):
    project, release = claude.project(), Event()
    claude.model.respond = lambda call: release.wait(60) and author(call)
    project.start(SECRETS[0])
    eventually(lambda: any("Zanzibar" in str(call.body) for call in claude.model.calls))
    async with await nats.connect(claude.nats_url) as client:
        await not_json(client.jetstream(), project)

    assert purge(project) == 204
    release.set()
    again = claude.project("Members can swim.", company=project.cid, pid=project.pid)

    assert (list(again.texts.values()), len(again.get("/overview")["runs"])) == (["Members can swim."], 1)
    assert "Zanzibar" not in str(again.items("/timeline"))


async def test_blobs_that_are_stored_during_the_erasing_are_erased_too(tmp_path, monkeypatch):
    doomed, kept = ProjectKey("c", "doomed"), ProjectKey("c", "kept")
    with nats_server(tmp_path) as url:
        async with connect(url) as bus:
            blobs = BlobStore(stream := bus.stream(subjects.BLOB_STREAM))
            unwritten, delete = [b"late %d" % number for number in range(3)], stream.delete

            async def delete_beside_a_writer(seq):
                if unwritten:
                    await bus.blobs.put(doomed, unwritten.pop())
                await delete(seq)

            monkeypatch.setattr(stream, "delete", delete_beside_a_writer)
            name, _ = [await blobs.put(key, b"early") for key in (kept, doomed)]

            await blobs.erase(doomed)

            assert unwritten == []
            assert list(await stream.counts(f"{subjects.BLOBS}.>")) == [f"{subjects.BLOBS}.{kept}.{name}.0"]
