import pytest

from devloop.contracts.runs import Usage
from devloop.models.usage import ASSUMED, KNOWN
from tests.models.notes import NOTE, REQUEST
from tests.support.standin import Stop, in_turn

MILLION_EACH = dict.fromkeys(["input_tokens", "output_tokens", "prompt_tokens", "completion_tokens"], 10**6)
UNKNOWN = {"claude": "claude-stand-in", "openai": "stand-in"}


@pytest.fixture
def price(connect, model, caplog):
    """What a million tokens in and a million out cost, and whether that is said to be assumed."""

    async def price(engine, **variables):
        model.respond = in_turn(Stop("end_turn", NOTE, usage=MILLION_EACH))
        usage = (await connect(engine, **variables).complete(REQUEST)).usage
        assert ("Set DEVLOOP_INPUT_PRICE" in caplog.text) == usage.price_assumed
        return usage.cost_usd, (Usage() + usage + Usage()).price_assumed

    return price


@pytest.mark.parametrize(
    ("name", "dollars"),
    [
        ("claude-sonnet-5-6", 2 + 10),
        ("claude-sonnet-5-5", 2 + 10),
        ("claude-sonnet-4-6", 3 + 15),
        ("claude-opus-5-5", 4 + 20),
        ("claude-fable-5-2", 8 + 40),
        ("claude-haiku-4-5-20251001", 1 + 5),
    ],
)
async def test_a_known_model_has_its_own_price(price, name, dollars):
    assert await price("claude", DEVLOOP_MODEL=name) == (dollars, False)


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        ({}, (15 + 75, True)),
        ({"DEVLOOP_INPUT_PRICE": "1"}, (1 + 75, True)),
        ({"DEVLOOP_INPUT_PRICE": "0", "DEVLOOP_OUTPUT_PRICE": "7"}, (7, False)),
    ],
)
async def test_a_price_that_is_neither_known_nor_set_is_assumed_and_said_to_be(price, engine, prices, expected):
    assert await price(engine, DEVLOOP_MODEL=UNKNOWN[engine], **prices) == expected


def test_the_assumed_price_is_above_every_known_one():
    assert all(known.input < ASSUMED.input and known.output < ASSUMED.output for known in KNOWN.values())


async def test_a_model_on_this_machine_that_needs_no_key_is_free(price):
    assert await price("openai", DEVLOOP_OPENAI_KEY=None) == (0, False)


def test_a_server_elsewhere_is_not_free_for_lack_of_a_key(connect, caplog):
    # Opening a client sends nothing.
    connect("openai", DEVLOOP_OPENAI_KEY=None, DEVLOOP_OPENAI_URL="http://models.invalid/v1")
    assert "The price of stand-in is not known" in caplog.text


async def test_cached_tokens_are_counted_and_priced_at_their_own_rates(connect, model):
    cached = {"cache_creation_input_tokens": 10**6, "cache_read_input_tokens": 2 * 10**6}
    model.respond = in_turn(Stop("end_turn", NOTE, usage={"input_tokens": 0, "output_tokens": 0, **cached}))
    usage = (await connect("claude").complete(REQUEST)).usage
    assert (usage.input_tokens, usage.cost_usd) == (3 * 10**6, pytest.approx(2.5 + 0.4))
