"""Moving in from OpenSpec, and out again."""

import json

import pytest

from devloop.openspec.contents import spec_path
from devloop.openspec.writing import write_spec
from devloop.project.errors import Invalid, TooLarge
from devloop_gateway.documents import read_document
from tests.changes.exports import applied, archive_all, compare_archives, exported, main_specs
from tests.documents.reading import zipped
from tests.support.devloop import command
from tests.support.openspec import ACCOUNTS, HEAD, SHOP, Generator, block, lay_out, needs_openspec, snapshot

RICH = """### Requirement: The `--json` flag
The command SHALL print **JSON**. It MUST NOT print colour:

```sh
### Requirement: Not one
shop list --json
```

#### Scenario: No orders
- **WHEN** there are no orders
- **THEN** it prints:
  - `[]`
"""
# They repeat and contradict the accounts' requirements, and are no less their own.
ADMIN = HEAD + "\n".join(
    (RICH, block("Sign in"), block("Lockout", "The shop SHALL lock an account after 2 failures within 10 minutes."))
)
FOLDER = {
    **SHOP,
    "specs/tools/admin/spec.md": f"{ADMIN}\n## Notes\n\nKept for later.\n",
    "specs/订单/spec.md": HEAD + block("取消订单", "系统 SHALL 允许取消订单。", "未发货"),
}


def send(project, files, name="openspec.zip"):
    return project.upload(name, zipped({f"shop/openspec/{path}": text for path, text in files.items()}))


def moved_in(server, files):
    project = server.project()
    assert send(project, files)["outcome"] == "published"
    assert project.items("/interventions") == []
    project.accept()
    archive_all(project)
    return project


def edited(files, old, new):
    assert old in files[ACCOUNTS]
    return files | {ACCOUNTS: files[ACCOUNTS].replace(old, new)}


@pytest.mark.parametrize("engine", ["server", "claude"])
def test_each_requirement_comes_in_as_one_and_goes_out_as_it_was_typed(request, engine):
    ignored = {"changes/next/specs/more/spec.md": ADMIN, "project.md": "Notes"}
    project = moved_in(request.getfixturevalue(engine), FOLDER | ignored)

    requirements = project.items("/requirements")
    assert (len(requirements), len({one["feature_id"] for one in requirements})) == (7, 3)
    story = project.story_of(project.requirement("取消")["id"])
    assert (story["title"], [one["text"] for one in story["criteria"]]) == (
        "取消订单",
        ["未发货: WHEN asked THEN done"],
    )
    assert FOLDER.items() <= exported(project).items()


@needs_openspec
def test_awkward_specs_and_their_revision_survive_both_tools(server, tmp_path):
    generator = Generator(7)
    specs = {f"area-{number}": generator.spec(3) for number in range(2)}
    files = {spec_path(name): write_spec(name, spec) for name, spec in specs.items()}
    project = moved_in(server, files)
    assert main_specs(exported(project)) == main_specs(files)

    files[spec_path("area-0")] = write_spec("area-0", generator.revise(specs["area-0"])[0])
    applied(project, send(project, files))

    assert compare_archives(project, tmp_path)[0] == {}
    assert main_specs(exported(project)) == main_specs(files)


def test_a_revised_folder_asks_about_what_changed_or_went_and_nothing_else(server):
    project = moved_in(server, FOLDER)
    assert send(project, FOLDER, "again.zip")["outcome"] == "unchanged"
    revised = edited(edited(FOLDER, "Sign out", "Log out"), block("Sign in"), block("Sign in").replace("done", "in"))
    revised[ACCOUNTS] += "\n" + block("Delete account")
    del revised["specs/订单/spec.md"]

    result = send(project, revised)

    asked = sorted(one["requirement_ids"] for one in project.items("/interventions"))
    assert (result["outcome"], asked) == ("conflict", [["R-001", "R-003", "R-007"]])
    assert "+ “Log out” − “Sign out”" in str(project.items("/interventions"))
    applied(project, result)
    accounts, orders = archive_all(project)
    assert (accounts["added"], accounts["modified"]) == (["Delete account"], ["Sign in"])
    assert (accounts["renamed"], orders["retires"]) == ({"Sign out": "Log out"}, True)
    assert main_specs(exported(project)) == main_specs(revised)
    assert send(project, revised)["outcome"] == "unchanged"


