"""A connection's credentials file, and its calls when they are cancelled."""

import asyncio
import json
import os
import subprocess
import time
from base64 import urlsafe_b64encode
from itertools import count

import nkeys
import pytest

from devloop.bus.connection import connect
from devloop.runtime.settings import Settings
from tests.support.devloop import DEVLOOP, PATIENCE, clean_environment
from tests.support.nats_server import local_nats_server

UNLIMITED = {"subs": -1, "data": -1, "payload": -1}


def new_key(prefix):
    return nkeys.from_seed(nkeys.encode_seed(os.urandom(32), prefix))


def jwt(issuer, subject, **claims):
    def encoded(content):
        return urlsafe_b64encode(content).rstrip(b"=")

    body = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode(), "nats": claims | {"version": 2}}
    signed = b".".join(encoded(json.dumps(part).encode()) for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, body))
    return (signed + b"." + encoded(issuer.sign(signed))).decode()


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A server that knows its users by their JWTs: its URL, and the text of one user's file."""
    folder = tmp_path_factory.mktemp("guarded")
    operator, user = new_key(nkeys.PREFIX_BYTE_OPERATOR), new_key(nkeys.PREFIX_BYTE_USER)
    system, account = new_key(nkeys.PREFIX_BYTE_ACCOUNT), new_key(nkeys.PREFIX_BYTE_ACCOUNT)
    limits = UNLIMITED | {"conn": -1, "disk_storage": -1, "streams": -1, "consumer": -1}
    config = {
        "operator": jwt(operator, operator, type="operator"),
        "system_account": system.public_key.decode(),
        "resolver": "MEMORY",
        "resolver_preload": {
            system.public_key.decode(): jwt(operator, system, type="account"),
            account.public_key.decode(): jwt(operator, account, type="account", limits=limits),
        },
    }
    (folder / "nats.conf").write_text(json.dumps(config, indent=2))
    parts = {"NATS USER JWT": jwt(account, user, type="user", **UNLIMITED), "USER NKEY SEED": user.seed.decode()}
    creds = "".join(f"-----BEGIN {name}-----\n{part}\n------END {name}------\n\n" for name, part in parts.items())
    with local_nats_server(folder, "-c", folder / "nats.conf") as url:
        yield url, creds


async def test_a_creds_file_opens_the_bus(guarded, tmp_path):
    url, creds = guarded
    (file := tmp_path / "user.creds").write_text(creds)
    async with connect(url, Settings(nats_creds=file)) as bus:
        assert await bus.attempts.append("devloop.attempts.pm.1", b"", None) == 1


def test_a_seed_in_place_of_a_creds_file_is_refused_and_not_shown(guarded, tmp_path):
    url, creds = guarded
    (file := tmp_path / "user.nk").write_text(seed := creds.splitlines()[5])
    settings = clean_environment(DEVLOOP_NATS_URL=url, DEVLOOP_NATS_CREDS=str(file))
    done = subprocess.run(
        [DEVLOOP, "serve", "validator"], env=settings, capture_output=True, text=True, timeout=PATIENCE, check=False
    )
    assert done.returncode
    assert "DEVLOOP_NATS_CREDS" in done.stderr
    assert seed not in done.stderr


@pytest.mark.parametrize(
    "call", [lambda bus: bus.log.last_seq(), lambda bus: bus.consume("pm", "work", ack_wait=1)], ids=["read", "start"]
)
async def test_a_call_is_cancelled_at_whatever_moment_that_is_asked(tmp_path, call):
    with local_nats_server(tmp_path) as url:
        async with connect(url) as bus:
            for steps in count():
                task = asyncio.create_task(call(bus))
                for _ in range(steps):
                    await asyncio.sleep(0)
                    # The answer is then in at the next step, so that each moment is tried.
                    time.sleep(0.003)  # noqa: ASYNC251
                if not task.cancel():
                    break
                await asyncio.wait([task])
                assert task.cancelled()
            await bus.stop()
