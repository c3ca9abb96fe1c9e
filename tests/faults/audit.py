"""What must be true after a fault run. Evidence is gathered first and judged apart, so that the judging is tested."""

import io
import json
import zipfile
from base64 import b64decode
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from hashlib import sha256

from tests.support.devloop import checked


@dataclass
class Evidence:
    """Of one project. Events are (sequence, type, data), and files are path → hash."""

    name: str
    commands: list
    view: dict
    requirements: list[str]
    export: dict[str, str]
    mirror: dict[str, str]
    heard: list[tuple]
    log: list[tuple]
    site_faults: list[str] = field(default_factory=list)


def by_project(messages):
    logs = defaultdict(list)
    for message in messages:
        envelope = json.loads(b64decode(message["data"]))
        logs[envelope["subject"]].append((message["seq"], envelope["type"], envelope["data"]))
    return logs


def gather(customer, logs):
    project, name = customer.doors[0], f"{customer.cid}/{customer.pid}"
    archive = zipfile.ZipFile(io.BytesIO(checked(project.request("GET", "/export")).content))
    files = [file for file in project.folder.rglob("*") if file.is_file() and file.name != ".mirror.json"]
    return Evidence(
        name,
        customer.commands,
        project.get(),
        list(project.texts.values()),
        {path: sha256(archive.read(path)).hexdigest() for path in archive.namelist()},
        {file.relative_to(project.folder).as_posix(): sha256(file.read_bytes()).hexdigest() for file in files},
        list(customer.heard),
        logs[name],
    )


def project_faults(evidence):
    checks = (_commands, _runs, _design, _mirror, _stream)
    found = [*(fault for check in checks for fault in check(evidence)), *evidence.site_faults]
    return [f"{evidence.name}: {fault}" for fault in found]


def is_behind(evidence):
    """It shows a fault that may yet pass."""
    # Nobody waits for a run whose acknowledgement was lost, and the log is still while its delivery's lease runs out.
    begun, ended = (
        {data["call_id"] for _, name, data in evidence.log if name == kind}
        for kind in ("requirement.received", "agent.done")
    )
    working = bool(begun - ended) or evidence.view["design_status"] == "designing"
    return working or any((*_mirror(evidence), *_stream(evidence)))


def _commands(evidence):
    events = Counter((name, data.get("call_id")) for _, name, data in evidence.log)
    applied = []
    for command in evidence.commands:
        yield from (f"{command.call_id} was answered with {answer}" for answer in command.surprises)
        times = int(command.acknowledged or events["requirement.received", command.call_id] > 0)
        applied += [command.text] * times
        for name in ("requirement.received", "prd.updated", "agent.done"):
            if (found := events[name, command.call_id]) != times:
                yield f"{command.call_id} has {found} of {name}, not {times}"
    said, kept = Counter(applied), Counter(evidence.requirements)
    yield from (f"the PRD lacks {text!r}" for text in said - kept)
    yield from (f"the PRD has one too many of {text!r}" for text in kept - said)


def _runs(evidence):
    for _, name, data in evidence.log:
        if name == "human_intervention_needed" or (name == "agent.done" and data["error"]):
            yield f"{data['call_id']} did not end well: {data}"


def _design(evidence):
    wanted = "current" if evidence.view["handoff"] == "auto" else "offered"
    if (status := evidence.view["design_status"]) != wanted:
        yield f"the design is {status}, not {wanted}"


def _mirror(evidence):
    for path in sorted(evidence.export.keys() | evidence.mirror.keys()):
        # The folder keeps only the last revisions' archived pages.
        excused = path.startswith("history/prd/") and path not in evidence.mirror
        if evidence.export.get(path) != evidence.mirror.get(path) and not excused:
            yield f"the folder and the export differ in {path}"


def _stream(evidence):
    if evidence.heard != evidence.log:
        heard, logged = (Counter(event[0] for event in events) for events in (evidence.heard, evidence.log))
        yield f"the SSE client differs from the log: missed {list(logged - heard)}, extra {list(heard - logged)}"


def forks(stream, copies):
    """`copies` is node → messages."""
    (first, one), *others = ((node, {each["seq"]: each for each in copy}) for node, copy in copies.items())
    for node, other in others:
        if differing := sorted(seq for seq in one.keys() | other.keys() if one.get(seq) != other.get(seq)):
            yield f"{first} and {node} differ in {len(differing)} messages of {stream}, from {differing[0]} on"
