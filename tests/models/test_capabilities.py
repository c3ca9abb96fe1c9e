"""Options that a model refuses are changed, once."""

import asyncio
from dataclasses import replace

import pytest

from tests.models.notes import NOTE, REQUEST, Page, failure
from tests.support.standin import HttpError, in_turn
from tests.support.standin.completions import DEEPSEEK, DEPLOYMENT, NO_REASONING, REASONING


def efforts(model):
    return [call.body.get("reasoning_effort", call.body.get("output_config", {}).get("effort")) for call in model.calls]


def limits(model):
    return [call.max_tokens for call in model.calls]


async def twice(client, request=REQUEST):
    assert [(await client.complete(request)).text for _ in range(2)] == [NOTE, NOTE]


@pytest.mark.parametrize(("setting", "sent"), [(None, "low"), ("high", "high"), ("omit", None)])
async def test_the_effort_setting_overrides_the_steps_wish(connect, engine, model, setting, sent):
    await connect(engine, DEVLOOP_EFFORT=setting).complete(REQUEST)
    assert efforts(model) == [sent]


@pytest.mark.parametrize(
    ("engine", "name", "refusals"),
    [("claude", "claude-haiku-4-5", 0), ("openai", NO_REASONING, 0), ("claude", "claude-stand-in", 1)],
)
async def test_effort_is_not_sent_to_a_model_that_refuses_it(connect, model, engine, name, refusals):
    await twice(connect(engine, DEVLOOP_MODEL=name, DEVLOOP_EFFORT="high"), replace(REQUEST, max_tokens=1000))
    assert (efforts(model), len(model.refusals)) == ([None, None], refusals)


@pytest.mark.parametrize(
    "refusal",
    [
        HttpError(400, message="Unrecognized request argument supplied: reasoning_effort"),
        HttpError(400, message='"gemma3" does not support thinking'),
        HttpError(422, message="body.reasoning_effort: Extra inputs are not permitted"),
    ],
)
async def test_each_servers_way_to_refuse_effort_is_understood(connect, model, refusal):
    model.respond = in_turn(refusal, NOTE)
    await twice(connect("openai"))
    assert efforts(model) == ["low", None, None]


async def test_a_refused_top_effort_becomes_high_and_not_none(connect, engine, model):
    model.respond = in_turn(HttpError(400, message="This model does not support effort level 'max'."), NOTE)
    await twice(connect(engine, DEVLOOP_EFFORT="max"))
    assert efforts(model) == ["max", "high", "high"]


async def test_a_server_that_refuses_whatever_is_changed_ends_the_call(connect, engine, model):
    model.respond = in_turn(HttpError(400, message="Bad effort, max_tokens, max_completion_tokens, response_format."))
    error = await failure(connect(engine, DEVLOOP_EFFORT="max"))
    assert (efforts(model), error.retry_after) == (["max", "high", None], None)


async def test_calls_that_are_refused_together_all_go_through(connect, model):
    client = connect("openai", DEVLOOP_MODEL=DEEPSEEK)
    replies = await asyncio.gather(*(client.complete(REQUEST) for _ in range(8)))
    assert ([reply.text for reply in replies], limits(model)) == ([NOTE] * 8, [8192] * 8)


async def test_deepseek_is_asked_for_a_json_object_and_shown_its_shape(connect, model):
    await twice(connect("openai", DEVLOOP_MODEL=DEEPSEEK), replace(REQUEST, schema=Page))
    assert [call.body["response_format"] for call in model.calls] == [{"type": "json_object"}] * 2
    assert "Page = {title, kind?:" in model.calls[1].system
    assert (limits(model), len(model.refusals)) == ([8192, 8192], 2)


async def test_a_faulty_schema_is_reported_and_does_not_switch_schemas_off(connect, model):
    model.respond = in_turn(HttpError(400, message="Invalid schema for response_format 'Note'."))
    assert ("Invalid schema" in str(await failure(connect("openai"))), len(model.calls)) == (True, 1)


@pytest.mark.parametrize(("name", "refusals"), [(REASONING, 0), (DEPLOYMENT, 1)])
async def test_a_reasoning_model_gets_its_effort_and_its_own_kind_of_limit(connect, model, name, refusals):
    await twice(connect("openai", DEVLOOP_MODEL=name))
    assert [call.body["max_completion_tokens"] for call in model.calls] == [32_000, 32_000]
    assert (efforts(model), len(model.refusals)) == (["low", "low"], refusals)


@pytest.mark.parametrize(
    "message",
    [
        "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens",
        "max_tokens is too large: 32000. This model supports at most 8192 completion tokens.",
        "`max_tokens` must be less than or equal to `8192`",
    ],
)
async def test_the_highest_limit_that_a_server_names_is_used(client, model, message):
    model.respond = in_turn(HttpError(400, message=message), NOTE)
    await twice(client)
    assert limits(model) == [32_000, 8192, 8192]


@pytest.mark.parametrize(("context", "limit_of_short_prompt"), [(8192, None), (128_000, 32_000)])
async def test_a_limit_that_does_not_fit_the_context_is_left_out(connect, model, context, limit_of_short_prompt):
    said = f"'max_tokens' or 'max_completion_tokens' is too large: 32000. The maximum context length is {context}."
    model.respond = in_turn(HttpError(400, message=said), NOTE)
    client = connect("openai")
    await twice(client, replace(REQUEST, user="A long brief. " * 100))
    await client.complete(REQUEST)
    assert limits(model) == [32_000, None, None, limit_of_short_prompt]
