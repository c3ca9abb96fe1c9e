"""Gateways that ask for tokens, and the people who hold them."""

import json
from contextlib import contextmanager
from secrets import token_hex

from tests.support.devloop import Process, Project, Server, checked, command


@contextmanager
def replica(server, *options, port=0):
    """Another gateway on the bus of `server`."""
    with Process("serve", "gateway", "--port", port, *options, DEVLOOP_NATS_URL=server.nats_url) as process:
        gateway = Server(process, server.data)
        with gateway.http:
            yield gateway


def token_command(*arguments, **settings):
    done = command("token", *arguments, "--json", **settings)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def issue(server, role, company=None, **fields):
    """A token, from a loopback gateway that asks for none. Its user is named after the role."""
    asked = {"user": f"the {role}", "role": role, "company_id": company or f"c-{token_hex(4)}", **fields}
    return checked(server.http.post("/tokens", json=asked)).json()


def revoke(server, token):
    checked(server.http.delete(f"/tokens/{token['id']}", headers={"X-Company-Id": token["company_id"]}))


def bearer(token):
    return {"Authorization": f"Bearer {token['secret']}"}


def held(project, gateway, token):
    """The project, as the holder of the token reaches it."""
    seen = Project(gateway, project.cid, project.pid)
    seen.headers = bearer(token)
    return seen
