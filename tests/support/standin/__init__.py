"""A loopback server that stands in for Claude and for an OpenAI-compatible server, behind the real SDKs.

    with StandIn(lambda call: '{"stories": []}') as model:
        subprocess.run(["devloop", ...], env=os.environ | model.env("claude"))

It knows the APIs from their SDKs' source and their documentation. It has not been compared with the live ones.
"""

from devloop.text.size import estimate_tokens as count_tokens
from tests.support.standin.script import (
    BAD_KEY,
    OVERLOADED,
    SPEND_LIMIT,
    Call,
    CutShort,
    Dropped,
    HttpError,
    Stop,
    StreamError,
    in_turn,
)
from tests.support.standin.server import KEY, StandIn

__all__ = [
    "BAD_KEY",
    "KEY",
    "OVERLOADED",
    "SPEND_LIMIT",
    "Call",
    "CutShort",
    "Dropped",
    "HttpError",
    "StandIn",
    "Stop",
    "StreamError",
    "count_tokens",
    "in_turn",
]
