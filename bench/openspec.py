"""`python -m bench.openspec [FOLDER]`: `devloop spec validate` against the OpenSpec CLI, in verdicts and CPU time."""

import resource
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from devloop.openspec.folder import find_root
from devloop.openspec.validation import STRICTER
from tests.support.openspec import Generator, devloop_spec, lay_out, openspec, verdicts

ROUNDS = 7


def compare(project: Path) -> bool:
    """True unless a verdict differs for no named reason."""
    explained = True
    for mode, failing in (([], ("ERROR",)), (["--strict"], ("ERROR", "WARNING"))):
        theirs = verdicts(openspec(project, "validate", "--all", *mode)[1])
        report = devloop_spec(project, "validate", "--all", *mode)[1]
        ours = verdicts(report)
        issues = {(item["type"], item["id"]): item["issues"] for item in report["items"]}
        items = sorted(theirs.keys() | ours.keys())
        different = [item for item in items if ours.get(item) != theirs.get(item)]
        print(
            f"{'strict' if mode else 'normal'}: {len(items) - len(different)} of {len(items)} verdicts agree "
            f"(OpenSpec fails {sum(not valid for valid in theirs.values())})"
        )
        for item in different:
            rules = {issue["rule"] for issue in issues.get(item, ()) if issue["level"] in failing}
            named = bool(rules) and rules <= set(STRICTER)
            explained &= named
            print(f"  {' '.join(item)}: {'stricter' if named else 'UNEXPLAINED'} ({', '.join(sorted(rules))})")
    return explained


def time_both(project: Path) -> None:
    """In turns, so that a busy machine slows both alike."""
    rounds = [[_cpu_seconds(tool, project) for tool in (devloop_spec, openspec)] for _ in range(ROUNDS)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    print(f"CPU, median of {ROUNDS}: DevLoop {ours:.3f} s, OpenSpec {theirs:.3f} s, ratio {ours / theirs:.2f}")


def _cpu_seconds(tool, project: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    tool(project, "validate", "--all", "--strict")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int | str:
    if not shutil.which("openspec"):
        return "The OpenSpec CLI is not on PATH. Run `npm install -g @fission-ai/openspec@1.13.2`."
    with tempfile.TemporaryDirectory() as scratch:
        if not sys.argv[1:]:
            project = lay_out(Path(scratch), Generator(1).folder(capabilities=40, changes=20))
        elif (root := find_root(Path(sys.argv[1]))) and root.name == "openspec":
            project = root.parent
        else:
            return f"There is no folder named openspec at or above {sys.argv[1]}."
        explained = compare(project)
        time_both(project)
    return 0 if explained else 1


if __name__ == "__main__":
    sys.exit(main())
