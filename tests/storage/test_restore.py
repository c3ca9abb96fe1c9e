"""Where a restore goes, where it is refused, and what an interrupted one leaves."""

import shutil

import pytest

from devloop.bus.connection import connect
from devloop.bus.provision import FORMAT, FORMAT_KEY
from devloop.contracts.fields import ProjectKey
from devloop.project import requests
from devloop.project.errors import Invalid, Problem, Refused
from devloop.runtime.settings import Settings
from devloop_cli.backups import jobs
from devloop_cli.server.data_folder import DataFolder
from devloop_cli.server.installation import Installation
from devloop_indexer.linked.allowed import Allowed
from devloop_indexer.rebuilding import answer_rebuilds
from tests.storage.files import FIXTURE, entries, tree
from tests.support.cluster import nats_nodes
from tests.support.devloop import PATIENCE, Process, command
from tests.support.nats_server import nats_server


def folder(path):
    return Installation.at(Settings(), path)


def bus_at(url, **settings):
    return Installation.at(Settings(nats_url=url, **settings), None)


async def check_holds_the_fixture(installation, tmp_path):
    await jobs.backup(installation, tmp_path / "again.gz", True)
    assert entries(tmp_path / "again.gz") == [
        one if one.part == "log" else one._replace(seq=again.seq)
        for one, again in zip(entries(FIXTURE), entries(tmp_path / "again.gz"), strict=True)
    ]


async def test_a_cluster_takes_every_event_at_its_sequence_and_keeps_its_replicas(tmp_path):
    with nats_nodes(tmp_path, 3) as cluster:
        await jobs.restore(installation := bus_at(cluster.url, nats_replicas=3), FIXTURE, False)

        await check_holds_the_fixture(installation, tmp_path)
        assert {len(one["cluster"]["replicas"]) for one in cluster.leader().streams().values()} == {2}


async def test_a_bad_file_is_refused_before_anything_is_written(tmp_path):
    (cut := tmp_path / "cut.gz").write_bytes(FIXTURE.read_bytes()[:-9])

    with pytest.raises(Invalid, match=r"cut\.gz is cut short"):
        await jobs.restore(folder(tmp_path / "data"), cut, False)
    checked = await jobs.restore(folder(tmp_path / "data"), FIXTURE, True)

    assert ("is whole" in checked.text, list(tmp_path.iterdir())) == (True, [cut])


async def test_it_waits_for_services_to_leave_and_never_writes_over_data(tmp_path):
    with nats_server(tmp_path) as url:
        with (
            Process("serve", "gateway", "--port", 0, DEVLOOP_NATS_URL=url),
            Process("serve", "validator", DEVLOOP_NATS_URL=url),
            pytest.raises(Refused, match="connected to the bus: gateway, validator"),
        ):
            await jobs.restore(bus_at(url), FIXTURE, False)

        await jobs.restore(bus_at(url), FIXTURE, False)

        with pytest.raises(Refused, match="is not empty"):
            await jobs.restore(bus_at(url), FIXTURE, False)
        with pytest.raises(Problem, match="No indexer answers"):
            await jobs.rebuild(bus_at(url))
        await check_holds_the_fixture(bus_at(url), tmp_path)


@pytest.fixture
async def half_restored(tmp_path):
    """The bus ran out of room half way, and has been given more."""
    with nats_nodes(tmp_path, 1, max_file_store=200_000) as bus:
        with pytest.raises(Problem, match=r"refused a write.*has room"):
            await jobs.restore(bus_at(bus.url), FIXTURE, False)
        (node,) = bus.nodes
        node.kill()
        node.config["jetstream"]["max_file_store"] *= 100
        node.start()
        bus.wait_until_whole()
        yield bus.url


async def test_no_service_starts_on_an_interrupted_restore(half_restored):
    with pytest.raises(AssertionError, match="has not finished"):
        Process("serve", "validator", DEVLOOP_NATS_URL=half_restored).kill()


