"""A repository's server starts when it is needed, and stops when it is not."""

import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client, StdioServerParameters

from devloop.client.local import ADDRESS_FILE
from tests.init.repository import BRIEF
from tests.support.devloop import DEVLOOP, eventually


def has_ended(server):
    try:
        os.kill(server["pid"], 0)
    except ProcessLookupError:
        return True
    return False


def rewrite_address(repository, **changes):
    """In place, so that a running server's lock stays on it."""
    path = repository.local.data_dir / ADDRESS_FILE
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_racing_commands_start_one_server(gym):
    assert gym.json("stop") == {"stopped": True}
    assert gym.json("stop") == {"stopped": False}

    with ThreadPoolExecutor() as pool:
        shown = list(pool.map(lambda _: gym.json("projects", "show"), range(3)))

    assert {view["dashboard"] for view in shown} == {f"{gym.server['url']}/"}


def test_a_crashed_server_is_replaced_and_its_port_is_not_trusted(gym):
    crashed = gym.server
    os.kill(crashed["pid"], signal.SIGKILL)
    eventually(lambda: gym.server is None)

    with socket.create_server(("127.0.0.1", 0)) as stranger:
        rewrite_address(gym, url=f"http://127.0.0.1:{stranger.getsockname()[1]}")
        assert gym.json("projects", "show")["pid"] == "gym"
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()
    assert gym.server["pid"] != crashed["pid"]


@pytest.mark.parametrize("cause", ["installed anew", "an older installation"])
def test_a_server_of_an_older_devloop_is_replaced(gym, cause):
    old = gym.server
    status = os.stat(__file__)  # noqa: PTH116
    elsewhere = {"code": __file__, "installed": [status.st_ino, status.st_mtime_ns], "version": "0.0.9"}
    rewrite_address(gym, **({"installed": [0, 0]} if cause == "installed anew" else elsewhere))

    assert gym.json("projects", "show")["pid"] == "gym"
    assert gym.server["pid"] != old["pid"]


def test_an_open_stream_keeps_it_alive_and_a_waiting_draft_does_not(gym, monkeypatch):
    gym.stop()
    monkeypatch.setenv("DEVLOOP_IDLE_SECONDS", "2")
    with gym.project() as project, project.events():
        server = gym.server
        assert project.say(BRIEF)["outcome"] == "awaiting_draft"
        drafts = project.items("/drafts")
        time.sleep(5)
        assert gym.server == server

    eventually(lambda: has_ended(server))

    with gym.project() as project:
        assert project.items("/drafts") == drafts != []


async def test_mcp_outlives_the_server(gym):
    process = StdioServerParameters(command=DEVLOOP, args=["mcp", "--dir", str(gym.root)])
    async with Client(process) as client:
        before = await client.call_tool("search", {"query": "class"})
        first = gym.server
        gym.stop()
        after = await client.call_tool("search", {"query": "class"})

        assert not after.is_error, after.content
        assert after.content == before.content
        assert gym.server["pid"] != first["pid"]


def test_a_server_that_cannot_start_says_why(gym):
    gym.stop()

    done = gym.run("projects", "show", DEVLOOP_IDLE_SECONDS="soon")

    assert done.returncode == 1
    assert "did not start. DEVLOOP_IDLE_SECONDS:" in done.stderr


def test_the_server_imports_nothing_from_the_repository(gym):
    gym.stop()
    gym.write("devloop_cli/__init__.py", "raise SystemExit('The repository was imported.')\n")

    assert gym.json("projects", "show")["pid"] == "gym"
