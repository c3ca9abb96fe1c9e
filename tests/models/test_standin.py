"""The stand-in is only worth trusting if it refuses what the real APIs refuse."""

import asyncio
from threading import Barrier, Event
from time import monotonic

import anthropic
import openai
import pytest

from tests.models.notes import NOTE, REQUEST, failure
from tests.support.standin import KEY, StandIn, count_tokens, in_turn

USER = {"role": "user", "content": "Hello"}
TEXT = {"type": "string"}


def record(properties, **changes):
    closed = {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}
    return closed | changes


def fields(count, schema):
    return {f"field{number}": schema for number in range(count)}


def shaped(schema):
    return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}


@pytest.fixture
def send(model):
    with anthropic.Anthropic(base_url=model.url, api_key=KEY, max_retries=0) as sdk:

        def send(headers=None, **body):
            asked = {"model": "claude-sonnet-5-6", "max_tokens": 1000, "messages": [USER]}
            with sdk.messages.stream(**asked, extra_body=body, extra_headers=headers) as stream:
                return stream.get_final_message()

        yield send


@pytest.mark.parametrize(
    ("change", "status", "says"),
    [
        ({"headers": {"X-Api-Key": anthropic.omit, "Authorization": anthropic.omit}}, 401, "x-api-key"),
        ({"headers": {"anthropic-version": anthropic.omit}}, 400, "anthropic-version"),
        ({"model": "claude-nothing"}, 404, "claude-nothing"),
        ({"tool_choice": {"type": "any"}}, 400, "tool_choice"),
        ({"messages": [USER, {"role": "assistant", "content": "{"}]}, 400, "prefill"),
        ({"temperature": 0}, 400, "temperature"),
        ({"thinking": {"type": "enabled", "budget_tokens": 1024}}, 400, "thinking"),
        ({"thinking": {"type": "disabled"}}, 400, "thinking"),
        (shaped(record({"a": {"$ref": "#"}})), 400, "recursive"),
        (shaped(record({"a": {"$ref": "#/$defs/A"}})), 400, "not defined"),
        (shaped({"$ref": "#/$defs/A", "$defs": {"A": record({"a": {"$ref": "#/$defs/A"}})}}), 400, "recursive"),
        (shaped(record({"a": {"oneOf": [TEXT]}})), 400, "oneOf"),
        (shaped(record({"a": {"not": TEXT}})), 400, "'not'"),
        (shaped(record({"a": {"type": "integer", "minimum": 1}})), 400, "minimum"),
        (shaped(record({"a": {"type": "array", "items": TEXT | {"maxLength": 9}}})), 400, "maxLength"),
        (shaped(record({"a": {"type": "array", "items": TEXT, "maxItems": 9}})), 400, "maxItems"),
        (shaped(record({"a": {"type": "object"}})), 400, "additionalProperties"),
        (shaped(record(fields(25, TEXT), required=[])), 400, "optional"),
        (shaped(record(fields(17, {"anyOf": [TEXT, {"type": "null"}]}))), 400, "union"),
    ],
)
def test_it_refuses_what_claude_refuses(send, model, change, status, says):
    with pytest.raises(anthropic.APIStatusError) as raised:
        send(**change)
    assert (raised.value.status_code, raised.value.body["type"], model.calls) == (status, "error", [])
    assert says in raised.value.body["error"]["message"]


@pytest.mark.parametrize(
    "change",
    [
        {"model": "claude-sonnet-4-6", "temperature": 0, "thinking": {"type": "disabled"}},
        shaped(record(fields(24, TEXT), required=[])),
        shaped(record(fields(16, {"type": ["string", "null"]}))),
        shaped(record({"minimum": TEXT, "not": TEXT})),
    ],
)
def test_it_accepts_what_is_just_within_the_rules(send, change):
    assert send(**change).stop_reason == "end_turn"


def test_strict_mode_refuses_a_property_that_is_not_required(model):
    wanted = {"name": "A", "strict": True, "schema": record({"a": TEXT}, required=[])}
    with (
        openai.OpenAI(base_url=f"{model.url}/v1", api_key=KEY) as sdk,
        pytest.raises(openai.BadRequestError, match="Missing 'a'"),
    ):
        sdk.chat.completions.create(
            model="stand-in", messages=[USER], response_format={"type": "json_schema", "json_schema": wanted}
        )


def test_only_the_newer_sonnet_thinks_first(send):
    assert [block.type for block in send().content] == ["thinking", "text"]
    assert [block.type for block in send(model="claude-sonnet-4-6").content] == ["text"]


def test_a_long_reply_is_cut_at_the_limit(send, model):
    model.respond = in_turn("abcd待办事项")
    message = send(max_tokens=3)
    assert (message.content[-1].text, message.stop_reason, message.usage.output_tokens) == ("abcd待办", "max_tokens", 3)


async def test_many_calls_can_be_held_at_once(client, model):
    together = Barrier(48, timeout=60)
    model.respond = lambda call: (together.wait(), NOTE)[1]
    await asyncio.gather(*(client.complete(REQUEST) for _ in range(48)))
    assert [call.finished for call in model.calls] == [True] * 48


async def test_a_call_whose_caller_left_is_not_finished(client, model):
    arrived, release = Event(), Event()
    model.respond = lambda call: (arrived.set(), release.wait(60), NOTE)[2]
    abandoned = asyncio.create_task(client.complete(REQUEST))
    await asyncio.to_thread(arrived.wait, 60)
    abandoned.cancel()
    await asyncio.wait([abandoned])
    model.respond = in_turn(NOTE)
    await client.complete(REQUEST)
    release.set()
    await client.complete(REQUEST)
    assert [call.finished for call in model.calls] == [False, True, True]


def test_a_timed_reply_never_comes_early(send, model):
    model.first_token_seconds, model.tokens_per_second = 0.1, count_tokens(NOTE) / 0.1
    started = monotonic()
    send()
    assert monotonic() - started >= 0.199


async def test_a_mistake_in_respond_fails_the_test(connect):
    with pytest.raises(KeyError), StandIn(lambda call: {}[call.user]) as broken:
        await failure(connect("claude", **broken.env("claude")))
