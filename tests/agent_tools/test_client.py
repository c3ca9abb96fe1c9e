"""The REST client, when what it reaches is not what it expects."""

import pytest

from devloop.client.api import connect
from devloop.client.settings import ClientSettings
from devloop.project.errors import Invalid, Unavailable
from tests.support.front import Front, Reply


@pytest.mark.parametrize(
    "reply",
    [
        Reply(200, b"<html>Sign in</html>"),
        Reply(502, b"Bad gateway"),
        Reply(404, b'{"title": "Not found"}', {"Content-Type": "application/problem+json"}),
    ],
)
async def test_another_servers_answer_is_told_as_such(reply):
    with Front(lambda _: reply) as other:
        async with connect(ClientSettings(url=other.url)) as api:
            with pytest.raises(Unavailable, match=f"answered {reply.status}, and not as DevLoop does"):
                await api.call("GET", "projects")


@pytest.mark.parametrize("url", ["localhost:3010", "http://", "http://127.0.0.1:port", "http://127.0.0.1:99999"])
async def test_a_broken_address_is_refused(url):
    with pytest.raises(Invalid, match="is not an address"):
        async with connect(ClientSettings(url=url)):
            pass
