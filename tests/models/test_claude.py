import pytest

from tests.models.notes import NOTE, REQUEST, failure
from tests.support.standin import SPEND_LIMIT, HttpError, Stop, count_tokens, in_turn


@pytest.mark.parametrize(("name", "dollars"), [("claude-sonnet-5-6", 2 + 10), ("claude-sonnet-4-6", 3 + 15)])
async def test_each_sonnet_answers_at_its_own_price(connect, model, name, dollars):
    model.respond = in_turn(Stop("end_turn", NOTE, usage={"input_tokens": 10**6, "output_tokens": 10**6}))
    reply = await connect("claude", DEVLOOP_MODEL=name).complete(REQUEST)
    assert (reply.text, reply.usage.cost_usd) == (NOTE, dollars)
    assert model.calls[0].body["output_config"]["effort"] == "low"


async def test_cached_tokens_are_counted_and_priced_at_their_own_rates(connect, model):
    cached = {"cache_creation_input_tokens": 10**6, "cache_read_input_tokens": 2 * 10**6}
    model.respond = in_turn(Stop("end_turn", NOTE, usage={"input_tokens": 0, "output_tokens": 0, **cached}))
    usage = (await connect("claude").complete(REQUEST)).usage
    assert (usage.input_tokens, usage.cost_usd) == (3 * 10**6, pytest.approx(2.5 + 0.4))


async def test_thinking_is_paid_for_and_left_out_of_the_reply(connect, model):
    model.thinking_tokens = 500
    reply = await connect("claude").complete(REQUEST)
    assert (reply.text, reply.usage.output_tokens) == (NOTE, 500 + count_tokens(NOTE))


async def test_thinking_can_use_up_the_whole_output_limit(connect, model):
    model.thinking_tokens = 20_000
    error = await failure(connect("claude"))
    assert (error.code, error.usage.output_tokens) == ("max_tokens", 16_000)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (SPEND_LIMIT, "spend_limit"),
        (HttpError(400, message="prompt is too long: 1200000 tokens > 1000000"), "model_context_window_exceeded"),
    ],
)
async def test_a_limit_that_waiting_will_not_lift_is_not_retried(connect, model, answer, code):
    model.respond = in_turn(answer)
    error = await failure(connect("claude"))
    assert (error.code, error.retry_after) == (code, None)


async def test_without_a_key_nothing_is_sent(connect, model):
    assert "Set ANTHROPIC_API_KEY" in str(await failure(connect("claude", ANTHROPIC_API_KEY=None)))
    assert not model.calls


async def test_a_missing_profile_fails_the_call_and_not_the_service(connect):
    error = await failure(connect("claude", ANTHROPIC_API_KEY=None, ANTHROPIC_PROFILE="absent"))
    assert "ANTHROPIC_" in str(error)
    assert error.retry_after is None
