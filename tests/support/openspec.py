"""Generated specs, folders on disk, and the real OpenSpec CLI."""

import json
import os
import shutil
import subprocess

import pytest
from hypothesis import strategies as st

from devloop.openspec.model import Requirement, Scenario, Spec, Step
from devloop.openspec.prose import fold
from devloop.openspec.writing import PURPOSE_LEADS, SHALL_LEADS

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
