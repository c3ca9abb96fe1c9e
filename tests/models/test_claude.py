import pytest

from tests.models.notes import NOTE, REQUEST, failure
from tests.support.standin import SPEND_LIMIT, HttpError, count_tokens, in_turn


async def test_thinking_is_paid_for_and_left_out_of_the_reply(connect, model):
    model.thinking_tokens = 500
    reply = await connect("claude").complete(REQUEST)
    assert (reply.text, reply.usage.output_tokens) == (NOTE, 500 + count_tokens(NOTE))


async def test_thinking_can_use_up_the_whole_output_limit(connect, model):
    model.thinking_tokens = 40_000
    error = await failure(connect("claude"))
    assert (error.code, error.usage.output_tokens) == ("max_tokens", 32_000)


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
