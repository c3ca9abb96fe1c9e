"""A process that goes by the live feed reads all that was acknowledged, whatever the feed does."""

import asyncio
import random
from secrets import token_hex

import pytest

from devloop.bus import subjects
from devloop.bus.connection import connect
from devloop.bus.tokens import TokenStore
from devloop.contracts.access import NewToken
from devloop.contracts.fields import ProjectKey
from devloop.project.errors import Unauthenticated
from tests.bus.test_log import CREATE, feedback
from tests.support.nats_server import nats_server

KEYS = [ProjectKey("c", f"p-{number}") for number in range(5)]


@pytest.fixture
async def buses(tmp_path):
    with nats_server(tmp_path) as url:
        async with connect(url) as writer, connect(url) as reader:
            for key in KEYS:
                await writer.log.execute("gateway", key, "create", CREATE)
            yield writer, reader


async def follow(bus, deliver=lambda hear, message: hear(message)):
    tail = bus.log.tail()

    async def receive(message):
        deliver(tail.hear, message)

    await bus.client.subscribe(f"{subjects.LIVE}.>", cb=receive)


async def write(bus, key):
    call_id = token_hex(4)
    return (await bus.log.execute("gateway", key, call_id, feedback(call_id), [call_id.encode()])).seq


@pytest.mark.parametrize(("lost", "late"), [(0, 0), (0.3, 0), (0, 0.3), (0.2, 0.2), (1, 0)])
async def test_no_read_lacks_an_acknowledged_write(buses, lost, late):
    (writer, reader), dice = buses, random.Random(1)

    def deliver(hear, message):
        if (roll := dice.random()) >= lost:
            asyncio.get_running_loop().call_later(dice.uniform(0, 0.1) if roll < lost + late else 0, hear, message)

    async def write_and_read(key):
        for _ in range(15):
            seq = await write(dice.choice((writer, writer, reader)), key)
            assert (await reader.log.load(key)).seq == seq
            await reader.log.load(dice.choice(KEYS))

    await follow(reader, deliver)
    await asyncio.gather(*map(write_and_read, KEYS))


async def test_readers_of_many_projects_share_one_question_while_another_is_written(buses):
    writer, reader = buses
    await follow(reader)
    for key in KEYS * 3:
        await reader.log.load(key)
    await write(writer, KEYS[0])

    before = reader.client.stats["out_msgs"]
    await asyncio.gather(*map(reader.log.load, KEYS[1:] * 10))

    assert reader.client.stats["out_msgs"] - before == 1


async def test_a_question_that_was_asked_ahead_is_not_asked_again_and_hides_no_earlier_write(buses):
    writer, reader = buses
    await follow(reader, deliver=lambda *_: None)
    for key in KEYS * 3:
        await reader.log.load(key)
    before = reader.client.stats["out_msgs"]

    await (asked := reader.log.tail().ask())
    await reader.log.load(KEYS[0], asked=asked)
    assert reader.client.stats["out_msgs"] - before == 1

    seq = await write(writer, KEYS[0])
    assert (await reader.log.load(KEYS[0], asked=reader.log.tail().ask())).seq == seq


async def test_a_reader_that_gives_up_takes_no_other_with_it(buses):
    _, reader = buses
    await follow(reader)
    for key in KEYS * 3:
        await reader.log.load(key)

    first, second = (asyncio.create_task(reader.log.load(key)) for key in KEYS[:2])
    await asyncio.sleep(0)
    first.cancel()

    assert (await second).key == KEYS[1]


@pytest.mark.parametrize("notified", [True, False])
async def test_a_token_that_was_accepted_is_refused_once_its_revocation_is_answered(buses, notified):
    owner, gateway = map(TokenStore, buses)
    if notified:
        await gateway.on_change(lambda _: asyncio.sleep(0))
    tokens = [await owner.create("c", NewToken(user="Ann", role="viewer")) for _ in range(5)]

    for token in tokens:
        for _ in range(3):
            assert (await gateway.check(token.secret)).id == token.id
        await owner.revoke(token.id)
        with pytest.raises(Unauthenticated, match="revoked"):
            await gateway.check(token.secret)
