from dataclasses import replace
from types import SimpleNamespace

import pytest

from devloop.models import structured
from devloop.models.calls import ModelError
from devloop.models.structured import ATTEMPTS, MOST_OUTPUT_TOKENS, ask
from tests.models.notes import NOTE, REQUEST
from tests.support.standin import OVERLOADED, CutShort, Dropped, HttpError, Stop, count_tokens, in_turn


class Wasted(list):
    async def __call__(self, usage):
        self.append(usage)


@pytest.fixture
def waits(monkeypatch):
    seconds = []

    async def sleep(wait):
        seconds.append(wait)

    monkeypatch.setattr(structured, "asyncio", SimpleNamespace(sleep=sleep))
    return seconds


async def test_passing_failures_are_retried_and_what_they_cost_is_reported(client, model):
    model.respond = in_turn(Dropped(""), CutShort(), '{"text": 1}', NOTE)
    wasted = Wasted()
    assert (await ask(client, REQUEST, wasted)).text == NOTE
    assert [one.tokens for one in wasted] == [call.input_tokens + call.output_tokens for call in model.calls[1:3]]


async def test_retries_are_bounded_and_wait_longer_each_time(client, model, waits):
    model.respond = in_turn(OVERLOADED)
    with pytest.raises(ModelError, match="529"):
        await ask(client, REQUEST, Wasted())
    assert (len(model.calls), len(waits)) == (ATTEMPTS, ATTEMPTS - 1)
    assert waits == sorted(set(waits))


async def test_a_reply_that_never_fits_names_its_fault_and_every_attempt_is_counted(client, model):
    model.respond = in_turn("{}")
    wasted = Wasted()
    with pytest.raises(ModelError, match="text: Field required"):
        await ask(client, REQUEST, wasted)
    assert len(wasted) == ATTEMPTS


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
    assert waits == [30]


async def test_a_truncated_reply_is_asked_for_again_with_twice_the_room(client, model):
    limit = count_tokens(NOTE) - 1
    assert (await ask(client, replace(REQUEST, max_tokens=limit), Wasted())).text == NOTE
    assert [call.max_tokens for call in model.calls] == [limit, 2 * limit]


async def test_the_room_stops_growing_at_the_models_limit(connect, model):
    model.respond = in_turn(Stop("max_tokens"))
    with pytest.raises(ModelError, match="output limit"):
        await ask(connect("claude"), REQUEST, Wasted())
    assert [call.max_tokens for call in model.calls] == [16_000, 32_000, MOST_OUTPUT_TOKENS]


async def test_a_budget_that_the_waste_exhausts_stops_the_retries(client, model):
    async def over_budget(usage):
        raise ModelError("token_budget", "The budget is spent.")

    model.respond = in_turn(CutShort())
    with pytest.raises(ModelError, match="budget"):
        await ask(client, REQUEST, over_budget)
    assert len(model.calls) == 1
