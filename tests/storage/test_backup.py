"""A backup of an installation that goes on working."""

import asyncio
import subprocess
from itertools import count
from threading import Event, Thread

import pytest

from devloop.contracts.fields import ProjectKey
from devloop.contracts.status import CheckStore
from devloop.project import requests
from devloop.project.errors import Problem
from devloop.runtime.settings import Settings
from devloop_cli.backups import jobs, scanning
from devloop_cli.backups.file import Writer
from devloop_cli.server.installation import Installation
from devloop_indexer.checking import check_store
from tests.storage.files import entries, events_of, text_of, tree
from tests.storage.story import purge
from tests.support.devloop import DEVLOOP, PATIENCE, clean_environment, running


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    with running(tmp_path_factory.mktemp("busy")) as server:
        server.installation = Installation.at(Settings(), server.data)
        server.steady = server.project("Members can book a class.", company="acme", pid="steady")
        yield server


async def check_restores_whole(backup):
    """Every project folds, and has every blob that it names. The log ends where it did, also after a restart."""
    target = Installation.at(Settings(), backup.with_suffix(""))
    restored = await jobs.restore(target, backup, False)
    async with target.reached("") as bus:
        projects = (await check_store(bus, target.folder, CheckStore(cid="acme"))).checks[0]
        log = (await bus.client.jetstream().stream_info("DEVLOOP_LOG")).state
    assert (restored.faults, projects.status, log.last_seq) == ((), "ok", restored.data["last_sequence"])


@pytest.mark.parametrize("part", ["log", "blobs"])
async def test_a_purge_and_new_feedback_in_the_middle_leave_no_trace(busy, tmp_path, monkeypatch, part):
    doomed = busy.project("Members can hire a Zanzibar towel.", "We always host in Zanzibar.", company="acme")
    rev, add, met = busy.steady.rev, Writer.add, []

    def interrupted(writer, entry):
        if entry.part == part and doomed.pid in entry.subject and not met:
            met.append(entry)
            purge(doomed)
            busy.project(company="acme", pid=doomed.pid)
            busy.steady.say(f"Trainers can export the Timbuktu {part} report.")
        add(writer, entry)

    monkeypatch.setattr(Writer, "add", interrupted)
    monkeypatch.setattr(scanning, "BATCH", 3)

    await jobs.backup(busy.installation, backup := tmp_path / "b.gz", False)

    text = text_of(backup)
    assert (len(met), "Zanzibar" in text, f"Timbuktu {part}" in text) == (1, False, False)
    assert [kind for _, kind in events_of(backup, "acme", "steady")].count("prd.updated") == rev
    assert ([one for one in entries(backup) if doomed.pid in one.subject], list(tmp_path.iterdir())) == ([], [backup])
    await check_restores_whole(backup)


async def test_backups_taken_while_projects_come_and_go_are_whole(busy, tmp_path):
    stop, rounds = Event(), []

    def churn():
        while not stop.is_set():
            purge(busy.project("Guests can book a room.", company="acme", pid="churn"))
            rounds.append(True)

    (writer := Thread(target=churn)).start()
    try:
        for number in count():
            await jobs.backup(busy.installation, tmp_path / f"{number}.gz", False)
            if len(rounds) >= 2 or not writer.is_alive():
                break
            await asyncio.sleep(0.05)
    finally:
        stop.set()
        writer.join()

    assert len(rounds) >= 2
    for one in {0, number // 2, number}:
        await check_restores_whole(tmp_path / f"{one}.gz")


async def test_a_purge_that_no_indexer_has_carried_out_is_left_out_all_the_same(busy, tmp_path):
    await jobs.backup(busy.installation, tmp_path / "before.gz", False)
    await jobs.restore(stopped := Installation.at(Settings(), tmp_path / "stopped"), tmp_path / "before.gz", False)
    async with stopped.reached("") as bus:
        await bus.log.execute("gateway", ProjectKey("acme", "steady"), "purge", requests.purge)

    await jobs.backup(stopped, backup := tmp_path / "after.gz", False)

    assert [one.headers for one in entries(backup) if ".steady" in one.subject] == [{"Devloop-Type": "project.purged"}]


async def test_no_file_is_replaced_unless_that_is_asked_for(busy, tmp_path):
    (taken := tmp_path / "b.gz").write_text("Last night's.")
    for path, cause in [(taken, "--force"), (tmp_path, "not a plain file"), (tmp_path / "no/b.gz", "no folder")]:
        with pytest.raises(Problem, match=cause):
            await jobs.backup(busy.installation, path, False)
    with pytest.raises(Problem, match="holds no DevLoop data"):
        await jobs.backup(Installation.at(Settings(), tmp_path / "typo"), taken, True)
    assert (list(tmp_path.iterdir()), taken.read_text()) == ([taken], "Last night's.")

    await jobs.backup(busy.installation, taken, True)

    assert events_of(taken, "acme", "steady")


def test_a_backup_of_a_bus_can_be_piped_into_a_restore(busy, tmp_path):
    def run(*arguments, stdin=b"", **settings):
        options = {"env": clean_environment(**settings), "capture_output": True, "timeout": PATIENCE}
        return subprocess.run([DEVLOOP, *arguments], input=stdin, check=True, **options)

    saved = run("backup", "-", "--json", DEVLOOP_NATS_URL=busy.nats_url)
    run("restore", "-", "--data-dir", tmp_path, stdin=saved.stdout)

    assert b'"bytes": %d' % len(saved.stdout) in saved.stderr
    steady = "companies/acme/projects/steady/prd"
    assert tree(tmp_path / steady) == tree(busy.data / steady) != {}
