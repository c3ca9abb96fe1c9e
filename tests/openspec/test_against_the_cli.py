"""The real OpenSpec CLI is the oracle."""

import time

import pytest

from devloop.openspec.bases import BASE_FILE
from devloop.openspec.contents import Contents, spec_path
from devloop.openspec.findings import passes
from devloop.openspec.model import difference
from devloop.openspec.reading import read_spec
from devloop.openspec.validation import STRICTER, validate_change, validate_spec
from devloop.openspec.writing import write_spec
from tests.support.openspec import (
    Generator,
    change_files,
    devloop_spec,
    lay_out,
    needs_openspec,
    openspec,
    snapshot,
    verdicts,
)

pytestmark = needs_openspec


def specs_in(project):
    return {path: read_spec(text) for path, text in snapshot(project).items() if text and path.startswith("specs/")}


def test_whatever_we_write_passes_their_strict_validation(tmp_path):
    code, report = openspec(lay_out(tmp_path, Generator(1).folder(40, 20)), "validate", "--all", "--strict")

    assert [item for item in report["items"] if item["issues"]] == []
    assert (code, len(report["items"])) == (0, 60)


@pytest.mark.parametrize("seed", range(3))
def test_both_archive_a_change_to_the_same_specs(tmp_path, monkeypatch, seed):
    # Each names the archive for its own today, so both run where it is noon.
    monkeypatch.setenv("TZ", f"Etc/GMT{time.gmtime().tm_hour - 12:+}")
    generator = Generator(seed)
    before = {name: generator.spec() for name in ("retired", "nested/area", "账户", *map("area-{}".format, range(12)))}
    revised = {name: generator.revise(spec) for name, spec in before.items()}
    new = generator.spec()
    revised |= {"retired": (None, difference(before["retired"], None)), "new": (new, difference(None, new))}
    files = {spec_path(name): write_spec(name, spec) for name, spec in before.items()}
    files |= change_files("改版", {name: delta for name, (_, delta) in revised.items()}, retire=True)
    if seed == 0:
        files = {path: "\ufeff" * path.startswith("specs") + text.replace("\n", "\r\n") for path, text in files.items()}
    ours, theirs = lay_out(tmp_path / "ours", files), lay_out(tmp_path / "theirs", files)

    assert devloop_spec(ours, "archive", "改版")[0] == 0
    assert openspec(theirs, "archive", "改版", "--yes")[0] == 0

    assert specs_in(ours) == specs_in(theirs)
    assert {path for path in snapshot(ours) if not path.endswith(BASE_FILE)} == snapshot(theirs).keys()
    assert {path: (spec.purpose, set(spec.requirements)) for path, spec in specs_in(ours).items()} == {
        spec_path(name): (spec.purpose, set(spec.requirements)) for name, (spec, _) in revised.items() if spec
    }


def damaged_folder(seed):
    generator = Generator(seed)
    files = generator.folder(150, 100)
    for path in files:
        if path.endswith(("spec.md", "tasks.md")) and generator.random.random() < 0.6:
            files[path] = generator.damage(files[path])
    return files


def test_on_damaged_files_we_agree_or_are_stricter_by_a_named_rule(tmp_path):
    files = damaged_folder(7)
    contents = Contents(files)
    found = {("spec", name): validate_spec(contents, name) for name in contents.capabilities}
    found |= {("change", name): validate_change(contents, change) for name, change in contents.changes.items()}
    lay_out(tmp_path, files)

    for mode in ([], ["--strict"]):
        theirs = verdicts(openspec(tmp_path, "validate", "--all", *mode)[1])
        assert set(theirs.values()) == {True, False}
        for item, valid in theirs.items():
            heeded = [finding for finding in found[item] if not (valid and finding.rule in STRICTER)]
            assert passes(heeded, strict=bool(mode)) == valid, (item, found[item])


def test_they_ignore_the_base_that_we_record(tmp_path):
    lay_out(tmp_path, Generator(2).folder(2, 1))
    assert devloop_spec(tmp_path, "rebase", "change-0")[0] == 0
    assert "changes/change-0/.devloop-base.json" in snapshot(tmp_path)

    assert openspec(tmp_path, "validate", "--all", "--strict")[0] == 0
    assert openspec(tmp_path, "archive", "change-0", "--yes")[0] == 0
