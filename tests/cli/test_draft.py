import json
import re

import pytest

from tests.support.author import amended, author, writing
from tests.support.devloop import Project, command, running
from tests.support.site_rules import site_faults
from tests.support.standin import BAD_KEY, StandIn


def test_a_folder_takes_a_brief_feedback_and_a_decision_and_can_then_be_served(tmp_path):
    first = command("draft", "-", "--out", tmp_path, stdin="A class has at most 12 places. Members can book a class.")
    assert (first.returncode, str(tmp_path / "prd/index.html") in first.stdout) == (0, True)
    assert "✓" in first.stderr

    conflict = command("draft", "A class has at most 20 places.", "--out", tmp_path)
    assert conflict.returncode == 3
    (key,) = re.findall(r"devloop decide (\S+)", conflict.stdout)
    assert "Choose one of: replace, keep" in command("decide", key, "replac", "--out", tmp_path).stderr
    decided = command("decide", key, "replace", "--out", tmp_path, "--json")

    assert (decided.returncode, json.loads(decided.stdout)["prd_rev"]) == (0, 2)
    assert site_faults(tmp_path / "prd") == []
    with running(tmp_path) as server:
        Project(server, "default", "draft").say("Members can rate a trainer.")
        assert "rate a trainer" in (tmp_path / "prd/product/scope.html").read_text()


def test_a_failed_draft_says_how_to_resume(tmp_path):
    with StandIn(amended(chapters=writing("flows", lambda *_: BAD_KEY))) as model:
        failed = command("draft", "Members can book a class.", "--out", tmp_path, **model.env("claude"))
        model.respond = author
        (token,) = re.findall(r"devloop resume (\S+)", failed.stdout)
        resumed = command("resume", token, "--out", tmp_path, **model.env("claude"))

    assert (failed.returncode, resumed.returncode) == (1, 0)
    assert "tokens" in resumed.stdout


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["draft", "breif.md"], {}, "no file breif.md"),
        (["draft", " "], {}, "empty"),
        (["draft", "Build a clock."], {"DEVLOOP_ENGINE": "gpt"}, "DEVLOOP_ENGINE"),
        (["draft", "Build a clock."], {"DEVLOOP_NATS_SERVER": "/bin/false"}, "devloop setup"),
        (["decide", "i-1", "keep"], {}, "Nothing was drafted"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(tmp_path, arguments, settings, cause):
    done = command(*arguments, "--out", tmp_path / "out", **settings)

    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert not (tmp_path / "out").exists()


def test_someone_elses_files_are_not_overwritten(tmp_path):
    (tmp_path / "prd").mkdir()
    (tmp_path / "prd/index.html").write_text("mine")

    done = command("draft", "Build a chess clock.", "--out", tmp_path)

    assert (done.returncode, (tmp_path / "prd/index.html").read_text()) == (1, "mine")
