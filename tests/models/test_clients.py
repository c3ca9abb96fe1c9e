"""What holds for both engines."""

import subprocess
import sys
import traceback
from dataclasses import replace

import pytest
from pydantic import BaseModel, create_model

from devloop.models.clients import open_client
from devloop.runtime.settings import Settings
from devloop_architect.model import replies as architect_replies
from devloop_pm.model import replies as pm_replies
from tests.models.notes import NOTE, REQUEST, Page, failure
from tests.support.standin import KEY, CutShort, Dropped, HttpError, StandIn, Stop, StreamError, count_tokens, in_turn

DRAFTS = [
    reply
    for module in (pm_replies, architect_replies)
    for reply in vars(module).values()
    if isinstance(reply, type) and issubclass(reply, BaseModel) and reply.__module__ == module.__name__
]
KEY_VARIABLES = {"claude": "ANTHROPIC_API_KEY", "openai": "DEVLOOP_OPENAI_KEY"}


async def test_a_reply_comes_back_whole_with_its_tokens(client, model):
    reply = await client.complete(REQUEST)
    [call] = model.calls
    assert call.system.startswith("You take notes.")
    assert (call.user, call.schema["title"], call.max_tokens) == ("Note this.", "Note", 32_000)
    assert reply.text == NOTE
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (call.input_tokens, count_tokens(NOTE))


async def test_every_draft_is_a_schema_that_the_api_accepts(client, model):
    for draft in DRAFTS:
        await client.complete(replace(REQUEST, schema=draft))
    assert {"Plan", "Patch"} <= {call.schema["title"] for call in model.calls}
    # The anthropic SDK turns a dict field into an object that can only be empty.
    assert not [call.schema["title"] for call in model.calls if "'properties': {}" in str(call.schema)]


async def test_optional_fields_are_sent_as_required_and_without_their_defaults(client, model):
    optional = {f"field{number}": (str, "") for number in range(30)}
    await client.complete(replace(REQUEST, schema=create_model("Book", pages=(list[Page], []), **optional)))
    [call] = model.calls
    page = call.schema["$defs"]["Page"]
    assert call.schema["required"] == ["pages", *optional]
    assert page["required"] == list(page["properties"]) == list(Page.model_fields)
    assert page["properties"]["kind"]["description"] == 'Usually "list".'
    # Claude's SDK would move a default into the description. One of the page's fields has the same name.
    assert "default" not in str([*call.schema["properties"].values(), *page["properties"].values()])


@pytest.mark.parametrize(
    ("answer", "code", "worth_retrying"),
    [
        (Stop("refusal"), "refusal", False),
        (Stop("model_context_window_exceeded"), "model_context_window_exceeded", False),
        (Stop("schema_enforcement_failed"), "schema_enforcement_failed", True),
        (Stop("something_new"), "something_new", False),
        ("word" * 101, "max_tokens", True),
        (CutShort(), "cut_short", True),
        (CutShort(NOTE), "cut_short", True),
        (Dropped(), "connection", True),
        (StreamError(), "overloaded_error", True),
    ],
    ids=lambda value: str(value)[:32],
)
async def test_an_unfinished_reply_is_an_error_that_counts_its_tokens(client, model, answer, code, worth_retrying):
    model.respond = in_turn(answer)
    error = await failure(client, replace(REQUEST, max_tokens=100))
    [call] = model.calls
    assert (error.code, error.retry_after is not None) == (code, worth_retrying)
    assert (error.usage.input_tokens, error.usage.output_tokens) == (call.input_tokens, call.output_tokens)


@pytest.mark.parametrize(
    ("status", "retry_after"),
    [*((one, None) for one in (400, 401, 402, 403, 404, 413)), *((one, 0) for one in (408, 409, 429, 500, 503, 529))],
)
async def test_only_a_passing_failure_is_worth_retrying_and_the_sdk_leaves_that_to_us(
    client, model, status, retry_after
):
    model.respond = in_turn(HttpError(status))
    error = await failure(client)
    assert ("billing" if status == 402 else f"answered {status}") in str(error)
    assert (error.retry_after, error.usage.tokens, len(model.calls)) == (retry_after, 0, 1)


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("-1", 0), ("soon", 0), ("inf", 0)])
async def test_the_wait_that_the_server_asks_for_is_passed_on(client, model, header, seconds):
    model.respond = in_turn(HttpError(429, "rate_limit_error", retry_after=header))
    assert (await failure(client)).retry_after == seconds


async def test_a_server_that_has_stopped_is_a_connection_error_that_cost_nothing(connect, engine):
    with StandIn(in_turn(NOTE)) as stopped:
        client = connect(engine, **stopped.env(engine))
        await client.complete(REQUEST)
    error = await failure(client)
    assert (error.code, error.retry_after, error.usage.tokens) == ("connection", 0, 0)
    assert error.outage, "It answered before, so it may be restarting."


@pytest.mark.parametrize(
    "answer",
    [
        HttpError(401, message=f"Bad key {KEY[:12]}…"),
        HttpError(403, message=f"{KEY} may not"),
        StreamError(message=KEY),
    ],
)
async def test_no_error_quotes_the_key(client, model, answer):
    model.respond = in_turn(answer)
    assert KEY[:12] not in "".join(traceback.format_exception(await failure(client)))


async def test_a_rejected_key_names_its_variable(client, engine, model):
    model.respond = in_turn(HttpError(401))
    assert KEY_VARIABLES[engine] in str(await failure(client))


@pytest.mark.parametrize("key", [f"{KEY}\n", f"“{KEY}”"])
async def test_a_badly_pasted_key_is_named_and_not_quoted(connect, engine, key):
    error = await failure(connect(engine, **{KEY_VARIABLES[engine]: key}))
    assert KEY_VARIABLES[engine] in str(error)
    assert KEY not in str(error)
    assert error.retry_after is None


async def test_an_unknown_model_names_its_variable(connect, engine):
    error = await failure(connect(engine, DEVLOOP_MODEL="no-such-model"))
    assert "DEVLOOP_MODEL" in str(error)
    assert error.retry_after is None


def test_the_rules_engine_has_no_client():
    assert open_client(Settings(engine="rules")) is None


def test_no_sdk_is_imported_until_its_engine_is_chosen():
    code = (
        "import sys, devloop.models.clients, devloop.models.structured; print({'anthropic', 'openai'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
