"""`python -m bench.code_speed [--repo DIR]`: the CPU time and memory of whole `devloop code` commands."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench.code_corpus import generate
from devloop_indexer.code.languages import PARSED
from devloop_indexer.code.snapshot import CLOCK_GRAIN_NS
from tests.support.repos import Repo

ROUNDS = 5
SMALL, LARGE = 1_500, 15_000
QUERY = "cancel an order and refund the payment"
ADDITIONS = {
    "typescript": "export function Added{}() {{}}",
    "javascript": "export function Added{}() {{}}",
    "python": "def Added{}(): pass",
    "go": "func Added{}() {{}}",
    "java": "class Added{} {{}}",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(repo: Repo, *arguments: str) -> tuple[Cost, dict]:
    """The cost includes the interpreter's start, and git."""
    command = [Path(sys.executable).with_name("devloop"), "code", *arguments, "--repo", repo.root, "--json"]
    with subprocess.Popen(command, env=os.environ | {"XDG_CACHE_HOME": str(repo.cache)}, stdout=subprocess.PIPE) as job:
        printed = job.stdout.read()
        _, status, usage = os.wait4(job.pid, 0)
    if status:
        sys.exit(f"`devloop code {arguments[0]}` failed.")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(usage.ru_utime + usage.ru_stime, peak), json.loads(printed)


def measure(repo: Repo, edited: str, language: str) -> tuple[int, dict[str, Cost]]:
    numbers = count()

    def rounds(*arguments: str, before=lambda: None, times: int = ROUNDS) -> Cost:
        costs = []
        for _ in range(times):
            before()
            costs.append(run(repo, *arguments)[0])
        return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))

    def edit() -> None:
        """A new exported name is the dearest edit: every import in the repository is resolved again."""
        with (repo.root / edited).open("a") as file:
            print("\n" + ADDITIONS[language].format(next(numbers)), file=file)

    # Files this new are read again on every run, as they would not be in a working checkout.
    time.sleep(CLOCK_GRAIN_NS / 1e9)
    costs = {"cold analysis": rounds("analyze", before=lambda: shutil.rmtree(repo.cache, ignore_errors=True), times=3)}
    costs["analysis, nothing changed"] = rounds("analyze")
    costs["analysis after one edit"] = rounds("analyze", before=edit)
    costs["first search, which builds its index"] = rounds("search", QUERY, times=1)
    costs["search"] = rounds("search", QUERY)
    costs["search after one edit"] = rounds("search", QUERY, before=edit)
    return run(repo, "analyze")[1]["files"], costs


def report(title: str, files: int, costs: dict[str, Cost]) -> None:
    print(f"{title}: {files:,} files, {files / costs['cold analysis'].seconds:,.0f} a CPU second when cold")
    for name, cost in costs.items():
        print(f"  {name:38}{cost.seconds:7.2f} s{cost.megabytes:6.0f} MB", flush=True)


def generated(scratch: Path, size: int) -> dict[str, Cost]:
    generate(root := scratch / str(size), size)
    edited = min(root.glob("web/src/*/service.ts")).relative_to(root)
    files, costs = measure(Repo(root), str(edited), "typescript")
    report("Generated", files, costs)
    return costs


def real(scratch: Path, source: Path) -> str | None:
    """On a copy, because it edits a file: the one of median size."""
    ignored = shutil.ignore_patterns(".git", "node_modules", ".venv")
    repo = Repo(shutil.copytree(source, scratch / "copy", symlinks=True, ignore=ignored))
    files = sorted((each for each in repo.analyze().files.values() if each.language in ADDITIONS), key=lambda f: f.size)
    if not files:
        return f"{source} has no code to edit, in {', '.join(sorted(PARSED))}."
    edited = files[len(files) // 2]
    report(source.name, *measure(repo, edited.path, edited.language))
    return None


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repo", type=Path, help="a real repository, in place of the generated ones")
    source = parser.parse_args().repo
    with tempfile.TemporaryDirectory() as scratch:
        if source:
            return real(Path(scratch), source.resolve()) if source.is_dir() else f"{source} is not a folder."
        small, large = (generated(Path(scratch), size) for size in (SMALL, LARGE))
    print(f"{LARGE:,} files against {SMALL:,}:")
    for name in small:
        print(f"  {name:38}{large[name].seconds / small[name].seconds:7.1f} times")
    return None


if __name__ == "__main__":
    sys.exit(main())
