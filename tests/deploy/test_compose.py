import json
import re
from base64 import b64encode

import pytest

from devloop.runtime.settings import Settings
from tests.deploy.compose import SERVICES, Checkout, admin_command
from tests.deploy.host import ROOT, documented, host
from tests.storage.story import by_rules
from tests.support.devloop import PATIENCE, checked, eventually
from tests.support.front import Front, Reply
from tests.support.hosted_forges import GitLabRepository


def test_compose_starts_only_with_every_password(tmp_path):
    checkout = Checkout(tmp_path)
    lines = checkout.dotenv.read_text().splitlines()
    assert (checkout.config("-q").returncode, len(lines), checkout.dotenv.stat().st_mode & 0o777) == (0, 6, 0o600)
    assert documented(r"^(\(umask 077.*)") in (ROOT / ".env.example").read_text()

    for line in lines:
        name = line.partition("=")[0]
        checkout.dotenv.write_text("\n".join([*lines, f"{name}="]))
        refused = checkout.config("-q")
        assert (refused.returncode != 0, name in refused.stderr) == (True, True)


def test_every_container_is_confined_and_published_only_on_loopback(tmp_path):
    services = Checkout(tmp_path, "DEVLOOP_STOP_SECONDS=45").services()

    assert all(one["read_only"] and one["cap_drop"] == ["ALL"] for one in services.values())
    assert [name for name, one in services.items() if one["user"] != "10001:10001"] == ["nats-volume"]
    assert {port["host_ip"] for one in services.values() for port in one.get("ports", ())} == {"127.0.0.1"}
    assert {services[name]["stop_grace_period"] for name in SERVICES} == {"55s"}


def test_each_secret_reaches_only_the_services_that_use_it(tmp_path):
    needs = {
        "ANTHROPIC_API_KEY": {"pm", "architect"},
        "DEVLOOP_OPENAI_KEY": {"pm", "architect"},
        "DEVLOOP_FORGE_TOKEN": {"architect"},
        "DEVLOOP_WEBHOOK_SECRET": {"indexer"},
    } | {f"NATS_{user.upper()}_PASSWORD": {user, "nats"} for user in (*SERVICES, "admin")}
    services = Checkout(tmp_path, *(f"{name}=secret-{name}" for name in needs)).services()

    assert {key: {name for name in services if f"secret-{key}" in str(services[name])} for key in needs} == needs


def test_every_setting_of_a_server_can_be_set_in_the_env_file(tmp_path):
    passed = {key for one in Checkout(tmp_path).services().values() for key in one.get("environment", ())}
    wanted = {f"DEVLOOP_{name.upper()}" for name in Settings.model_fields if not name.startswith("nats_")}

    # Two are only prefixes, and the third is for a repository's own server.
    assert wanted - passed == {"DEVLOOP_FORGE", "DEVLOOP_WEBHOOK", "DEVLOOP_IDLE_SECONDS"}


@pytest.fixture
def surroundings(tmp_path):
    """A checkout whose .env names a forge, a webhook's receiver and a folder of repositories."""
    forge = GitLabRepository()
    (tmp_path / "code").mkdir()
    with Front(forge.answer) as front, Front(lambda _: Reply(204)) as receiver:
        place = {"kind": "gitlab", "url": f"{front.url}/{forge.path}", "token": forge.token, "projects": "acme/*"}
        hook = {"company": "acme", "url": receiver.url, "secret": f"whsec_{b64encode(bytes(32)).decode()}"}
        settings = (f"DEVLOOP_FORGES='{json.dumps([place])}'", f"DEVLOOP_WEBHOOKS='{json.dumps([hook])}'")
        yield Checkout(tmp_path, "CODE_DIR=./code", "DEVLOOP_LOG_LEVEL=INFO", *settings), front, receiver


def by_company(tokens):
    """The story names a company in each request, as a client on loopback does."""

    def sign(request):
        company = request.headers.get("X-Company-Id") or json.loads(request.content or "{}").get("company_id", "acme")
        request.headers["Authorization"] = f"Bearer {tokens[company].decode().strip()}"
        return request

    return sign


def test_an_installation_lives_its_whole_life_under_its_own_users(tmp_path, machine, surroundings):
    checkout, front, receiver = surroundings
    containers, first_token = checkout.containers(), admin_command("token")
    admin = containers["admin"]
    machine.start(containers["nats"])
    machine.start(*(containers[name] for name in SERVICES))
    tokens = {company: machine.output(admin, *first_token[:-1], company) for company in (first_token[-1], "lotus")}
    server = machine.gateway("gateway")
    assert server.http.get("/projects").status_code == 401
    server.http.auth, server.front, server.code = by_company(tokens), front, tmp_path / "code"

    (shop, *_), _ = by_rules(server)

    assert shop.units
    assert shop.get("/search", q="invoice")["items"]
    eventually(lambda: receiver.calls and (shop.folder / "units.json").exists())
    checked(server.http.delete(f"/memory/{server.http.get('/memory').json()['items'][0]['id']}"))
    assert not [one for one in server.http.get("/status").json()["checks"] if one["status"] != "ok"]
    assert b"Rebuilt 3 projects" in machine.output(admin, "devloop", "rebuild")
    backup = machine.output(admin, *admin_command("backup"))

    for name in SERVICES:
        machine.processes[name].terminate()
    assert [machine.processes[name].wait(PATIENCE) for name in SERVICES] == [0] * 5
    assert re.findall(".*Violation.*", machine.log("nats")) == []
    for name in SERVICES:
        assert all(isinstance(json.loads(line), dict) for line in machine.log(name).splitlines())
        assert checkout.password(name) not in machine.log(name)
        assert {f"/{one.name}" for one in (machine.folder / name).iterdir()} == containers[name].folders.keys()

    with host(tmp_path / "another") as another:
        another.start(containers["nats"])
        assert b"3 projects" in another.output(admin, *admin_command("restore"), stdin=backup)
        assert b"YOUR_NAME" in another.output(admin, "devloop", "token", "list")
