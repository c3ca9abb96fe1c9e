"""Real DevLoop processes, driven as a client would drive them."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

import httpx

DEVLOOP = str(Path(sys.executable).with_name("devloop"))
PATIENCE = 120


def clean_environment(**settings):
    """With no key, proxy or setting of the developer's; and, like an installation, free to keep its bytecode."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ANTHROPIC_", "OPENAI_", "OTEL_", "DEVLOOP_", "PYTHONDONTWRITEBYTECODE"))
        and not name.lower().endswith("_proxy")
    }
    return kept | settings


def command(*arguments, cwd=None, stdin=None, **settings):
    """Runs `devloop` to its end."""
    line = [DEVLOOP, *map(str, arguments)]
    environment = clean_environment(**settings)
    return subprocess.run(line, env=environment, cwd=cwd, input=stdin, capture_output=True, text=True, timeout=PATIENCE)


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found


class Process:
    """A `devloop up` or `devloop serve` that has said that it is ready."""

    def __init__(self, *arguments, **settings):
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.popen = subprocess.Popen(
            [DEVLOOP, *map(str, arguments)],
            env=clean_environment(**settings),
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
        )
        self.greeting = self.popen.stdout.readline()
        assert "ready" in self.greeting, self.log

    @property
    def log(self):
        return os.pread(self._errors.fileno(), 1_000_000, 0).decode()

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.popen.stdout.close()
        self._errors.close()


class Server:
    def __init__(self, process, data):
        self.process, self.data = process, Path(data)
        self.url = re.search(r"http://\S+", process.greeting)[0]
        self.http = httpx.Client(base_url=f"{self.url}/api/devloop", timeout=PATIENCE * 5, trust_env=False)

    @property
    def nats_url(self):
        return (self.data / ".devloop/nats.url").read_text().strip()

    def project(self, *lines, company=None, **fields):
        """A new project, in a company of its own unless one is named. `lines` are its first brief."""
        project = Project(self, company or f"c-{token_hex(4)}", fields.pop("pid", None) or f"p-{token_hex(4)}")
        checked(self.http.post("/projects", json={"pid": project.pid, **fields}, headers=project.headers))
        if lines:
            project.first = project.say("\n".join(lines))
            assert project.first["ok"], project.first
        return project


@contextmanager
def running(data, **settings):
    with Process("up", "--port", 0, "--data-dir", data, **settings) as process:
        server = Server(process, data)
        with server.http:
            yield server


