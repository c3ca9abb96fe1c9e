"""`python -m bench.openspec_export BRIEF...`: each brief's changes, validated and archived by the real OpenSpec CLI."""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.changes.exports import applied, compare_archives, revise_in_every_way
from tests.support.devloop import Server, running

VERBS = ("added", "modified", "renamed", "removed", "retires")


def check(server: Server, brief: Path, folder: Path) -> bool:
    project = server.project()
    applied(project, project.upload(brief.name, brief.read_bytes()))
    project.accept()
    project.approve_change()
    revise_in_every_way(project)
    faults, updates = compare_archives(project, folder)
    counts = {verb: sum(one[verb] if verb == "retires" else len(one[verb]) for one in updates) for verb in VERBS}
    done = ", ".join(f"{count} {verb}" for verb, count in counts.items())
    print(f"{brief.name}: {faults or 'agrees'} ({done})", flush=True)
    return not faults


def main(paths: list[Path]) -> int:
    briefs = [one for path in paths for one in (sorted(path.rglob("*.*")) if path.is_dir() else [path])]
    if not briefs or not shutil.which("openspec"):
        sys.exit("Name briefs or folders of them, and put the OpenSpec CLI on PATH.")
    with tempfile.TemporaryDirectory() as scratch, running(Path(scratch, "data")) as server:
        agreed = [check(server, brief, Path(scratch, str(number))) for number, brief in enumerate(briefs)]
    print(f"{sum(agreed)} of {len(agreed)} pass validate --strict and archive alike.")
    return int(not all(agreed))


if __name__ == "__main__":
    sys.exit(main(list(map(Path, sys.argv[1:]))))
