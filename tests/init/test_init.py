"""`devloop init` is the only set-up."""

import json
import re

import pytest
import yaml

from devloop.client.own_files import SKILLS
from devloop.client.settings import ClientSettings
from devloop.contracts.patterns import ID_PATTERN
from devloop_cli.init.set_up import pid_from
from tests.init.repository import BRIEF
from tests.support.devloop import command


def test_an_empty_repository_gets_a_linked_project_that_commands_find_from_any_folder_and_worktree(
    empty, repository_at
):
    done = empty.run("init")

    assert done.returncode == 0, done.stderr
    assert "tell your agent" in done.stdout.splitlines()[-1]
    empty.write("src/deep/notes.txt", "")
    empty.commit()
    empty.git("worktree", "add", (worktree := repository_at("feature")).root)
    empty.git("clean", "-fdx")
    for shown in (empty.json("projects", "show", folder="src/deep"), worktree.json("projects", "show")):
        assert (shown["pid"], shown["engine"], shown["repository"]["name"]) == ("gym", "agent", "gym")
    assert json.loads(empty.read(".mcp.json"))["mcpServers"]["devloop"]["args"] == ["mcp"]
    assert empty.git("status", "--porcelain") == ""


def test_the_skills_are_valid_and_short(gym):
    for name in SKILLS:
        _, header, body = gym.read(name).split("---\n", 2)
        fields = yaml.safe_load(header)
        assert fields.keys() == {"name", "description"}
        assert fields["name"] == (gym.root / name).parent.name
        assert len((header + body).encode()) < 2000


def test_a_second_run_keeps_the_project_and_all_that_people_wrote(empty):
    empty.write("AGENTS.md", "Use tabs.\n")
    first = empty.json("init")
    empty.write(SKILLS[0], edited := empty.read(SKILLS[0]).replace("# DevLoop", "# DevLoop, our way"))

    second = empty.json("init")

    assert (first["created"], second["created"]) == (True, False)
    changed = {file["path"]: file["action"] for file in second["files"] if file["action"] != "unchanged"}
    assert changed == {SKILLS[0]: "kept"}
    assert empty.read(SKILLS[0]) == edited
    assert empty.read("AGENTS.md").startswith("Use tabs.\n\n<!-- devloop:begin")


@pytest.mark.parametrize(
    ("folder", "pid"), [("My Shop!", "my-shop"), ("café.io", "cafe-io"), ("_x_", "x"), ("诊所-app", "app")]
)
def test_the_id_comes_from_the_folder(folder, pid):
    assert pid_from(folder) == pid


def test_every_folder_name_gives_an_id_of_its_own():
    pids = {pid_from(name) for name in ("诊所", "商店", "---", "a" * 200)}

    assert len(pids) == 4
    assert all(re.fullmatch(ID_PATTERN, pid) for pid in pids)


def test_outside_a_repository_it_says_what_to_do_and_writes_nothing(tmp_path):
    done = command("init", cwd=tmp_path)

    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "Run `git init` first." in done.stderr


def test_a_settings_file_that_links_into_the_git_directory_changes_nothing(empty):
    (empty.root / "AGENTS.md").symlink_to(".git/description")
    before = empty.read(".git/description")

    done = empty.run("init")

    assert done.returncode == 1
    assert "git's own folder" in done.stderr
    assert (empty.read(".git/description"), empty.local) == (before, None)


def test_a_named_server_wins_and_starts_no_local_one(gym, server):
    theirs = server.project()
    gym.stop()

    shown = gym.json("projects", "show", DEVLOOP_URL=server.url, DEVLOOP_COMPANY=theirs.cid)

    assert (shown["pid"], gym.server) == (theirs.pid, None)


def test_a_token_for_another_server_is_not_sent_to_the_local_one(gym):
    assert gym.json("projects", "show", DEVLOOP_TOKEN="for-the-team")["pid"] == "gym"


def test_the_link_follows_a_renamed_repository(gym, repository_at):
    gym.stop()
    gym.root.rename((renamed := repository_at("健身房")).root)

    shown = renamed.json("projects", "show")

    assert (shown["pid"], shown["repository"]["name"]) == ("gym", "健身房")


def test_devloops_files_are_not_read_as_the_products(gym):
    gym.write("booking/classes.py", "def book(): ...\n")
    gym.send(BRIEF)

    analysis = gym.json("code", "analyze")

    assert (analysis["files"], analysis["docs"]) == (1, [])
    assert {"docs/PRD.md", "openspec/"} < {skipped["path"] for skipped in analysis["skipped"]}


def test_a_submodule_belongs_to_the_project_and_another_nested_repository_does_not(gym, repository_at):
    (library := repository_at("library")).root.mkdir()
    library.git("init")
    library.write("README", "A library.\n")
    library.commit()
    gym.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor/library")
    gym.git("init", "scratch")

    assert ClientSettings.given(gym.root / "vendor/library").repository == gym.root
    assert ClientSettings.given(gym.root / "scratch").repository is None