def checked(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response


class Project:
    def __init__(self, server, cid, pid):
        self.server, self.cid, self.pid = server, cid, pid
        self.headers = {"X-Company-Id": cid}
        self.folder = server.data / "companies" / cid / "projects" / pid

    def on(self, server):
        return Project(server, self.cid, self.pid)

    def request(self, method, path="", headers=None, **options):
        url = f"/projects/{self.pid}{path}"
        return self.server.http.request(method, url, headers=self.headers | (headers or {}), **options)

    def get(self, path="", **query):
        return checked(self.request("GET", path, params=query)).json()

    def run(self, method, path, **body):
        return checked(self.request(method, path, params={"wait": "true"}, json=body)).json()

    def say(self, text, **fields):
        return self.run("POST", "/requirement", text=text, **fields)

    def start(self, text, **fields):
        return checked(self.request("POST", "/requirement", json={"text": text, **fields})).json()["call_id"]

    def result(self, call_id):
        return eventually(lambda: self.get(f"/runs/{call_id}")["result"])

    def upload(self, filename, content):
        files = {"file": (filename, content.encode() if isinstance(content, str) else content)}
        return checked(self.request("POST", "/documents", params={"wait": "true"}, files=files)).json()

    def decide(self, result_or_intervention, option=None, text=None):
        key = (result_or_intervention.get("intervention") or result_or_intervention)["id"]
        return self.run("POST", f"/interventions/{key}/resolve", option=option, text=text)

    def review(self, result_or_item, answers):
        """Answers each line by words that it has. An answer is an option, or the text that the line is to have."""
        key = (result_or_item.get("intervention") or result_or_item)["id"]
        (item,) = [item for item in self.items("/inbox") if item["id"] == key]
        lines = [
            {"line": line["number"], "option" if answer.isascii() and " " not in answer else "text": answer}
            for line in item["conflict"]["lines"]
            for words, answer in answers.items()
            if any(words in side["text"] for side in line["before"] + line["after"])
        ]
        return self.run("POST", f"/interventions/{key}/resolve", lines=lines)

    def edit(self, key, **fields):
        kind = "stories" if key.startswith("S-") else "requirements"
        return self.run("PATCH", f"/{kind}/{key}", **{"base_rev": self.rev, **fields})

    def remove(self, key):
        return self.run("DELETE", f"/{'requirements' if key.startswith('R-') else 'items'}/{key}", base_rev=self.rev)

    def sort(self, roles, **fields):
        return self.run("POST", "/statements", changes=[{"id": key, "role": roles[key]} for key in roles], **fields)

    def statement(self, words):
        (found,) = [statement for statement in self.items("/statements") if words in statement["text"]]
        return found

    def items(self, path, **query):
        page = self.get(path, limit=5000, **query)
        return page["items"] + (self.items(path, **query | {"after": page["next"]}) if page["next"] else [])

    @property
    def rev(self):
        return self.get()["prd_rev"]

    @property
    def texts(self):
        """Id → text, of the active requirements."""
        return {one["id"]: one["text"] for one in self.items("/requirements", status="active")}

    def requirement(self, words):
        (found,) = [one for one in self.items("/requirements", status="active") if words in one["text"]]
        return found

    def story_of(self, key):
        (found,) = [one for one in self.items("/stories") if key in one["requirement_ids"]]
        return found

    def accept(self, **body):
        """Accepts the handoff, and gives the Architect's result."""
        return self.run("POST", "/handoff/accept", **body)

    def settled(self):
        """The architecture, once the Architect has nothing left to do by itself."""
        eventually(lambda: self.get()["design_status"] != "designing")
        return self.get("/architecture")

    @property
    def units(self):
        return {one["id"]: one for one in self.items("/units")}

    def unit_of(self, words):
        key = self.requirement(words)["id"]
        (found,) = [one for one in self.items("/units") if key in one["requirement_ids"]]
        return found

    def post(self, path, **body):
        return checked(self.request("POST", path, json=body)).json()

    def report(self, unit, status, **fields):
        """A pass by hand first gets the approvals that it needs."""
        if status == "passed" and "lease" not in fields and "approval" in self.get("/queue")["waiting"]:
            self.approve_changes()
        return self.post(f"/units/{unit['id']}/status", status=status, contract_hash=unit["contract_hash"], **fields)

    def approve_change(self, key=None):
        """Validates and approves a change, by default the latest."""
        key = key or self.items("/changes")[-1]["id"]
        validated = self.post(f"/changes/{key}/validate")
        assert validated["valid"], validated["issues"]
        return self.post(f"/changes/{key}/approve")

    def approve_changes(self):
        for change in self.items("/changes"):
            if change["status"] in ("draft", "waiting_approval", "failed"):
                self.approve_change(change["id"])

    def pass_all_units(self):
        self.approve_changes()
        for unit in self.items("/units"):
            self.post(f"/units/{unit['id']}/status", status="passed", contract_hash=unit["contract_hash"])

    def page(self, path, **query):
        return checked(self.request("GET", f"/prd/{path}", params=query)).text

    @contextmanager
    def events(self, after=None):
        """Server-sent events as (id, name, data), from when the block begins or from after an id."""
        headers = self.headers | ({} if after is None else {"Last-Event-ID": str(after)})
        with self.server.http.stream("GET", f"/projects/{self.pid}/events", headers=headers) as response:
            assert response.status_code == 200
            yield _frames(response.iter_lines())


def _frames(lines):
    frame = {}
    for line in lines:
        if line and not line.startswith(":"):
            name, _, frame[name] = line.partition(": ")
        elif not line and frame:
            yield int(frame["id"]), frame["event"], json.loads(frame["data"])["data"]
            frame = {}


def until(events, name):
    heard = []
    for event in events:
        heard.append(event)
        if event[1] == name:
            break
    return heard
