from dataclasses import replace

import pytest

from tests.models.notes import NOTE, REQUEST, Page, failure
from tests.support.standin import KEY, HttpError, Stop, StreamError, count_tokens, in_turn


async def test_the_model_is_shown_the_shape_of_its_reply(connect, model):
    await connect("openai").complete(replace(REQUEST, schema=Page))
    assert 'Page = {title, kind: "list"|"form"' in model.calls[0].system


async def test_tokens_are_estimated_when_the_server_reports_none(connect, model):
    model.respond = in_turn(Stop("stop", NOTE, usage=None))
    assert (await connect("openai").complete(REQUEST)).usage.output_tokens == count_tokens(NOTE)


@pytest.mark.parametrize("url", [None, "127.0.0.1/v1", "http://127.0.0.1:port/v1"])
async def test_without_a_usable_address_of_its_own_nothing_is_sent(connect, model, url):
    error = await failure(connect("openai", DEVLOOP_OPENAI_URL=url, OPENAI_BASE_URL=f"{model.url}/v1"))
    assert "Set DEVLOOP_OPENAI_URL" in str(error)
    assert (error.retry_after, model.calls) == (None, [])


@pytest.mark.parametrize("key", [KEY, None])
async def test_credentials_meant_for_openai_never_reach_the_server(connect, model, key):
    ambient = dict.fromkeys(["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"], "ambient")
    headers = "authorization: Bearer ambient\nX-Team-Token: ambient"
    await connect("openai", DEVLOOP_OPENAI_KEY=key, OPENAI_CUSTOM_HEADERS=headers, **ambient).complete(REQUEST)
    assert "ambient" not in str(model.calls[0].headers)
    assert model.calls[0].headers["authorization"] == f"Bearer {key or 'none'}"


async def test_a_wrong_model_is_answered_with_the_ones_that_are_served(connect):
    error = await failure(connect("openai", DEVLOOP_MODEL=None))
    assert str(error) == "The model server has no claude-sonnet-5-6. Set DEVLOOP_MODEL to one of: stand-in."


async def test_an_address_without_v1_is_pointed_out(connect, model):
    assert "DEVLOOP_OPENAI_URL ends as" in str(await failure(connect("openai", DEVLOOP_OPENAI_URL=model.url)))


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (HttpError(400, "exceed_context_size_error", "request is too large"), "model_context_window_exceeded"),
        (HttpError(400, code="context_length_exceeded"), "model_context_window_exceeded"),
        (StreamError("server_error", "Context size has been exceeded."), "model_context_window_exceeded"),
        (Stop("content_filter"), "refusal"),
        (HttpError(429, code="insufficient_quota"), "spend_limit"),
        (HttpError(429, code="credit_balance_exhausted"), "spend_limit"),
        (HttpError(429, code="project_spend_limit_exceeded"), "spend_limit"),
        (HttpError(429, code="organization_usage_limit_exceeded"), "spend_limit"),
        (HttpError(402, message="Insufficient Balance"), "spend_limit"),
    ],
)
async def test_each_servers_word_for_a_lasting_failure_is_understood(connect, model, answer, code):
    model.respond = in_turn(answer)
    error = await failure(connect("openai"))
    assert (error.code, error.retry_after) == (code, None)


async def test_a_prompt_that_overflows_even_without_a_limit_is_not_sent_a_third_time(connect, model):
    model.respond = in_turn(HttpError(400, message="The maximum context length is 8192. Reduce max_tokens."))
    assert (await failure(connect("openai"))).code == "model_context_window_exceeded"
    assert len(model.calls) == 2