async def test_an_interrupted_restore_is_not_backed_up_and_can_be_run_again(half_restored, tmp_path):
    with pytest.raises(Refused, match="has not finished"):
        await jobs.backup(bus_at(half_restored), tmp_path / "half.gz", False)

    await jobs.restore(bus_at(half_restored), FIXTURE, False)

    await check_holds_the_fixture(bus_at(half_restored), tmp_path)


async def test_outside_subscribers_hear_only_what_comes_after_a_restore(tmp_path):
    with nats_server(tmp_path) as url:
        await jobs.restore(bus_at(url), FIXTURE, False)
        async with connect(url) as bus:
            heard = await bus.client.subscribe("devloop.events.>")
            await bus.log.execute("gateway", ProjectKey("acme", "dropped"), "purge", requests.purge)

            with Process("serve", "indexer", "--data-dir", tmp_path, DEVLOOP_NATS_URL=url):
                assert (await heard.next_msg(PATIENCE)).subject == "devloop.events.acme.dropped.project.purged"


async def test_a_store_in_a_newer_format_is_left_alone(tmp_path):
    with nats_server(tmp_path) as url:
        async with connect(url) as bus:
            log = (await bus.client.jetstream().stream_info("DEVLOOP_LOG")).config
            await bus.client.jetstream().update_stream(log.evolve(metadata={FORMAT_KEY: str(FORMAT + 1)}))

        for job, *arguments in [
            (jobs.restore, FIXTURE, False),
            (jobs.backup, tmp_path / "b.gz", False),
            (jobs.rebuild,),
        ]:
            with pytest.raises(Refused, match=f"format {FORMAT + 1}.*Upgrade"):
                await job(bus_at(url), *arguments)


async def test_an_older_store_is_marked_once_it_is_served_and_not_by_a_backup(tmp_path):
    async def mark():
        async with connect(url) as bus:
            return bus.marks[FORMAT_KEY]

    with nats_server(tmp_path) as url:
        async with connect(url) as bus:
            log = (await bus.client.jetstream().stream_info("DEVLOOP_LOG")).config
            await bus.client.jetstream().update_stream(log.evolve(metadata={FORMAT_KEY: "1"}))

        await jobs.backup(bus_at(url), tmp_path / "b.gz", False)
        assert await mark() == "1"
        with Process("serve", "validator", DEVLOOP_NATS_URL=url):
            assert await mark() == str(FORMAT)


async def test_each_indexer_on_a_bus_rebuilds_its_own_folders(tmp_path):
    disks = [DataFolder(tmp_path / name) for name in ("one", "two")]
    with nats_server(tmp_path) as url:
        await jobs.restore(bus_at(url), FIXTURE, False)
        async with connect(url) as bus:
            for disk in disks:
                await answer_rebuilds(bus, disk, Allowed())
            await bus.client.flush()

            rebuilt = await jobs.rebuild(bus_at(url))

    assert (rebuilt.data["projects"], rebuilt.faults) == (5, ())
    assert "companies/lotus/projects/group-buy/sdd/index.html" in tree(disks[0].root)
    assert tree(disks[0].root) == tree(disks[1].root)


async def test_a_draft_comes_back_over_its_own_newer_files_and_takes_feedback(tmp_path):
    out, backup = tmp_path / "out", tmp_path / "b.gz"
    assert command("draft", "Members can book a class.", "--out", out).returncode == 0
    await jobs.backup(folder(out), backup, False)
    before = tree(out)
    assert command("draft", "Trainers can print a roster.", "--out", out).returncode == 0
    shutil.rmtree(out / ".devloop")
    (tmp_path / "theirs/prd").mkdir(parents=True)

    with pytest.raises(Refused, match="is not DevLoop's"):
        await jobs.restore(folder(tmp_path / "theirs"), backup, False)
    await jobs.restore(folder(out), backup, False)

    assert tree(out) == before
    assert command("draft", "Members can rate a trainer.", "--out", out).returncode == 0
    scope = (out / "prd/product/scope.html").read_text()
    assert ["book a class" in scope, "roster" in scope, "rate a trainer" in scope] == [True, False, True]
