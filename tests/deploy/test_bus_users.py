"""Compose's bus, with TLS and the subscriber of the manual."""

import json
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import nats
import nats.errors
import nats.js.errors
import pytest

from devloop.bus import subjects
from devloop.bus.provision import FORMAT, FORMAT_KEY, raise_format
from devloop_cli.backups.mark import mark_format
from tests.deploy.certificates import make_certificates, trusting
from tests.deploy.compose import SERVICES, Checkout, admin_command
from tests.deploy.host import documented, host
from tests.support.devloop import PATIENCE, eventually

WORKERS = [name for name in SERVICES if name != "gateway"]


@pytest.fixture(scope="module")
def bus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    # Unquoted, NATS would take this password for a number.
    checkout = Checkout(folder, documented(r"^(COMPOSE_FILE=[^`]*)"), "NATS_PM_PASSWORD=1234kb")
    private = make_certificates(folder / "private")
    (private / "subscribers.conf").write_text(documented(r"^(ACME_CI \{[^`]*)"))
    containers = checkout.containers()
    passwords = {user: checkout.password(user) for user in (*SERVICES, "admin")} | {"acme-ci": "A_LONG_RANDOM_PASSWORD"}
    with host(folder / "host") as machine:
        machine.start(containers["nats"])
        machine.output(containers["admin"], *admin_command("token"))
        yield SimpleNamespace(machine=machine, pm=containers["pm"], private=private, passwords=passwords)


@asynccontextmanager
async def connected(bus, user, password=None):
    """`client.refusals` is what the server has complained of."""
    refusals = []

    async def note(error):
        refusals.append(str(error))

    client = await nats.connect(
        f"nats://{bus.machine.address('nats', 4222)}",
        user=user,
        password=password or bus.passwords[user],
        tls=trusting(bus.private),
        inbox_prefix=f"_INBOX.{user}",
        error_cb=note,
        allow_reconnect=False,
    )
    client.refusals = refusals
    async with client:
        yield client


async def settled(client):
    # nats-py sends its ping ahead of what it has buffered, so only the second comes back after that.
    await client.flush()
    await client.flush()


async def allowed(client, publish=(), subscribe=()):
    """Those of the subjects that the server did not refuse."""
    for subject in publish:
        await client.publish(subject, b"{}")
    for subject in subscribe:
        await client.subscribe(subject)
    await settled(client)
    return [one for one in (*publish, *subscribe) if not any(f'"{one.lower()}"' in no for no in client.refusals)]


async def stored(admin):
    return {one.config.name: one.state.messages for one in await admin.jetstream().streams_info()}


async def test_a_wrong_password_is_refused(bus):
    with pytest.raises(nats.errors.Error, match="Authorization Violation"):
        async with connected(bus, "admin", bus.passwords["pm"]):
            pass


def test_a_service_refuses_a_server_that_its_authority_did_not_sign(bus, tmp_path):
    other = (make_certificates(tmp_path) / "ca.crt").read_text()
    talkative = bus.pm.environment | {"DEVLOOP_LOG_LEVEL": "INFO"}

    bus.machine.start(replace(bus.pm, files={"/etc/tls/ca.crt": other}, environment=talkative, checks=[]))

    assert (
        "certificate verify failed" in json.loads(eventually(lambda: bus.machine.log("pm")).splitlines()[0])["message"]
    )


@pytest.mark.parametrize("user", WORKERS)
async def test_a_worker_can_neither_read_nor_write_tokens(bus, user):
    calls = ("STREAM.MSG.GET.{}", "STREAM.MSG.DELETE.{}", "DIRECT.GET.{}", "CONSUMER.CREATE.{}.x", "STREAM.SNAPSHOT.{}")
    publish = [f"$JS.API.{call.format(subjects.TOKEN_STREAM)}" for call in calls]
    publish += [f"{subjects.TOKENS}.t-0.acme", "$JS.API.STREAM.CREATE.COPY"]
    own = f"_INBOX.{user}.x"

    async with connected(bus, user) as client:
        assert await allowed(client, publish, [f"{subjects.TOKENS}.>", "_INBOX.gateway.>", ">", own]) == [own]


@pytest.mark.parametrize("user", SERVICES)
async def test_no_service_can_delete_or_change_a_stream(bus, user):
    async with connected(bus, "admin") as admin, connected(bus, user) as client:
        before = await stored(admin)
        calls = [f"$JS.API.STREAM.{verb}.{name}" for verb in ("DELETE", "PURGE", "UPDATE") for name in before]
        if user != "indexer":
            calls.append(f"$JS.API.STREAM.MSG.DELETE.{subjects.LOG_STREAM}")

        assert await allowed(client, calls) == []
        assert (await stored(admin), before[subjects.TOKEN_STREAM]) == (before, 1)


async def test_a_service_goes_on_with_an_older_mark_which_only_the_admin_can_raise(bus, caplog):
    async with connected(bus, "admin") as admin, connected(bus, "pm") as pm:
        js = admin.jetstream()
        log = (await js.stream_info(subjects.LOG_STREAM)).config
        await js.update_stream(log.evolve(metadata={FORMAT_KEY: "1"}))

        await mark_format(SimpleNamespace(client=pm, marks={FORMAT_KEY: "1"}))
        assert "devloop rebuild" in caplog.text
        await raise_format(js)

        assert (await js.stream_info(subjects.LOG_STREAM)).config.metadata[FORMAT_KEY] == str(FORMAT)


async def test_a_subscriber_hears_only_its_own_companys_events(bus):
    async with connected(bus, "acme-ci") as outsider, connected(bus, "admin") as inside:
        everything = await outsider.subscribe(">")
        await settled(outsider)
        own = f"{subjects.EVENTS}.acme.shop.prd.updated"

        for subject in (own.replace("acme", "lotus"), own.replace("acme", "acme2"), f"{subjects.LIVE}.acme.shop", own):
            await inside.publish(subject, b"{}")

        assert (await everything.next_msg(PATIENCE)).subject == own


async def test_a_subscriber_reaches_no_stream_and_only_its_own_companys_queue(bus):
    async with (
        connected(bus, "acme-ci") as outsider,
        connected(bus, "gateway") as gateway,
        connected(bus, "admin") as admin,
    ):
        before, log = await stored(admin), f"{subjects.LOG}.lotus.shop"
        requests = await gateway.subscribe(f"{subjects.UNITS}.>")
        await settled(gateway)
        for subject in (log, f"{subjects.UNITS}.lotus.shop.claim"):
            with pytest.raises(nats.errors.NoRespondersError):
                await outsider.request(subject, b"{}", timeout=PATIENCE)
        with pytest.raises(nats.js.errors.ServiceUnavailableError):
            await outsider.jetstream().get_last_msg(subjects.TOKEN_STREAM, ">")

        # The gateway may write the log, but this answer must stay in the subscriber's account.
        answers = await outsider.subscribe(log)
        await outsider.publish(f"{subjects.UNITS}.acme.shop.claim", b"{}", reply=log)
        await (await requests.next_msg(PATIENCE)).respond(b"a unit")

        assert (await answers.next_msg(PATIENCE)).data == b"a unit"
        await settled(gateway)
        assert (await stored(admin), gateway.refusals) == (before, [])
