"""The PRD and `openspec/` in the repository, and what a clone makes of them."""

from pathlib import Path

import pytest

from devloop.client.own_files import PRD, SECOND_PRD
from tests.init.repository import BRIEF, MORE
from tests.support.agent import answer_all
from tests.support.openspec import devloop_spec, needs_openspec, openspec

CANCEL = "A member can cancel a booking up to {} hours before the class."


@pytest.fixture
def designed(gym):
    gym.send(BRIEF)
    gym.commit()
    return gym


@pytest.fixture
def clone(designed, repository_at):
    designed.git("clone", designed.root, (cloned := repository_at("teammate")).root)
    return cloned


def test_a_change_shows_as_a_small_diff_and_the_sites_stay_out_of_git(designed):
    tracked = designed.git("ls-files").splitlines()
    assert PRD in tracked
    assert any(name.startswith("openspec/changes/") and name.endswith("proposal.md") for name in tracked)
    assert not [name for name in tracked if name.endswith(".html")]

    designed.send(MORE)

    lines = designed.git("diff", "--unified=0", PRD).splitlines()
    assert any(line.startswith("+") and "attendance list" in line for line in lines)
    assert not any(line.startswith("-") and "book a class" in line for line in lines)
    designed.commit()
    folder = Path(designed.json("projects", "show")["folder"])
    designed.stop()
    assert (folder / "prd/index.html").is_file()
    assert (folder / "sdd/index.html").is_file()
    designed.json("init")
    assert designed.git("status", "--porcelain") == ""


@pytest.mark.parametrize("tool", [devloop_spec, pytest.param(openspec, marks=needs_openspec)])
def test_no_open_change_keeps_a_wording_that_a_later_one_replaces(gym, tool):
    gym.send(BRIEF)
    for number, hours in enumerate((5, 9), 1):
        gym.json("decide", f"change-00{number}", "approve")
        with gym.project() as project:
            project.request("PATCH", "/requirements/R-002", json={"text": CANCEL.format(hours), "base_rev": number})
            answer_all(project)
    gym.json("next")

    specs = "".join(file.read_text() for file in gym.root.glob("openspec/**/spec.md"))
    assert (specs.count("SHALL follow change-003"), "2 hours" in specs, "5 hours" in specs) == (2, False, False)
    assert tool(gym.root, "validate", "--all", "--strict")[0] == 0
    for number in (1, 2, 3):
        assert tool(gym.root, "archive", f"change-00{number}", *["--yes"] * (tool is openspec))[0] == 0
    (archived,) = (file.read_text() for file in gym.root.glob("openspec/specs/*/spec.md"))
    assert (CANCEL.format(9) in archived, "change-003" in archived.partition("## Requirements")[2]) == (True, False)


def test_an_edited_prd_is_kept_until_the_person_deletes_it(designed):
    designed.write(PRD, edited := designed.read(PRD) + "\nMy own note.\n")

    designed.send(MORE)

    assert designed.read(PRD) == edited
    for line in (["next"], ["projects", "show"], ["doctor"]):
        assert f"{PRD} is not up to date" in designed.run(*line).stdout
    (designed.root / PRD).unlink()
    assert designed.json("init")["notes"] == []
    assert "attendance list" in designed.read(PRD)


def test_an_earlier_version_that_git_brings_back_is_not_taken_for_an_edit(designed):
    designed.send(MORE)
    designed.git("checkout", "--", ".")
    (designed.root / PRD).write_bytes((designed.root / PRD).read_bytes().replace(b"\n", b"\r\n"))

    assert designed.json("init")["notes"] == []
    assert "attendance list" in designed.read(PRD)


def test_to_read_the_project_does_not_disturb_a_branch_that_has_no_prd(designed):
    designed.git("rm", "-r", PRD, "openspec")
    designed.commit()
    designed.stop()

    designed.json("next")

    assert designed.git("status", "--porcelain") == ""


def test_a_persons_own_prd_and_openspec_folder_are_kept(empty):
    theirs = {PRD: "# Our plan\n", "openspec/config.yaml": "schema: ours\n", "openspec/specs/pay/spec.md": "# Pay\n"}
    for name, text in theirs.items():
        empty.write(name, text)

    assert empty.json("init")["prd"] == SECOND_PRD
    empty.send(BRIEF)

    assert {name: empty.read(name) for name in theirs} == theirs
    assert "book a class" in empty.read(SECOND_PRD)
    assert list(empty.root.glob("openspec/changes/*/proposal.md"))


def test_nothing_is_written_through_a_symbolic_link(gym, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (gym.root / "openspec").symlink_to(outside)

    gym.send(BRIEF)

    assert list(outside.iterdir()) == []
    assert "symbolic link" in gym.run("projects", "show").stdout


def test_an_archived_change_leaves_its_old_place(designed):
    with designed.project() as project:
        change = project.approve_change()["id"]
        project.pass_all_units()
        for step in ("verify", "sync", "archive"):
            project.post(f"/changes/{change}/{step}")

    assert not (designed.root / "openspec/changes" / change).exists()
    assert list(designed.root.glob(f"openspec/changes/archive/*{change}/proposal.md"))
    assert list(designed.root.glob("openspec/specs/*/spec.md"))


def test_a_clone_says_that_it_has_no_log_and_how_to_go_on(clone):
    for line in (["projects", "show"], ["init"], ["backup", "log.gz"]):
        done = clone.run(*line)
        assert done.returncode == 1
        assert all(words in done.stderr for words in ("no log", "devloop restore", "devloop init --new")), done.stderr
    assert (clone.local, clone.git("status", "--porcelain")) == (None, "")


def test_a_new_log_in_a_clone_changes_no_committed_file(clone):
    clone.json("init", "--new")
    clone.send(f"# Other\n\n{MORE}")

    assert clone.git("diff", "--name-only") == ""
    assert PRD in clone.json("projects", "show")["notes"][0]


@pytest.mark.parametrize("after_init", [False, True])
def test_a_clone_goes_on_from_a_backup(designed, clone, tmp_path, after_init):
    designed.json("backup", backup := tmp_path / "gym.gz")
    if after_init:
        clone.json("init", "--new")

    clone.json("restore", backup)

    assert clone.git("status", "--porcelain") == ""
    shown = clone.json("projects", "show")
    assert (shown["pid"], shown["prd_rev"], shown["repository"]["name"]) == ("gym", 1, "teammate")
    clone.send(MORE)
    assert "attendance list" in clone.read(PRD)
    refused = clone.run("restore", backup)
    assert "already has a log" in refused.stderr
    assert clone.json("projects", "show")["prd_rev"] == 2
