import json
import subprocess
import sys
from pathlib import Path
from secrets import token_hex

import nats
import nats.errors
import pytest
import yaml

from tests.deploy.certificates import make_certificates, trusting
from tests.deploy.chart import REQUIRED, container, helm, pod, render
from tests.deploy.compose import SERVICES
from tests.deploy.host import documented
from tests.support.cluster import let_all_join
from tests.support.devloop import PATIENCE

SUBSCRIBER = {"name": "1-ci", "company": "acme", "units": True, "passwordKey": "CI"}
BUS = {"tls": {"secret": "server", "clientSecret": "client"}, "subscribers": [SUBSCRIBER]}
GROUPS = ("common", "model", "forge", "webhook")
EVERYTHING = {
    "image": {"repository": "devloop", "pullSecrets": ["registry"]},
    "stopSeconds": 45,
    "settings": {group: {"secret": group, "env": {f"{group}_plain": 2_000_000}} for group in GROUPS},
    "claims": {"projects": "projects", "code": "code"},
    "ingress": {"host": "devloop.example", "className": "any", "tlsSecret": "web", "annotations": {"a": "b"}},
    "nats": BUS | {"antiAffinity": "preferred", "storageClass": "ssd", "clientsFrom": [{"namespaceSelector": {}}]},
}


def secrets(folder):
    users = documented(r"^for u in ([A-Z ]+);").split()
    # Unquoted, NATS would take a password that starts like this for a number.
    passwords = {f"NATS_{user}_PASSWORD": f"12e{token_hex(8)}" for user in users} | {"CI": token_hex(8)}
    files = {path.name: path.read_text() for path in make_certificates(folder).iterdir()}
    return {
        "bus": passwords,
        "server": {name: files[name] for name in ("ca.crt", "tls.crt", "tls.key")},
        "client": {"tls.crt": files["client.crt"], "tls.key": files["client.key"]},
    } | {group: {f"{group}_secret": "x"} for group in GROUPS}


def test_the_chart_is_valid_with_nothing_and_with_everything_turned_on(tmp_path):
    resources = []
    for values in ({}, EVERYTHING):
        linted = helm("lint", REQUIRED | values, "--strict")
        assert linted.returncode == 0, linted.stdout
        resources += [one for one in render(values).values() if one not in resources]
    (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(resources))

    line = [Path(sys.executable).with_name("kubernetes-validate"), "--strict", tmp_path / "all.yaml"]
    done = subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE)

    assert (done.returncode, done.stdout.count(" passed ")) == (0, len(resources)), done.stdout


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"existingSecret": ""}, "existingSecret"),
        ({"image": {"repository": ""}}, "repository"),
        ({"services": {"pm": {"replica": 3}}}, "replica"),
        ({"nats": {"tls": {"clientSecret": "client"}}}, "tls/secret"),
        ({"nats": {"subscribers": [SUBSCRIBER | {"company": "*"}]}}, "company"),
        ({"nats": {"subscribers": [SUBSCRIBER | {"name": "admin"}]}}, "name"),
    ],
)
def test_a_missing_or_unsafe_value_is_refused_by_name(values, named):
    refused = helm("template", REQUIRED | values)

    assert (refused.returncode, named in refused.stderr) == (1, True)


def test_each_group_of_settings_reaches_only_the_services_that_use_it(tmp_path):
    resources, held = render(EVERYTHING), secrets(tmp_path / "tls")
    given = {name: container(resources, held, name).environment for name in SERVICES}
    needs = {"common": set(SERVICES), "model": {"pm", "architect"}, "forge": {"architect"}, "webhook": {"indexer"}}

    for kind in ("plain", "secret"):
        assert {group: {name for name in given if f"{group}_{kind}" in given[name]} for group in GROUPS} == needs
    assert (given["pm"]["model_plain"], given["pm"]["DEVLOOP_STOP_SECONDS"]) == ("2000000", "45")
    assert pod(resources, "pm")["terminationGracePeriodSeconds"] == 55


@pytest.mark.parametrize("password", ["", "it's", "pasted\n"])
def test_a_node_does_not_start_with_a_password_that_it_would_misread(tmp_path, machine, password):
    held = secrets(tmp_path / "tls")
    held["bus"]["NATS_ADMIN_PASSWORD"] = password
    node = container(render({}), held, "nats")

    refused = machine.run(node, *node.command)

    assert (refused.returncode, refused.stderr.split()[0]) == (1, b"NATS_ADMIN_PASSWORD")


async def test_the_charts_pods_form_a_cluster_over_tls_and_hand_a_unit_to_a_subscriber(tmp_path, machine):
    resources, held = render({"nats": BUS}), secrets(tmp_path / "tls")
    nodes = [container(resources, held, "nats", f"devloop-nats-{number}") for number in range(3)]

    def jsz(node):
        return json.loads(machine.output(node, "curl", "-fsS", "http://127.0.0.1:8222/jsz"))

    machine.start(*nodes)
    let_all_join(nodes, jsz, machine.restart)
    machine.start(*(container(resources, held, name) for name in SERVICES))
    first_token = documented(r"^kubectl exec \S+ -- (devloop token .*)").split()
    token = machine.output(container(resources, held, "admin"), *first_token).decode().strip()
    server = machine.gateway("gateway")
    server.http.headers["Authorization"] = f"Bearer {token}"
    address = f"nats://1-ci:{held['bus']['CI']}@{machine.address(nodes[1].name, 4222)}"

    with pytest.raises((nats.errors.Error, OSError)):
        await nats.connect(address, tls=trusting(tmp_path / "tls"), allow_reconnect=False)
    async with await nats.connect(address, tls=trusting(tmp_path / "tls", as_client=True)) as outsider:
        designs = await outsider.subscribe("devloop.events.acme.*.design.updated")
        await outsider.flush()
        shop = server.project("Customers can download an invoice.", company="acme")
        shop.accept()
        shop.approve_change()
        assert shop.pid in (await designs.next_msg(PATIENCE)).subject
        claimed = await outsider.request(f"devloop.units.acme.{shop.pid}.claim", b'{"executor": "ci"}', PATIENCE)

    assert claimed.headers["Devloop-Status"] == "200"
    assert "running" in {unit["status"] for unit in shop.units.values()}
    for node in nodes:
        state = jsz(node)
        assert (state["meta_cluster"]["cluster_size"], state["streams"], state["config"]["sync_always"]) == (3, 5, True)
        assert "Violation" not in machine.log(node.name)
