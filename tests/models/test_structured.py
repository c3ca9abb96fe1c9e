from dataclasses import replace
from types import SimpleNamespace

import pytest

from devloop.models import structured
from devloop.models.calls import ModelError
from devloop.models.structured import ATTEMPTS, MOST_OUTPUT_TOKENS, ask
from tests.models.notes import NOTE, REQUEST
from tests.support.standin import (
    OVERLOADED,
    CutShort,
    Dropped,
    HttpError,
    StandIn,
    Stop,
    StreamError,
    count_tokens,
    in_turn,
)


class Wasted(list):
    async def __call__(self, usage):
        self.append(usage)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    seconds = []

    async def sleep(wait):
        seconds.append(wait)

    monkeypatch.setattr(structured, "asyncio", SimpleNamespace(sleep=sleep))
    return seconds


async def test_passing_failures_are_retried_and_what_they_cost_is_reported(client, model):
    model.respond = in_turn(Dropped(""), CutShort(), StreamError(), NOTE)
    wasted = Wasted()
    assert (await ask(client, REQUEST, wasted)).text == NOTE
    assert [one.tokens for one in wasted] == [call.input_tokens + call.output_tokens for call in model.calls[1:3]]


@pytest.mark.parametrize("outage", [OVERLOADED, HttpError(429), HttpError(503), StreamError(), Dropped(""), Dropped()])
async def test_an_outage_is_waited_out_for_about_a_minute(client, model, waits, outage):
    model.respond = in_turn(outage)
    with pytest.raises(ModelError):
        await ask(client, REQUEST, Wasted())
    assert 60 <= sum(waits) < 76
    assert len(model.calls) == len(waits) + 1
    assert waits[:6] == sorted(waits[:6])


async def test_calls_that_fail_together_do_not_come_back_together(client, model, waits):
    for _ in range(3):
        model.respond = in_turn(HttpError(429, retry_after=5), NOTE)
        await ask(client, REQUEST, Wasted())
    assert len(set(waits)) == 3


async def test_an_address_where_nothing_has_ever_answered_is_given_up_soon(connect, engine, waits):
    with StandIn(in_turn(NOTE)) as stopped:
        client = connect(engine, **stopped.env(engine))
    with pytest.raises(ModelError, match="ConnectError"):
        await ask(client, REQUEST, Wasted())
    assert (len(waits), sum(waits) <= 3.5) == (ATTEMPTS - 1, True)


async def test_a_reply_that_always_ends_early_gets_its_few_attempts_even_after_an_outage(client, model):
    model.respond = in_turn(*[OVERLOADED] * 6, CutShort())
    wasted = Wasted()
    with pytest.raises(ModelError, match="ended early"):
        await ask(client, REQUEST, wasted)
    assert len(wasted) == ATTEMPTS


async def test_a_reply_that_does_not_fit_its_schema_is_left_to_the_caller(client, model):
    model.respond = in_turn("{}")
    assert ((await ask(client, REQUEST, Wasted())).text, len(model.calls)) == ("{}", 1)


async def test_a_refusal_is_paid_for_and_not_asked_again(client, model):
    model.respond = in_turn(Stop("refusal"))
    wasted = Wasted()
    with pytest.raises(ModelError, match="declined"):
        await ask(client, REQUEST, wasted)
    assert len(wasted) == len(model.calls) == 1


async def test_a_short_wait_is_honoured_and_a_long_one_ends_the_call(client, model, waits):
    model.respond = in_turn(HttpError(429, retry_after=30), HttpError(429, retry_after=3600), NOTE)
    with pytest.raises(ModelError, match="a wait of 3600 s"):
        await ask(client, REQUEST, Wasted())
    assert [int(wait) for wait in waits] == [30]


async def test_a_truncated_reply_is_asked_for_again_with_twice_the_room(client, model):
    limit = count_tokens(NOTE) - 1
    assert (await ask(client, replace(REQUEST, max_tokens=limit), Wasted())).text == NOTE
    assert [call.max_tokens for call in model.calls] == [limit, 2 * limit]


async def test_the_room_stops_growing_at_the_models_limit(connect, model):
    model.respond = in_turn(Stop("max_tokens"))
    with pytest.raises(ModelError, match="output limit"):
        await ask(connect("claude"), REQUEST, Wasted())
    assert [call.max_tokens for call in model.calls] == [32_000, MOST_OUTPUT_TOKENS]


async def test_a_reply_that_fills_the_servers_highest_limit_is_not_paid_for_again(connect, model):
    model.respond = in_turn("word" * 9000)
    with pytest.raises(ModelError, match="output limit"):
        await ask(connect("openai", DEVLOOP_MODEL="deepseek-chat"), REQUEST, Wasted())
    assert [call.max_tokens for call in model.calls] == [8192]


async def test_a_budget_that_the_waste_exhausts_stops_the_retries(client, model):
    async def over_budget(usage):
        raise ModelError("token_budget", "The budget is spent.")

    model.respond = in_turn(CutShort())
    with pytest.raises(ModelError, match="budget"):
        await ask(client, REQUEST, over_budget)
    assert len(model.calls) == 1
