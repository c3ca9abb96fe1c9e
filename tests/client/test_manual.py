"""The tutorial, the references, the help and the completion are true to the commands."""

import os
import re
import subprocess
from pathlib import Path

from devloop_cli.app import create_app
from docs.reference import generate
from tests.support.devloop import DEVLOOP, PATIENCE, clean_environment, command

ROOT = Path(__file__).parents[2]
NAMES = [name for name in create_app() if not name.startswith("-")]
END = "--- exit"


def test_the_tutorial_prints_what_it_says(server, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text().replace("http://127.0.0.1:3010", server.url)
    # The fixture has done what that one command does.
    assert re.findall(r"```sh\n(.*?)```", page, re.DOTALL) == ["make run\n"]
    typed = "".join(re.findall(r"```console\n(.*?)```", page, re.DOTALL))
    steps = [step.splitlines() for step in re.split(r"^\$ ", typed, flags=re.MULTILINE)[1:]]
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv/bin").symlink_to(Path(DEVLOOP).parent)
    (config := tmp_path / "gitconfig").write_text("[user]\nname = Reader\nemail = reader@localhost\n")
    environment = clean_environment(
        DEVLOOP_URL=server.url, DEVLOOP_COMPANY="tutorial", GIT_CONFIG_GLOBAL=str(config), XDG_STATE_HOME=str(tmp_path)
    )
    script = "exec 2>&1\n" + "".join(f'{line}\necho "{END} $?"\n' for line, *_ in steps)

    done = subprocess.run(
        ["sh", "-c", script], cwd=tmp_path, env=environment, capture_output=True, timeout=PATIENCE * 3
    )

    results = re.findall(rf"(.*?){END} (\d+)\n", done.stdout.decode(), re.DOTALL)
    for (line, *shown), (printed, code) in zip(steps, results, strict=True):
        assert code == (line.partition("# exits with ")[2] or "0"), f"{line}\n{printed}"
        # A pipe has no header, and tabs for spaces.
        expected = " ".join(" ".join(one for one in shown if not re.fullmatch(r"[A-Z ]+", one)).split())
        pattern = ".*?".join(re.escape(part.strip()) for part in expected.split("…"))
        assert re.search(pattern, " ".join(printed.split())), f"{line}\n{printed}"
    signed = server.http.get("/projects/clinic", headers={"X-Company-Id": "tutorial"}).json()
    assert signed["status"] == "shipped-final"


def test_the_references_are_up_to_date(server):
    pages = generate.pages(server.http.get("/openapi.json").json())

    stale = [name for name, text in pages.items() if (generate.FOLDER / name).read_text() != text]

    assert not stale, "Run `make docs`."


def test_the_first_help_page_lists_every_command_and_imports_nothing_heavy():
    done = command("--help", PYTHONPROFILEIMPORTTIME="1")

    assert sorted(re.findall(r"^  ([a-z]+)  ", done.stdout, re.MULTILINE)) == sorted(NAMES)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "devloop_cli.app" in imported
    assert not imported & {"pydantic", "httpx2", "asyncio", "rich.console", "docstring_parser"}


def test_bash_completes_lazy_commands_their_options_and_choices(devloop, tmp_path):
    (script := tmp_path / "devloop.bash").write_text(devloop("completion", "bash").out)

    def offered(line):
        tab = """source "$0"; read -ra COMP_WORDS <<< "$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            COMP_LINE=$1; COMP_POINT=${#1}
            $(complete -p devloop | sed 's/.*-F //; s/ .*//'); echo "${COMPREPLY[@]}" """
        environment = clean_environment(PATH=f"{Path(DEVLOOP).parent}:{os.environ['PATH']}")
        return subprocess.check_output(["bash", "-c", tab, script, line], env=environment, text=True).split()

    assert offered("devloop req") == ["requirements"]
    assert offered("devloop projects si") == ["sign-off"]
    assert offered("devloop code imp") == ["impact"]
    assert offered("devloop timeline --fo") == ["--follow"]
    assert offered("devloop units list --status bl") == ["blocked"]
