"""The AsyncAPI document, against the official parser and against what a server really sends."""

import asyncio
import importlib
import json
import os
import pkgutil
import re
import subprocess
from base64 import b64encode
from collections import namedtuple

import nats
import pytest
from jsonschema import Draft7Validator

from devloop import contracts
from devloop.contracts.events import Envelope
from devloop.contracts.queries import Query
from tests.support.devloop import PATIENCE, checked, eventually, running
from tests.support.front import Front, Reply

Heard = namedtuple("Heard", "channel headers body")

BRIEF = (
    "The back end must use PostgreSQL.",
    "Customers can create an order with a product and a quantity.",
    "An order is kept for 30 days.",
    "We always use Python.",
)
PARSE = """
const {Parser} = require(process.env.ASYNCAPI_PARSER);
new Parser().validate(require("fs").readFileSync(0, "utf8")).then(found => console.log(JSON.stringify(found)));
"""


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    secret = f"whsec_{b64encode(b'a key of more than twenty-four bytes').decode()}"
    with (
        Front(lambda _: Reply(204)) as front,
        running(
            tmp_path_factory.mktemp("data"), DEVLOOP_WEBHOOK_URL=front.url, DEVLOOP_WEBHOOK_SECRET=secret
        ) as started,
    ):
        started.receiver = front
        yield started


@pytest.fixture(scope="module")
def document(installation):
    return checked(installation.http.get("/asyncapi.json")).json()


def channel_of(document, subject):
    def pattern(address):
        return re.sub(r"\\{\w+\\}", "[^.]+", re.escape(address).replace(r"\{type\}", ".+"))

    channels = document["channels"].items()
    found = [name for name, one in channels if one["address"] and re.fullmatch(pattern(one["address"]), subject)]
    assert len(found) == 1, f"{subject} is on the channels {found}."
    return found[0]


def messages_that_fit(document, heard):
    def fits(schema, value):
        return Draft7Validator({"allOf": [schema], "components": document["components"]}).is_valid(value)

    def payload(message):
        return heard.body.decode("latin-1") if "contentType" in message else json.loads(heard.body or "null")

    return [
        name
        for name, one in document["channels"][heard.channel]["messages"].items()
        if fits(one.get("headers", {}), heard.headers) and fits(one["payload"], payload(one))
    ]


@pytest.mark.skipif("ASYNCAPI_PARSER" not in os.environ, reason="ASYNCAPI_PARSER does not name @asyncapi/parser")
def test_the_official_parser_finds_no_error_and_no_warning(document):
    done = subprocess.run(
        ["node", "-e", PARSE], input=json.dumps(document), capture_output=True, text=True, timeout=PATIENCE, check=True
    )

    assert [one["message"] for one in json.loads(done.stdout) if one["severity"] <= 1] == []


def test_every_event_type_and_every_query_is_described(document):
    def subjects(query):
        own = {query.subject} if hasattr(query, "subject") else set()
        return own.union(*map(subjects, query.__subclasses__()))

    for module in pkgutil.iter_modules(contracts.__path__, "devloop.contracts."):
        importlib.import_module(module.name)
    stored = Envelope.model_json_schema()["properties"]["data"]["discriminator"]["mapping"]
    meanings = {name: one["summary"] for name, one in document["channels"]["events"]["messages"].items()}

    assert meanings.keys() == stored.keys()
    assert [name for name, text in meanings.items() if not text or list(meanings.values()).count(text) > 1] == []
    assert subjects(Query) <= {one["address"] for one in document["channels"].values() if one.get("x-internal")}


async def live_through(server, client):
    """A project's whole life."""
    shop = server.project(*BRIEF, company="default")

    async def ask(operation, **body):
        subject = f"devloop.units.{shop.cid}.{shop.pid}.{operation}"
        return json.loads((await client.request(subject, json.dumps(body).encode(), PATIENCE)).data or "null")

    eventually(lambda: server.receiver.calls)
    shop.decide(shop.say("An order is kept for 90 days."), "replace")
    shop.edit(shop.requirement("90 days")["id"], text="An order is kept for 60 days.")
    shop.accept()
    await ask("claim", executor="ada")
    change = shop.approve_change()
    claimed = await ask("claim", executor="ada")
    unit, lease = claimed["unit"], claimed["lease"]
    await ask(f"{unit['id']}.heartbeat", lease=lease)
    await ask(f"{unit['id']}.status", status="blocked", contract_hash=unit["contract_hash"], lease=lease, detail="How?")
    for operation in (f"{unit['id']}.retry", f"{unit['id']}.cancel", f"{unit['id']}.retry", "U-999.cancel"):
        await ask(operation)
    shop.pass_all_units()
    for step in ("verify", "sync", "archive"):
        shop.post(f"/changes/{change['id']}/{step}")
    shop.post(f"/actions/{shop.items('/actions')[0]['id']}/deny")
    shop.get("/search", q="order")
    for path in ("/projects", "/repositories", "/status"):
        checked(server.http.get(path))
    checked(server.http.post("/tokens", json={"user": "ada", "role": "viewer"}))
    shop.post("/sign-off")
    return shop


def frames_of(project):
    with project.server.http.stream("GET", f"/projects/{project.pid}/events?after=0") as response:
        frame = {}
        for line in response.iter_lines():
            name, _, frame[name] = line.partition(": ")
            if name == "data":
                yield Heard("sse", {"id": frame["id"], "event": frame["event"]}, frame["data"].encode())
                if frame["event"] == "project.signed_off":
                    return


def on_channels(document, traffic):
    """Leaves out JetStream's own requests, answers and heartbeats."""
    asked = {}
    for one in traffic:
        if one.subject in asked:
            yield Heard(asked[one.subject], one.headers or {}, one.data)
        elif one.subject.startswith("devloop.") and "Status" not in (one.headers or {}):
            yield Heard(channel := channel_of(document, one.subject), one.headers or {}, one.data)
            if reply := document["operations"][channel].get("reply"):
                asked[one.reply] = reply["channel"]["$ref"].rpartition("/")[2]


async def test_all_that_is_sent_in_a_projects_life_is_as_the_document_says(installation, document):
    async with await nats.connect(installation.nats_url) as client, asyncio.timeout(PATIENCE):
        everything, traffic = await client.subscribe(">"), []
        # Twice, since nats-py can send the first ping ahead of the subscription.
        await client.flush()
        await client.flush()
        shop = await live_through(installation, client)
        async for message in everything.messages:
            traffic.append(message)
            if message.subject.endswith(".project.signed_off"):
                break
        await everything.unsubscribe()
    frames = list(frames_of(shop))
    notices = [Heard("webhook", dict(call.headers), call.body) for call in installation.receiver.calls]

    used = {}
    for heard in (*on_channels(document, traffic), *frames, *notices):
        fitting = messages_that_fit(document, heard)
        assert len(fitting) == 1, heard
        used.setdefault(heard.channel, set()).update(fitting)

    assert used.keys() >= {name for name, one in document["channels"].items() if not one.get("x-internal")}
    assert used.keys() >= {"query.search.reply", "query.check_store.reply", "live", "blobs", "memory", "tokens"}
    assert used["events"] == used["log"] == used["sse"] >= {"prd.updated", "design.updated", "change.archived"}
    wrong = frames[0].body.replace(b'"handoff":', b'"other":')
    assert messages_that_fit(document, frames[0]._replace(body=wrong)) == []
