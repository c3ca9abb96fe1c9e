"""The impact of a diff: what it changes, what imports that, and what usually changes with it."""

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact.changes import changes_of
from devloop_indexer.code.impact.history import history_of
from devloop_indexer.code.impact.model import AffectedFile, AffectedTest, Change, Impact
from devloop_indexer.code.impact.orphans import orphans
from devloop_indexer.code.impact.reach import Step, affected_tests, companions, reach
from devloop_indexer.code.impact.risk import Finding, listed, risk_of


def impact_of_diff(analysis: Analysis, span: str | None = None) -> Impact:
    """With no range, the working tree's changes. Nothing is left out. Imports are those of the files on disk."""
    changes = changes_of(analysis.root, span)
    if not changes:
        return Impact(
            (), (), "unknown", (f"{span or 'The working tree'} has no changes, so there is nothing to judge.",)
        )
    gone = {change.old_path or change.path: change for change in changes if change.status in {"deleted", "renamed"}}
    broken = orphans(analysis, gone)
    steps = reach(analysis, (one.path for one in changes), {gone[old].path: users for old, users in broken.items()})
    history = history_of(analysis)
    usual = companions(analysis, history, (name for each in changes for name in (each.path, each.old_path) if name))

    stale = {user: old for old, users in broken.items() for user in users}
    files = {change.path: AffectedFile(change.path, 1.0, _described(change), "direct") for change in changes}
    for path in dict.fromkeys([*steps, *usual]):
        if path not in files and not analysis.files[path].is_test:
            files[path] = _affected(analysis, path, steps.get(path), usual.get(path), stale.get(path))
    tests = affected_tests(analysis, steps, (AffectedTest(path, "P2", why) for path, (_, why) in usual.items()))
    known: list[Finding] = [
        ("high", f"{old} was {gone[old].status}, and is still imported by {listed(users)}.")
        for old, users in broken.items()
    ]
    notes = list(history.notes)
    if absent := [each.path for each in changes if each.status != "deleted" and each.path not in analysis.files]:
        known.append(("unknown", f"Not read, or not in this checkout: {listed(absent)}."))
    ranked = sorted(files.values(), key=lambda file: (-file.score, file.path))
    return Impact(tuple(ranked), tests, *risk_of(analysis, steps, known), tuple(changes), tuple(notes))


def _described(change: Change) -> str:
    return f"renamed from {change.old_path}" if change.old_path else change.status


def _affected(
    analysis: Analysis, path: str, step: Step | None, usual: tuple[float, str] | None, stale: str | None
) -> AffectedFile:
    if stale:
        return AffectedFile(path, 0.9, f"still imports {stale}, which is gone", "indirect")
    share, together = usual or (0, "")
    why = "; ".join(filter(None, [str(step or ""), together]))
    line = next((each.line for each in analysis.files[path].imports if step and step.via in each.targets), 0)
    score = round((0.6 / step.distance if step else 0.1) + 0.25 * share, 3)
    return AffectedFile(path, score, why, "indirect" if step and step.distance == 1 else "possible", line)
