"""A change never silently undoes another, and applying one twice is harmless."""

import pytest

from devloop.openspec.bases import BASE_FILE, current_base, write_base
from devloop.openspec.contents import Contents
from devloop.openspec.findings import Blocked
from devloop.openspec.syncing import sync
from tests.support.openspec import ACCOUNTS, LOCKOUT, SHOP, Generator, block, by_hand, rename

FEWER = LOCKOUT.replace("5 failures", "3 failures")
LONGER = LOCKOUT.replace("10 minutes", "60 minutes")


def synced(files, name, base=None):
    contents = Contents(files)
    after = files | sync(contents, contents.changes[name], base).writes
    return {path: text for path, text in after.items() if text is not None}


def base_of(files, name):
    contents = Contents(files)
    return current_base(contents, contents.changes[name])


def test_the_second_of_two_changes_to_a_requirement_is_refused_until_it_is_rebased(shop):
    shop.write(by_hand("fewer", modified=FEWER) | by_hand("longer", modified=LONGER))

    code, report = shop.run("archive", "fewer")
    assert (code, report["issues"][0]["message"]) == (0, 'longer also changes "Lockout".')
    issue = shop.refusal("longer", code=3)
    assert (issue["rule"], issue["path"], issue["line"]) == ("stale-base", f"changes/longer/{ACCOUNTS}", 3)
    assert shop.run("validate", "longer")[0] == 1

    shop.write(by_hand("longer", modified=FEWER.replace("10 minutes", "60 minutes")))
    shop.refusal("longer", code=3)
    assert shop.run("rebase", "longer")[0] == shop.run("archive", "longer")[0] == 0
    assert "3 failures within 60 minutes" in shop.files()[ACCOUNTS]


@pytest.mark.parametrize(
    "second",
    [
        {"removed": "### Requirement: Lockout"},
        {"renamed": rename("Lockout", "Locking"), "modified": LONGER.replace("Lockout", "Locking")},
    ],
)
def test_a_changed_requirement_is_not_removed_or_replaced_under_another_name(shop, second):
    shop.write(by_hand("first", modified=FEWER) | by_hand("second", **second))
    shop.run("archive", "first")

    assert shop.refusal("second", code=3)["rule"] == "stale-base"


def test_changes_that_lose_nothing_archive_in_any_order(shop):
    shop.write(by_hand("fewer", modified=FEWER) | by_hand("same", modified=FEWER))
    shop.write(by_hand("other", modified=block("Sign in", "It SHALL be quick.")))
    shop.write(by_hand("name", renamed=rename("Lockout", "Locking")))

    assert [shop.run("archive", name)[0] for name in ("fewer", "other", "same", "name")] == [0] * 4
    assert FEWER.replace("Lockout", "Locking") in shop.files()[ACCOUNTS]


def test_a_change_written_after_an_archive_applies_over_it(shop):
    shop.write(by_hand("fewer", modified=FEWER))
    shop.run("archive", "fewer")
    shop.write(by_hand("longer", modified=LONGER))

    assert shop.run("archive", "longer")[0] == 0


def test_a_change_archived_elsewhere_since_this_one_was_created_is_noticed(shop):
    shop.write({ACCOUNTS: SHOP[ACCOUNTS].replace(LOCKOUT, FEWER)} | by_hand("archive/2026-03-02-fewer", modified=FEWER))
    shop.write(by_hand("longer", modified=LONGER))
    shop.write({"changes/longer/.openspec.yaml": "schema: spec-driven\ncreated: 2026-03-01\n"})

    shop.refusal("longer", code=3)
    assert shop.run("rebase", "longer")[0] == shop.run("archive", "longer")[0] == 0


def test_a_base_passed_in_or_on_file_catches_an_edit_to_the_spec():
    files = SHOP | by_hand("longer", modified=LONGER)
    base = base_of(files, "longer")
    edited = files | {ACCOUNTS: files[ACCOUNTS].replace(LOCKOUT, FEWER)}

    with pytest.raises(Blocked, match="has changed"):
        synced(edited, "longer", base)
    with pytest.raises(Blocked, match="has changed"):
        synced(edited | {f"changes/longer/{BASE_FILE}": write_base(base)}, "longer")
    assert "60 minutes" in synced(files | {ACCOUNTS: files[ACCOUNTS].replace("\n", "\r\n")}, "longer", base)[ACCOUNTS]


def test_a_requirement_that_was_renamed_does_not_pass_for_removed():
    files = SHOP | by_hand("name", renamed=rename("Lockout", "Locking"))
    files |= by_hand("drop", removed="### Requirement: Lockout")

    with pytest.raises(Blocked, match="not in the spec"):
        synced(synced(files, "name"), "drop", base_of(files, "drop"))


@pytest.mark.parametrize("damage", ["", "[]", '{"accounts": 1}', "<<<<<<< HEAD"])
def test_a_damaged_base_is_not_taken_for_none(shop, damage):
    shop.write(by_hand("longer", modified=LONGER) | {f"changes/longer/{BASE_FILE}": damage})

    assert shop.refusal("longer")["rule"] == "base-file"


@pytest.mark.parametrize("seed", range(20))
def test_a_second_sync_changes_nothing(seed):
    files = Generator(seed).folder(2, 1)
    base = base_of(files, "change-0")
    once = synced(files, "change-0", base)

    assert once != files
    assert synced(once, "change-0", base) == once


def test_a_change_that_was_synced_by_hand_still_archives(shop):
    sections = {"renamed": rename("Sign in", "Log in"), "removed": "### Requirement: Lockout", "added": block("Reset")}
    shop.write(once := synced(SHOP | by_hand("tidy", **sections), "tidy"))

    code, report = shop.run("archive", "tidy")
    assert (code, report["specs"], shop.files()[ACCOUNTS]) == (0, [], once[ACCOUNTS])


def test_a_second_archive_changes_nothing(shop):
    shop.write(by_hand("drop", removed="### Requirement: Lockout"))
    shop.run("archive", "drop")
    once = shop.files()

    code, report = shop.run("archive", "drop")
    assert (code, report["already_archived"], shop.files()) == (0, True, once)


def test_changes_that_stand_on_one_another_are_valid_and_archive_only_in_order(shop):
    stack, files, states = {}, SHOP, []
    for name in "432":
        change = by_hand(f"to-{name}", modified=LOCKOUT.replace("5 failures", f"{name} failures"))
        change[f"changes/to-{name}/{BASE_FILE}"] = write_base(base_of(files | change, f"to-{name}"))
        stack |= change
        files = synced(files | change, f"to-{name}")
        states.append({ACCOUNTS: files[ACCOUNTS]})
    shop.write(stack)

    for state in (*states, SHOP):
        shop.write(state)
        assert shop.run("validate", "--strict", "--type", "change")[0] == 0
    assert shop.refusal("to-3", code=3)["rule"] == "stale-base"
    reports = [shop.run("archive", f"to-{name}") for name in "432"]

    assert [code for code, _ in reports] == [0] * 3
    assert [issue["message"] for issue in reports[1][1]["issues"]] == []
    assert "2 failures" in shop.files()[ACCOUNTS]
