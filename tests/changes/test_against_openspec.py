"""Exported changes, in the hands of the real CLI and of `devloop spec`."""

from pathlib import Path

import pytest

from tests.changes.exports import applied, archive_all, compare_archives, exported, main_specs, revise_in_every_way
from tests.support.openspec import devloop_spec, lay_out, needs_openspec

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.md"))


@needs_openspec
@pytest.mark.parametrize("brief", EXAMPLES, ids=lambda path: path.name)
def test_openspec_passes_our_changes_and_archives_them_as_we_do(server, brief, tmp_path):
    project = server.project()
    applied(project, project.upload(brief.name, brief.read_bytes()))
    project.accept()
    project.approve_change()
    revise_in_every_way(project)

    faults, updates = compare_archives(project, tmp_path)

    assert faults == {}
    assert all(any(one[verb] for one in updates) for verb in ("added", "modified", "renamed", "removed", "retires"))


def test_an_exported_delta_is_refused_over_a_requirement_that_has_changed_since(shop, tmp_path):
    archive_all(shop)
    applied(shop, shop.edit("R-001", text="Lock an account after 3 failed logins."))
    files = exported(shop)
    files["specs/accounts/spec.md"] = files["specs/accounts/spec.md"].replace("after 5", "after 9")

    code, report = devloop_spec(lay_out(tmp_path, files), "archive", "change-002")

    assert code
    assert "stale-base" in str(report)
    assert "after 9" in (tmp_path / "openspec/specs/accounts/spec.md").read_text()


def test_features_with_awkward_names_get_folders_of_their_own_and_keep_them(server):
    names = ["C++ tools", "C# tools", "订单管理", "订单管理！", "Archive"]
    things = ["an invoice", "a parcel", "a roster", "a permit", "a voucher"]
    lines = (f"## {name}\n- Clerks can print {thing}." for name, thing in zip(names, things, strict=True))
    project = server.project("# Desk", *lines, language="en")
    project.accept()
    archive_all(project)
    before = main_specs(exported(project))
    assert len(before) == len({one["feature_id"] for one in project.items("/requirements")}) >= 4

    applied(project, project.remove("R-001"))
    archive_all(project)

    assert main_specs(exported(project)) == {name: found for name, found in before.items() if name != "c-tools"}