def test_a_capability_with_notes_can_be_retired_and_indentation_counts_as_a_change(server):
    project = moved_in(server, FOLDER)
    revised = edited(FOLDER, block("Sign in"), block("Sign in").replace("- **THEN", "  - **THEN"))
    revised[ACCOUNTS] += "\n" + block("Delete account") + "\n### Rarely used\n"
    del revised["specs/tools/admin/spec.md"]

    applied(project, send(project, revised))

    accounts, admin = archive_all(project)
    assert (accounts["modified"], accounts["added"], admin["retires"]) == (["Sign in"], ["Delete account"], True)


def test_an_unchanged_copy_undoes_nothing_that_a_person_decided_since(server):
    project = moved_in(server, SHOP)
    stricter = edited(SHOP, "5 failures", "2 failures")
    stricter[ACCOUNTS] += "\n" + block("Delete account")
    project.decide(send(project, stricter), "keep")
    applied(project, project.remove("R-001"))
    applied(project, project.edit("R-003", text="The shop SHALL end the session at once."))
    texts = project.texts

    assert send(project, stricter)["outcome"] == "unchanged"

    assert project.texts == texts
    archive_all(project)
    signing_out = main_specs(exported(project))["accounts"]["Sign out"]
    assert "at once" in signing_out
    assert "#### Scenario: It works\n- **WHEN** asked\n- **THEN** done" in signing_out


def test_a_projects_own_export_can_be_edited_outside_and_sent_back(shop):
    archive_all(shop)
    files = exported(shop)
    assert send(shop, files)["outcome"] == "unchanged"

    files = edited(files, "after 5", "after 8")
    applied(shop, send(shop, files))

    assert shop.texts["R-001"] == "Lock an account after 8 failed logins."
    archive_all(shop)
    assert main_specs(exported(shop)) == main_specs(files)


def test_a_lone_spec_finds_its_capability_by_its_title_and_gains_what_openspec_would_miss(server):
    project = moved_in(server, {"specs/login/spec.md": SHOP[ACCOUNTS]})
    assert project.upload("spec.md", SHOP[ACCOUNTS])["outcome"] == "unchanged"
    loose = (
        "# Gift cards Specification\n## Purpose\nTBD\n## Requirements\n### Requirement: Top up\nIt can be topped up."
    )

    result = project.upload("spec.md", loose)

    assert result["outcome"] == "published"
    project.settled()
    archive_all(project)
    top_up = main_specs(exported(project))["gift-cards"]["Top up"]
    assert all(part in top_up for part in ("SHALL", "It can be topped up.", "#### Scenario:"))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({ACCOUNTS: HEAD + block("A") + "### Requirement：B\n"}, f"line 14 of {ACCOUNTS}"),
        ({ACCOUNTS: HEAD + block("A") + block("A")}, "twice"),
        ({ACCOUNTS: HEAD + block("A", "```") + block("B")}, "never closed"),
        ({ACCOUNTS: HEAD + block("A") + "## Later\n" + block("B")}, "outside the Requirements"),
        ({ACCOUNTS: ""}, "is empty"),
        ({ACCOUNTS: " " * 30_000_000}, "more text than the limit"),
        ({ACCOUNTS: ADMIN, "specs/Accounts/spec.md": ADMIN}, "clashes"),
        ({"specs/c:/spec.md": ADMIN}, "no portable name"),
        ({"specs/../../x/spec.md": ADMIN}, "a zip of openspec/specs"),
        ({f"a/openspec/{ACCOUNTS}": ADMIN, f"b/openspec/{ACCOUNTS}": ADMIN}, "several OpenSpec folders"),
        ({f"specs/{number}/spec.md": "" for number in range(2001)}, "2,001 capabilities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_zip_that_would_lose_a_requirement_or_cost_too_much_is_refused(files, cause):
    with pytest.raises((Invalid, TooLarge), match=cause):
        read_document("specs.zip", zipped(files))


def test_a_text_in_the_joined_form_names_no_path_outside_the_folder():
    with pytest.raises(Invalid, match="no portable name"):
        read_document("brief.md", f"# OpenSpec capability: ../../x\n\n{ADMIN}".encode())


def test_the_command_leaves_the_same_specs_in_its_folder_and_never_writes_over_theirs(tmp_path):
    theirs = lay_out(tmp_path / "shop", FOLDER)
    before = snapshot(theirs)

    assert "is not DevLoop's" in command("spec", "import", "--out", ".", cwd=theirs).stderr
    done = command("spec", "import", theirs, "--out", tmp_path / "out", "--json")

    assert (done.returncode, json.loads(done.stdout)["ok"]) == (0, True), done.stderr
    assert FOLDER.items() <= snapshot(tmp_path / "out").items()
    assert snapshot(theirs) == before
