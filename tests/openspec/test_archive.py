from datetime import date
from pathlib import Path

import pytest

from devloop.openspec.archiving import plan_archive
from devloop.openspec.contents import Contents
from devloop.openspec.findings import Blocked
from devloop.openspec.folder import Folder
from tests.support.devloop import command
from tests.support.openspec import ACCOUNTS, HEAD, LOCKOUT, SHOP, block, by_hand, rename

EVERYTHING = "\n".join(f"### Requirement: {name}" for name in ("Sign in", "Lockout", "Sign out"))
RETIRE = {"changes/c/.openspec.yaml": "schema: spec-driven\nretire_capabilities: true # agreed\n"}
NEW_AREA = {"changes/c/specs/new/area/spec.md": "## ADDED Requirements\n" + block("Pay")}


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("ending", ["", "\n\n\n## Notes \nKept\n\n\n"])
def test_what_a_change_does_not_touch_keeps_its_bytes(shop, mark, newline, ending):
    def spec(*blocks):
        return mark + (HEAD + "<!-- a note -->  \n\n\n" + "\n".join(blocks).rstrip() + ending).replace("\n", newline)

    odd, fewer = block("Odd ##", "It SHALL\t\n\n\n\nstay.  \x0c"), LOCKOUT.replace("5", "3")
    shop.write({ACCOUNTS: spec(odd, block("Sign in"), LOCKOUT, block("Sign out"))})
    (shop.root / ACCOUNTS).chmod(0o640)
    edits = {"renamed": rename("Sign in", "Log in"), "removed": "* `### Requirement: Sign out`"}
    shop.write(by_hand("c", added=block("Reset"), modified=fewer, **edits))

    code, report = shop.run("archive", "c")

    assert (code, shop.files()[ACCOUNTS]) == (0, spec(odd, block("Log in"), fewer, block("Reset")))
    assert (shop.root / ACCOUNTS).stat().st_mode & 0o777 == 0o640
    assert f"{report['archived_as']}/{ACCOUNTS}" in shop.files()
    assert "changes/c" not in shop.files()


def test_a_dry_run_tells_what_would_happen_and_writes_nothing(shop):
    shop.write(by_hand("c", added=block("Reset")) | NEW_AREA | {"changes/c/tasks.md": "- [x] One\n- [ ] Two\n"})
    before = shop.files()

    code, dry = shop.run("archive", "c", "--dry-run")

    assert (code, shop.files()) == (0, before)
    assert [(each["action"], each["added"]) for each in dry["specs"]] == [("updated", ["Reset"]), ("created", ["Pay"])]
    assert [issue["rule"] for issue in dry["issues"]] == ["purpose", "open-tasks"]
    assert shop.run("archive", "c")[1] == dry | {"dry_run": False}


@pytest.mark.parametrize("others", [{}, {"added": block("Reset")}, {"modified": block("Sign in")}])
def test_a_mistyped_removal_is_refused_with_the_name_that_was_meant(shop, others):
    shop.write(by_hand("c", removed="### Requirement: Lokout", **others))

    issue = shop.refusal("c")
    assert (issue["line"], issue["remedy"]) == (3, 'Did you mean "Lockout"?')
    assert shop.run("validate", "c", "--strict")[0] == 1


@pytest.mark.parametrize(
    ("sections", "rule"),
    [
        ({"added": block("Reset") + block("Export").replace("Requirement:", "Requirement：")}, "malformed-header"),
        ({"added": block("Lockout")}, "taken"),
        ({"added": block("sign  IN")}, "taken"),
        ({"renamed": rename("Lockout", "Sign in")}, "taken"),
        ({"renamed": rename("Nothing", "Something")}, "missing"),
        ({"modified": block("lockout")}, "missing"),
        ({"modified": block("Lockout", scenario="Another").replace("done", "refused")}, "dropped-scenario"),
        ({"modified": block("Lockout") + "```\nnever closed"}, "structure"),
        ({"removed": "### Requirement: Something else"}, "unknown-removal"),
        ({"removed": EVERYTHING}, "retire"),
    ],
)
def test_one_bad_delta_stops_the_whole_change(shop, sections, rule):
    shop.write(by_hand("c", **sections) | NEW_AREA)

    assert shop.refusal("c")["rule"] == rule


