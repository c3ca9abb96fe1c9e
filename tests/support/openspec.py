"""Generated specs, folders on disk, and the real OpenSpec CLI."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from itertools import count
from random import Random

import pytest
from hypothesis import strategies as st

from devloop.openspec.contents import spec_path
from devloop.openspec.model import Requirement, Scenario, Spec, Step, difference
from devloop.openspec.prose import escape, fold
from devloop.openspec.writing import (
    PURPOSE_LEADS,
    SHALL_LEADS,
    write_purpose,
    write_requirement,
    write_spec,
    write_tasks,
)
from tests.support.devloop import DEVLOOP

needs_openspec = pytest.mark.skipif(not shutil.which("openspec"), reason="the OpenSpec CLI is not on PATH")

AWKWARD = (
    *("\n", "\r\n", "\n\n", "\u2028", "\ufeff", "\x00", "\x85", "\ud800", " ", "\t", "\\", "`", "#", " ##", "_", "*"),
    *("```", "\n```\n", "\n~~~", "<!--", "-->", "&amp;", "- [ ] 1.1", "**ID**:", "**WHEN**", "Scenario:", "FROM:"),
    *("\n## REMOVED Requirements\n", "\n### Requirement: X", "\n#### Scenario: Y", "### Requirement：Z", "## Purpose"),
    *("TBD", "todo:", "TBD - created by archiving change x. Update Purpose after archive.", "C#", "SHALL", "_MUST_"),
    *("锁定账户", "：", "😀", "lock the account", "export", *SHALL_LEADS, *PURPOSE_LEADS),
)
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=5).map("".join)
steps = st.builds(Step, st.sampled_from(["GIVEN", "WHEN", "THEN", "AND"]), texts)
scenarios = st.builds(Scenario, texts, st.lists(steps, max_size=2).map(tuple))
requirements = st.builds(Requirement, texts, texts, st.lists(scenarios, max_size=2).map(tuple))
specs = st.builds(
    Spec, texts, st.lists(requirements, min_size=1, max_size=3, unique_by=lambda each: fold(each.name)).map(tuple)
)


def openspec(project, *arguments):
    """The real CLI's exit code and JSON, run in the folder that holds `openspec/`."""
    quiet = {"OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1", "OPENSPEC_NO_UPDATE_CHECK": "1"}
    command = ["openspec", *arguments, "--json"]
    done = subprocess.run(command, cwd=project, env=os.environ | quiet, capture_output=True, text=True, timeout=60)
    return done.returncode, json.loads(done.stdout)


def devloop_spec(project, *arguments):
    """Our exit code and JSON, from the installed command."""
    command = [DEVLOOP, "spec", *arguments, "--json"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=60)
    return done.returncode, json.loads(done.stdout)


def verdicts(report):
    return {(item["type"], item["id"]): item["valid"] for item in report["items"]}


def lay_out(project, files):
    for path, text in files.items():
        file = project / "openspec" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
    return project


def snapshot(project):
    """Every file's text and every folder, by its path inside `openspec/`."""
    root = project / "openspec"
    return {
        path.relative_to(root).as_posix(): path.read_bytes().decode() if path.is_file() else None
        for path in root.rglob("*")
    }


def change_files(name, deltas, *, retire=False):
    files = {spec_path(capability): _delta_text(delta) for capability, delta in deltas.items() if delta}
    marks = "skip_specs: true\n" * (not files) + "retire_capabilities: true\n" * retire
    why = "People have asked for it, and have gone on asking for a year."
    files |= {
        ".openspec.yaml": f"schema: spec-driven\ncreated: 2026-01-05\n{marks}",
        "proposal.md": f"## Why\n\n{why}\n\n## What Changes\n\n- Behaviour\n",
        "tasks.md": write_tasks([("Build", [("Write it", True), ("Test it", True)])]),
    }
    return {f"changes/{name}/{path}": text for path, text in files.items()}


