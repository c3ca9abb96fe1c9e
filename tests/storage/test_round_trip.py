"""A restore and a rebuild give back, byte for byte, what a used installation had."""

import json
import shutil
from types import SimpleNamespace
from typing import get_args

import pytest

from devloop.tree.export import Format
from devloop.tree.mirror import read_manifest
from tests.inbox.test_webhook import SECRET
from tests.storage import story
from tests.storage.files import events_of, text_of, tree
from tests.storage.meaning import first_events
from tests.support.access import bearer
from tests.support.devloop import command, eventually
from tests.support.front import Front, Reply


def exports(server, projects):
    answers = {
        (project.pid, form): project.on(server).request("GET", "/export", params={"format": form})
        for project in projects
        for form in get_args(Format)
    }
    return {name: answer.content for name, answer in answers.items() if answer.is_success}


def answers(server, projects):
    """Of the projections that are not files, and of the stores beside the log."""
    asked = ("/projects", "/memory", "/tokens", "/projects/shop/search?q=order", "/projects/group-buy/search?q=订单")
    return [server.http.get(path, headers=one.headers).json() for one in projects[:2] for path in asked]


def is_mirrored(project, backup):
    """The manifest is written last."""
    return read_manifest(project.folder).event_count == len(events_of(backup, project.cid, project.pid))


def succeeds(*arguments, **settings):
    done = command(*arguments, "--json", **settings)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """An installation that was backed up while it ran, and has stopped."""
    home = tmp_path_factory.mktemp("first")
    with story.hosted(home) as server:
        projects, tokens = story.by_rules(server)
        saved = succeeds("backup", home / "backup.gz", "--data-dir", server.data)
        eventually(lambda: all(is_mirrored(one, home / "backup.gz") for one in projects))
        seen = {"exports": exports(server, projects), "answers": answers(server, projects), "tree": tree(server.data)}
    held = {"backup": home / "backup.gz", "projects": projects, "tokens": tokens, "forge": server.forge}
    return SimpleNamespace(home=home, saved=saved, **seen, **held)


def test_a_backup_is_private_and_holds_nothing_of_a_purged_project(first):
    assert (first.saved["projects"], first.saved["companies"], first.saved["entries"]["tokens"]) == (3, 2, 5)
    assert (first.backup.stat().st_size, first.backup.stat().st_mode & 0o777) == (first.saved["bytes"], 0o600)
    text = text_of(first.backup)
    assert ("download an invoice" in text, story.PURGED_WORD in text) == (True, False)
    assert first.tokens["owner"]["secret"] not in text


def test_a_restore_gives_the_same_exports_folders_and_ids_and_repeats_nothing(first, tmp_path):
    restored = succeeds("restore", first.backup, "--data-dir", tmp_path / "data")

    assert (restored["entries"], tree(tmp_path / "data")) == (first.saved["entries"], first.tree)
    with Front(lambda _: Reply(204)) as receiver:
        hook = {"DEVLOOP_WEBHOOK_URL": receiver.url, "DEVLOOP_WEBHOOK_SECRET": SECRET}
        with story.hosted(tmp_path, first.forge, DEVLOOP_WEBHOOK_COMPANY="lotus", **hook) as server:
            assert (len(first.exports), exports(server, first.projects)) == (12, first.exports)
            assert answers(server, first.projects) == first.answers
            assert server.http.get("/projects/shop", headers=bearer(first.tokens["viewer"])).is_success
            stored = events_of(first.backup, "acme", "shop")
            assert first_events(first.projects[0].on(server), len(stored)) == stored

            new = server.project("Readers can borrow a book.", company="lotus", pid="library")

            assert first_events(new, 1) == [[first.saved["last_sequence"] + 1, "project.created"]]
            eventually(lambda: receiver.calls)
            assert [json.loads(call.body)["data"]["pid"] for call in receiver.calls] == ["library"]
            assert (server.front.made("^(POST|PUT)"), len(first.forge.requests)) == ([], 1)


def test_a_rebuild_brings_back_every_projection_that_was_deleted_or_edited(first):
    data, cache = first.home / "data", first.home / "cache"
    shutil.rmtree(data / "companies")
    assert tree(cache)

    rebuilt = succeeds(
        "rebuild", "--data-dir", data, XDG_CACHE_HOME=str(cache), DEVLOOP_CODE_DIR=str(first.home / "code")
    )

    assert (rebuilt, tree(data), tree(cache)) == ({"projects": 3, "companies": 2, "faults": []}, first.tree, {})
    with story.hosted(first.home, first.forge) as server:
        assert (exports(server, first.projects), answers(server, first.projects)) == (first.exports, first.answers)
        shop, group_buy, _ = (one.folder for one in first.projects)
        for edited in (shop / "prd/index.html", shop / "units.json", *data.glob("companies/acme/memory/**/*.md")):
            edited.write_text("Edited by hand.")
        (shop / "sdd/index.html").unlink()
        (shop / "notes.txt").write_text("Mine.")
        shutil.rmtree(group_buy / "prd")
        (group_buy / "prd").write_text("In the way.")

        partly = command("rebuild", "--data-dir", data)

        assert (partly.returncode, f"lotus/group-buy was not rebuilt. {group_buy}/prd" in partly.stderr) == (1, True)
        assert (shop / "units.json").read_bytes() == first.tree["companies/acme/projects/shop/units.json"]
        (group_buy / "prd").unlink()
        succeeds("rebuild", "--data-dir", data)
        assert tree(data) == first.tree | {"companies/acme/projects/shop/notes.txt": b"Mine."}
