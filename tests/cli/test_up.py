import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import nats
import pytest

from devloop.bus import subjects
from tests.support.cluster import nats_pid
from tests.support.devloop import Process, command, eventually, running
from tests.support.nats_server import nats_server


def in_group(leader):
    """The live processes of a group."""
    listed = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True, check=True).stdout
    return [line for line in listed.splitlines() if line.split()[0] == str(leader) and "Z" not in line]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_behind(tmp_path, ending):
    with running(tmp_path) as server:
        leader = nats_pid(tmp_path)
        assert in_group(leader)
        with server.project().events():
            server.process.popen.send_signal(ending)
            status = server.process.popen.wait(60)

        eventually(lambda: not in_group(leader))
        assert (status, server.process.log) == (-ending if ending == signal.SIGKILL else 0, "")


def test_a_nats_server_that_dies_is_started_again(tmp_path):
    with running(tmp_path) as server:
        project = server.project("Members can book a class.")
        dead = nats_pid(tmp_path)

        os.kill(dead, signal.SIGKILL)

        eventually(lambda: "starting it again" in server.process.log)
        eventually(lambda: server.http.get(f"{server.url}/readyz").status_code == 200)
        assert project.say("Members can rate a trainer.")["prd_rev"] == 2


def test_after_a_crash_a_command_waits_for_the_last_nats_server_to_leave(tmp_path):
    with running(tmp_path) as server, ThreadPoolExecutor() as pool:
        os.kill(slow := nats_pid(tmp_path), signal.SIGSTOP)
        try:
            server.process.kill()
            listing = pool.submit(command, "token", "list", "--data-dir", tmp_path)
            eventually(lambda: listing.done() or not (tmp_path / ".devloop/nats.url").exists())
        finally:
            os.kill(slow, signal.SIGCONT)

        assert listing.result().returncode == 0, listing.result().stderr


async def test_the_bus_is_private_and_writes_to_disk(server):
    config = json.loads((server.data / ".devloop/nats.conf").read_text())
    assert (config["host"], config["jetstream"]["sync_interval"]) == ("127.0.0.1", "always")
    assert (server.data / ".devloop").stat().st_mode & 0o077 == 0

    with pytest.raises(nats.errors.Error, match="Authorization"):
        await nats.connect(f"nats://127.0.0.1:{urlsplit(server.nats_url).port}", allow_reconnect=False)


def test_a_folder_serves_one_devloop_at_a_time(server):
    assert "Another DevLoop" in command("up", "--port", 0, "--data-dir", server.data).stderr


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in command("up", "--port", taken.getsockname()[1], "--data-dir", tmp_path).stderr


def test_an_old_nats_server_gets_the_command_that_fixes_it(tmp_path):
    (old := tmp_path / "nats-server").write_text("#!/bin/sh\necho nats-server: v2.9.10\n")
    old.chmod(0o755)

    said = command("up", "--port", 0, "--data-dir", tmp_path / "data", DEVLOOP_NATS_SERVER=str(old)).stderr

    assert ("2.9.10" in said, "devloop setup" in said) == (True, True)


def test_serve_needs_the_address_of_a_bus():
    assert "DEVLOOP_NATS_URL" in command("serve", "pm").stderr


async def test_a_service_that_has_said_that_it_is_ready_is_known_to_the_bus(tmp_path):
    # Python runs this as it starts, so the service gets no further than its greeting.
    (tmp_path / "sitecustomize.py").write_text(
        "import builtins, os, signal\n"
        "say = print\n"
        "builtins.print = lambda *words, **how: (say(*words, **how), os.kill(os.getpid(), signal.SIGSTOP))\n"
    )
    with nats_server(tmp_path) as url, Process("serve", "pm", DEVLOOP_NATS_URL=url, PYTHONPATH=str(tmp_path)) as pm:
        try:
            async with await nats.connect(url) as client:
                # With no subscriber, the server would refuse it.
                with pytest.raises(nats.errors.TimeoutError):
                    await client.request(f"{subjects.PING}.pm", timeout=0.2)
        finally:
            pm.kill()
