"""The example subscriber, and the consumer in the manual."""

import asyncio
import contextlib
import json
import re
import subprocess
import sys
from pathlib import Path

import nats

from tests.support.devloop import PATIENCE, clean_environment, until
from tests.support.nats_server import local_nats_server

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/events.md").read_text()
USERS = """authorization {users: [
  {user: acme, password: secret, permissions: {subscribe: "devloop.events.acme.>", publish: {deny: ">"}}}
  {user: relay, password: x}
]}"""


@contextlib.contextmanager
def subscriber(url, company):
    line = [sys.executable, ROOT / "examples/subscriber.py", company]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(line, env=clean_environment(NATS_URL=url), **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def first_run(project):
    with project.events(after=0) as events:
        return until(events, "agent.done")


def test_the_example_prints_its_companys_events_as_sse_gives_them(server):
    with subscriber(server.nats_url, "followed") as process:
        assert process.stderr.readline() == "Following followed.\n"
        server.project()
        shop = server.project("顾客可以取消订单。", company="followed", pid="shop")
        expected = first_run(shop)

        lines = [process.stdout.readline().split(" ", 3) for _ in expected]

    assert {project for _, project, _, _ in lines} == {"followed/shop"}
    assert [(int(seq), kind, json.loads(event)) for seq, _, kind, event in lines] == expected


async def test_the_example_needs_one_right_drops_repeats_and_says_when_it_is_refused(tmp_path):
    (config := tmp_path / "nats.conf").write_text(USERS)
    body = json.dumps({"subject": "acme/shop", "type": "project.archived", "data": {}}).encode()
    with local_nats_server(tmp_path, "-c", config) as url:
        acme = url.replace("//", "//acme:secret@")
        with subscriber(acme, "acme") as process, subscriber(acme, "other") as refused:
            assert process.stderr.readline() == "Following acme.\n"
            async with await nats.connect(url, user="relay", password="x") as relay:
                for seq in "7", "7", "9", "8", "7", "12":
                    await relay.publish(
                        "devloop.events.acme.shop.project.archived", body, headers={"Devloop-Sequence": seq}
                    )

            assert [process.stdout.readline().split()[0] for _ in range(4)] == ["7", "9", "8", "12"]
            assert refused.wait(PATIENCE) == 1
            assert "may not subscribe to devloop.events.other.>" in refused.stderr.read()


async def test_the_manuals_consumer_hears_what_happened_while_it_was_away(server):
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], scope := {"json": json, "contextlib": contextlib})
    shop, heard = server.project("Customers can cancel an order."), asyncio.Queue()
    expected = first_run(shop)

    async with await nats.connect(server.nats_url) as client, asyncio.timeout(PATIENCE):
        consuming = asyncio.create_task(
            scope["consume"](client, shop.cid, lambda seq, one: heard.put((seq, one["type"], one["data"])))
        )
        found = [await heard.get() for _ in expected]
        consuming.cancel()
        await client.jetstream().delete_consumer("DEVLOOP_LOG", f"audit-{shop.cid}")

    assert found == expected
