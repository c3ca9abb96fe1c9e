"""`devloop assist`, with scripts in place of a coding agent's program."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from devloop_cli.assist.output import AgentFailed, NoReply, reply_in
from tests.support.access import issue
from tests.support.agent import answer_all, next_draft
from tests.support.author import reply_to
from tests.support.devloop import DEVLOOP, clean_environment, command, eventually

AGENT = shlex.join([sys.executable, str(Path(__file__).with_name("scripted_agent.py"))]) + " {schema}"
SCHEMA = {"properties": {"title": {}, "units": {}}, "required": ["title", "units"]}
REPLY = {"title": "团购 {x}", "units": [{"title": "One"}, {"title": "Two"}]}
TEXT = json.dumps(REPLY)


@pytest.fixture
def gym(server, devloop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = devloop.at(server.project(engine="agent", handoff="auto"))
    project.start("Members can book a class.")
    return project


def test_every_draft_is_answered_and_the_approval_is_left_to_a_person(gym, server, tmp_path):
    token = issue(server, "developer", gym.cid)["secret"]
    (temporary := tmp_path / "it's $(here)").mkdir()
    settings = {"DEVLOOP_URL": server.url, "DEVLOOP_TOKEN": token, "COPY": token, "TMPDIR": str(temporary)}

    done = command("assist", "--run", f'env >> seen; echo "{{}}"; {AGENT} > "{{out}}"', "--json", **settings)

    assert done.returncode == 0, done.stderr
    told = json.loads(done.stdout)
    assert (told["next"]["kind"], len(told["answered"]) >= 4) == ("approval", True)
    assert gym.get("/changes/change-001")["approved_by"] is None
    assert token not in (tmp_path / "seen").read_text()
    assert list(temporary.iterdir()) == []


def test_faults_go_back_with_the_refused_reply_until_the_tries_are_used(gym, devloop, tmp_path):
    script = """if [ -e first ]; then cat >> later; echo '{"mine": 7}'; else touch first; echo Sorry.; fi"""

    said = devloop("assist", "--run", script, code=1)

    later, draft = (tmp_path / "later").read_text(), next_draft(gym)
    assert later.count("# Draft d-") == 2
    assert "## Your last reply\nSorry.\n\n\n## Its faults\n- The output holds no JSON object." in later
    assert f'{{"mine": 7}}\n\n## Its faults\n- {draft["faults"][0]}' in later
    assert draft["faults"][0] in said.err


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo Not signed in. >&2; exit 41", "exited with 41.\nNot signed in."),
        ("sleep 600", "ran out of time"),
        ("""echo '{"type": "result", "is_error": true, "result": "Log in"}'""", "reported an error.\nLog in"),
    ],
)
def test_a_command_that_fails_is_not_run_again(gym, devloop, tmp_path, script, words):
    said = devloop("assist", "--run", f"echo once >> runs; {script}", "--timeout", 3, code=1)

    assert words in said.err
    assert ((tmp_path / "runs").read_text(), next_draft(gym)["faults"]) == ("once\n", [])


def test_it_goes_on_after_another_agent_was_first(gym, devloop, tmp_path):
    (tmp_path / "late").write_text(json.dumps(reply_to(next_draft(gym)) | {"late": True}))
    script = "touch begun; until [ -e go ]; do sleep 0.1; done; cat late"

    with ThreadPoolExecutor() as pool:
        assisting = pool.submit(devloop, "assist", "--run", script)
        eventually((tmp_path / "begun").exists)
        answer_all(gym)
        (tmp_path / "go").touch()

    assert "came first" in assisting.result().err
    assert "approve change-001" in assisting.result().out


def test_with_watch_it_answers_a_brief_that_comes_later(server):
    project = server.project(engine="agent")
    environment = clean_environment(DEVLOOP_URL=server.url, DEVLOOP_COMPANY=project.cid)

    with subprocess.Popen([DEVLOOP, "assist", "--watch", "--run", AGENT], env=environment) as watching:
        try:
            project.start("Members can book a class.")
            eventually(lambda: project.rev or watching.poll() is not None)
            assert (project.get("/next")["kind"], watching.poll()) == ("handoff", None)
        finally:
            watching.terminate()


@pytest.mark.parametrize(
    "output",
    [
        f'For {{braces}} and {{"title": "an example"}}:\n```json\n{TEXT}\n```\nDone {{}}.',
        json.dumps({"type": "result", "is_error": False, "result": "", "structured_output": REPLY}),
        json.dumps([{"type": "system"}, {"type": "result", "subtype": "success", "result": f"Here: {TEXT}"}]),
        json.dumps({"response": f"```json\n{TEXT}\n```", "stats": {}}, indent=2),
        "\n".join(
            json.dumps(line)
            for line in (
                {"type": "error", "message": "Reconnecting"},
                {"type": "item.completed", "item": {"type": "agent_message", "text": TEXT}},
                {"type": "turn.completed", "usage": {}},
            )
        ),
    ],
    ids=["prose", "claude", "cursor", "gemini", "codex"],
)
def test_the_reply_is_found(output):
    assert reply_in(output, SCHEMA) == REPLY


@pytest.mark.parametrize(
    "output", [{"type": "turn.failed", "error": {"message": "Quota"}}, {"error": {"message": "Quota"}}]
)
def test_an_agents_own_error_is_no_reply(output):
    with pytest.raises(AgentFailed, match="Quota"):
        reply_in(json.dumps(output), SCHEMA)


def test_an_entry_of_a_broken_reply_is_not_taken_for_the_reply():
    with pytest.raises(NoReply) as missing:
        reply_in(TEXT.replace('"units":', '"units"'), SCHEMA)

    assert "Expecting ':' delimiter" in missing.value.fault