def test_a_capability_is_retired_only_if_no_other_text_goes_with_it(shop):
    shop.write(by_hand("c", removed=EVERYTHING) | RETIRE | {ACCOUNTS: SHOP[ACCOUNTS] + "\n## Notes\nAsk legal.\n"})
    assert shop.refusal("c")["path"] == ACCOUNTS

    shop.write(SHOP)
    assert shop.run("archive", "c")[1]["specs"][0]["action"] == "retired"
    assert [path for path in shop.files() if path.startswith("specs")] == ["specs"]


def test_a_section_that_follows_a_removed_requirement_stays(shop):
    bare = block("x").replace("Requirement: x", "Audit trail")
    shop.write({ACCOUNTS: SHOP[ACCOUNTS] + "\n" + bare} | by_hand("c", removed="### Requirement: Sign out"))

    assert shop.run("archive", "c")[0] == 0
    assert shop.files()[ACCOUNTS].endswith(f"{LOCKOUT}\n{bare}")


def test_a_change_with_no_delta_is_moved_only_on_request(shop):
    shop.write({"changes/c/proposal.md": "## Why\nTidying."})

    assert shop.refusal("c")["rule"] == "no-delta"
    assert shop.run("archive", "c", "--skip-specs")[0] == 0


def test_a_failure_at_the_last_step_undoes_every_write(shop):
    shop.write(by_hand("c", removed=EVERYTHING) | RETIRE | NEW_AREA | by_hand("other", modified=block("Lockout")))
    shop.write({"changes/archive": "a file where the folder should be"})

    assert shop.refusal("c")["rule"] == "disk"


def test_an_archive_that_was_killed_before_its_move_can_be_repeated(shop):
    shop.write(by_hand("c", removed="### Requirement: Lockout"))
    contents = Contents(Folder(shop.root))
    shop.write(plan_archive(contents, contents.changes["c"], date(2026, 1, 5)).writes)

    assert shop.run("archive", "c")[0] == 0


def test_an_edit_made_while_archiving_is_not_overwritten(shop):
    shop.write(by_hand("c", added=block("Reset")))
    contents = Contents(folder := Folder(shop.root))
    plan = plan_archive(contents, contents.changes["c"], date(2026, 1, 5))
    shop.write({ACCOUNTS: "edited"})

    with pytest.raises(Blocked, match="edited just now"):
        folder.commit(plan.writes)
    assert shop.files()[ACCOUNTS] == "edited"


@pytest.mark.parametrize("path", ["specs", "specs/accounts", ACCOUNTS, "changes/archive", f"changes/c/{ACCOUNTS}"])
def test_no_link_is_followed_out_of_the_folder(shop, path):
    def outside():
        return {file: file.is_file() and file.read_bytes() for file in shop.path.glob("elsewhere/**/*")}

    shop.write(by_hand("c", added=block("Reset")) | {"changes/archive/.keep": ""})
    (shop.path / "elsewhere").mkdir()
    (shop.root / path).symlink_to((shop.root / path).rename(shop.path / "elsewhere" / Path(path).name))
    before = outside()

    assert shop.refusal("c")["rule"] == "link"
    assert outside() == before


@pytest.mark.parametrize("name", ["../specs", "archive", "", "lockot"])
def test_only_an_open_change_can_be_named(shop, name):
    shop.write(by_hand("lockout", added=block("Reset")) | {"changes/archive/.keep": ""})

    assert shop.refusal(name, code=2)["remedy"] == "The nearest: lockout."


def test_a_name_can_neither_drive_nor_crash_the_terminal(shop):
    shop.write(by_hand("c", added=block("锁\x1b[2J")))

    done = command("spec", "archive", "c", cwd=shop.path, PYTHONIOENCODING="ascii")

    assert (done.returncode, done.stdout.splitlines()[1]) == (0, r"  added    \u9501\ufffd[2J")