def _delta_text(delta):
    def header(name):
        return f"### Requirement: {escape(name)}"

    sections = {
        "RENAMED": [f"- FROM: `{header(old)}`\n- TO: `{header(new)}`" for old, new in delta.renamed],
        "REMOVED": [header(name) for name in delta.removed],
        "MODIFIED": [write_requirement(each) for each in delta.modified],
        "ADDED": [write_requirement(each) for each in delta.added],
    }
    parts = [] if delta.purpose is None else [write_purpose(delta.purpose)]
    parts += ["\n\n".join([f"## {verb} Requirements", *entries]) for verb, entries in sections.items() if entries]
    return "\n\n".join(parts) + "\n"


class Generator:
    """Seeded specs with awkward text, and revisions of them."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.numbers = count(1)

    def text(self):
        return "".join(self.random.choices(AWKWARD, k=self.random.randint(1, 4)))

    def name(self):
        return f"{self.text()} {next(self.numbers)} {self.text()}"

    def scenario(self):
        return Scenario(self.name(), (Step("WHEN", self.text()), Step("THEN", self.text())))

    def requirement(self):
        return Requirement(self.name(), self.text(), tuple(self.scenario() for _ in range(self.random.randint(1, 4))))

    def spec(self, size=6):
        return Spec(self.text(), tuple(self.requirement() for _ in range(size)))

    def revise(self, spec):
        """The next spec, and the delta to it."""
        after, renamed = [], {}
        for old in spec.requirements:
            new, edits = old, self.random.sample(["rename", "text", "more", "other", "remove", *"....."], 2)
            if "remove" in edits:
                continue
            if "rename" in edits:
                new = replace(new, name=self.name())
                renamed[old.name] = new.name
            if "text" in edits:
                new = replace(new, text=self.name())
            if "more" in edits:
                new = replace(new, scenarios=(*new.scenarios, self.scenario()))
            if "other" in edits:
                new = replace(new, scenarios=(self.scenario(),))
            after.append(new)
        revised = Spec(spec.purpose, (*after, self.requirement()))
        return revised, difference(spec, revised, renamed)

    def folder(self, capabilities, changes):
        made = {f"area-{number}": self.spec() for number in range(capabilities)}
        files = {spec_path(name): write_spec(name, spec) for name, spec in made.items()}
        for number in range(changes):
            deltas = {name: self.revise(made[name])[1] for name in self.random.sample(sorted(made), 2)}
            files |= change_files(f"change-{number}", deltas)
        return files

    def damage(self, text):
        """One slip of the kind that people make."""
        lines = text.split("\n")
        at = self.random.choice([at for at, line in enumerate(lines) if line])
        line = lines[at]
        slips = [
            "",
            f"{line}\n{line}",
            line[1:],
            f"#{line}",
            line.lower(),
            f"{line} ##",
            f"```\n{line}",
            f"{line}\n# A",
        ]
        lines[at] = self.random.choice([*slips, line.replace(" ", "", 1), f"## Notes\n{line}", f"### Notes\n{line}"])
        return self.random.choice(["", "\ufeff"]) + self.random.choice(["\n", "\r\n"]).join(lines)


def block(name, text="The shop SHALL do it.", scenario="It works"):
    return f"### Requirement: {name}\n{text}\n\n#### Scenario: {scenario}\n- **WHEN** asked\n- **THEN** done\n"


LOCKOUT = block("Lockout", "The shop SHALL lock an account after 5 failures within 10 minutes.")
HEAD = "# Accounts\n\n## Purpose\nHow customers sign in, sign out and recover their accounts.\n\n## Requirements\n\n"
ACCOUNTS = "specs/accounts/spec.md"
SHOP = {ACCOUNTS: HEAD + "\n".join((block("Sign in"), LOCKOUT, block("Sign out", "The shop SHALL end it.")))}


def by_hand(name, **sections):
    """A change to the shop's accounts, with no metadata and no recorded base."""
    text = "\n".join(f"## {verb.upper()} Requirements\n\n{body}\n" for verb, body in sections.items())
    return {f"changes/{name}/{ACCOUNTS}": text}


def rename(old, new):
    return f"- FROM: `### Requirement: {old}`\n- TO: `### Requirement: {new}`\n"
