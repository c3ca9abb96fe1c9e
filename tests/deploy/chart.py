"""What `helm` makes of the chart, and the containers that Kubernetes would make of that."""

import json
import re
import subprocess
import tempfile

import yaml

from tests.deploy.host import ROOT, Container, tool

CHART = ROOT / "deploy/helm/devloop"
REQUIRED = {"image": {"repository": "devloop"}, "existingSecret": "bus"}


def helm(verb, values, *flags):
    line = [tool("helm"), verb, *(["devloop"] if verb == "template" else []), CHART, "--values", "-", *flags]
    # With a home of its own, Helm knows of no cluster.
    with tempfile.TemporaryDirectory() as home:
        return subprocess.run(line, input=json.dumps(values), env={"HOME": home}, capture_output=True, text=True)


def render(values):
    """(kind, name) → resource."""
    done = helm("template", REQUIRED | values)
    assert done.returncode == 0, done.stderr
    return {(one["kind"], one["metadata"]["name"]): one for one in yaml.safe_load_all(done.stdout) if one}


def pod(resources, component):
    kind = "StatefulSet" if component == "nats" else "Deployment"
    return resources[kind, f"devloop-{component}"]["spec"]["template"]["spec"]


def container(resources, secrets, component, name=None):
    """`secrets` is name → key → text."""
    spec, name = pod(resources, component), name or component
    (one,) = spec["containers"]
    made = Container(name, one.get("command", ["devloop"]) + one.get("args", []), _environment(one, secrets, name))
    volumes = {volume["name"]: volume for volume in spec["volumes"]}
    for mount in one["volumeMounts"]:
        if files := _files(volumes.get(mount["name"], {}), resources, secrets):
            made.files |= {f"{mount['mountPath']}/{path}": text for path, text in files.items()}
        else:
            made.folders[mount["mountPath"]] = None
    ports = {port["name"]: port["containerPort"] for port in one.get("ports", ())}
    for probe in (one[key]["httpGet"] for key in one if key.endswith("Probe")):
        made.checks.append(["curl", "-fsS", f"http://127.0.0.1:{ports[probe['port']]}{probe['path']}"])
    return made


def _environment(spec, secrets, pod_name):
    found = {key: text for one in spec.get("envFrom", ()) for key, text in secrets[one["secretRef"]["name"]].items()}
    for variable in spec["env"]:
        match variable:
            case {"valueFrom": {"secretKeyRef": {"name": secret, "key": key}}}:
                found[variable["name"]] = secrets[secret][key]
            case {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}:
                found[variable["name"]] = pod_name
            case _:
                found[variable["name"]] = re.sub(r"\$\((\w+)\)", lambda earlier: found[earlier[1]], variable["value"])
    return found


def _files(volume, resources, secrets):
    match volume:
        case {"configMap": {"name": name}}:
            return resources["ConfigMap", name]["data"]
        case {"secret": {"secretName": name}}:
            return secrets[name]
        case {"projected": {"sources": sources}}:
            parts = [source["secret"] for source in sources]
            return {item["path"]: secrets[part["name"]][item["key"]] for part in parts for item in part["items"]}
    return {}
