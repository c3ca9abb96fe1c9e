"""A project's changes, put through the real OpenSpec CLI and through DevLoop, for the tests and the benchmark."""

import io
import zipfile
from collections import Counter

from devloop.openspec.parsing import SpecFile
from tests.support.devloop import checked
from tests.support.openspec import lay_out, openspec, snapshot


def exported(project):
    """The export's `openspec/`, by the paths inside it."""
    archive = zipfile.ZipFile(io.BytesIO(checked(project.request("GET", "/export")).content))
    names = (name for name in archive.namelist() if name.startswith("openspec/"))
    return {name.removeprefix("openspec/"): archive.read(name).decode() for name in names}


def main_specs(files):
    """Capability → requirement → its text and scenarios."""
    return {
        path.removeprefix("specs/").removesuffix("/spec.md"): {one.name: one.content for one in SpecFile(text).blocks}
        for path, text in files.items()
        if path.startswith("specs/") and path.endswith("/spec.md")
    }


def archive_all(project):
    """Gives what each sync did."""
    updates = []
    for change in project.items("/changes"):
        if change["status"] not in ("archived", "superseded", "cancelled"):
            path = f"/changes/{change['id']}"
            assert project.post(f"{path}/validate")["issues"] == []
            project.post(f"{path}/approve")
            updates += project.post(f"{path}/sync")["updates"]
            project.post(f"{path}/archive")
    return updates


def applied(project, result):
    """Settles any conflict in favour of the new, and waits for the design."""
    assert result["ok"], result
    while waiting := [one for one in project.items("/interventions") if one["reason"] == "prd_conflict"]:
        project.decide(waiting[0], "replace")
    project.settled()


def revise_in_every_way(project):
    """Adds, modifies, renames and removes, empties the smallest capability, and drops a scenario."""
    chinese = project.get()["language"] == "zh"
    wanted = [one for one in project.items("/requirements", status="active") if one["kind"] != "out_of_scope"]
    smallest = Counter(one["feature_id"] for one in wanted).most_common()[-1][0]
    stories = [one for one in project.items("/stories") if one["feature_id"] != smallest]
    renamed, reworded, retested = stories[0], stories[1], stories[-1]
    ending = "（最多 7 次）" if chinese else " (at most 7 times)"
    key = reworded["requirement_ids"][0]
    applied(project, project.edit(key, text=project.texts[key] + ending))
    applied(project, project.edit(renamed["id"], title="新的 `名称` #1" if chinese else "A new `name` #1"))
    applied(project, project.edit(retested["id"], criteria=["Given a, when b, then c", "It is logged."]))
    applied(project, project.say("审计员可以导出操作日志。" if chinese else "Auditors can download the audit trail."))
    project.approve_change()
    applied(project, project.edit(retested["id"], criteria=["It is logged."]))
    for one in project.items("/requirements", status="active"):
        if one["feature_id"] == smallest:
            applied(project, project.remove(one["id"]))


def strict_failures(folder):
    _, report = openspec(folder, "validate", "--all", "--strict")
    assert report["items"], report
    return {item["id"]: item["issues"] for item in report["items"] if not item["valid"]}


def compare_archives(project, folder):
    """Archives the open changes both ways. Gives the faults, and what DevLoop's syncs did."""
    files = exported(project)
    theirs = lay_out(folder / "theirs", files)
    faults = strict_failures(theirs)
    for name in sorted({path.split("/")[1] for path in files if path.startswith("changes/change-")}):
        code, report = openspec(theirs, "archive", name, "--yes")
        if code:
            faults[f"archive {name}"] = report
    updates = archive_all(project)
    files = exported(project)
    faults |= strict_failures(lay_out(folder / "ours", files))
    ours, archived = main_specs(files), main_specs(snapshot(theirs))
    faults |= {name: "differs" for name in ours.keys() | archived.keys() if ours.get(name) != archived.get(name)}
    return faults, updates
