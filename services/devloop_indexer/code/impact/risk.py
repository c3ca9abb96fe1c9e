"""A risk, and the findings that it follows from. Not knowing is never "low"."""

import re
from collections.abc import Iterator, Mapping, Sequence

from devloop.text.counts import counted
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact.model import Risk
from devloop_indexer.code.impact.reach import Step, namesakes
from devloop_indexer.code.kinds import kind_of
from devloop_indexer.code.languages import PARSED, is_test, language_of
from devloop_indexer.code.model import File
from devloop_indexer.code.search.index import name_of

Finding = tuple[Risk, str]

IMPORTERS = (3, 10)
DEPENDANTS = (20, 100)
CHANGED = (10, 30)
"""Each pair is where medium starts, and where high does."""

_ORDER: tuple[Risk, ...] = ("high", "medium", "unknown", "low")
_WIDE = re.compile(
    r"(^|/)(package\.json|pyproject\.toml|requirements[\w.-]*\.txt|go\.mod|pom\.xml|build\.gradle(\.kts)?|Cargo\.toml"
    r"|tsconfig[\w.]*\.json|Dockerfile)$|[.-]lock(\.json|\.yaml)?$|(^|/)(migrations?|alembic)/|\.(sql|proto)$"
)


def risk_of(
    analysis: Analysis, steps: Mapping[str, Step], known: Sequence[Finding] = ()
) -> tuple[Risk, tuple[str, ...]]:
    findings = sorted([*known, *_findings(analysis, steps)], key=lambda finding: _ORDER.index(finding[0]))
    return findings[0][0], tuple(reason for _, reason in findings)


def listed(paths: Sequence[str]) -> str:
    return ", ".join(paths[:3]) + (f" and {len(paths) - 3:,} more" if len(paths) > 3 else "")


def _findings(analysis: Analysis, steps: Mapping[str, Step]) -> Iterator[Finding]:
    direct = [
        analysis.files.get(path) or File(path, language_of(path), 0, "", is_test=is_test(path))
        for path, step in steps.items()
        if not step.distance
    ]
    product = [file for file in direct if kind_of(file) not in {"test", "doc", "translation"}]
    users = [step for path, step in steps.items() if step.distance and not analysis.files[path].is_test]
    importers = sum(step.distance == 1 for step in users)
    if importers:
        yield _graded(importers, IMPORTERS), f"It is imported by {counted(importers, 'other file')}, besides tests."
    elif product:
        yield "low", "No other code imports it."
    else:
        yield "low", "Only tests, documents or translations are directly affected."
    if importers < IMPORTERS[0] and (all_users := sum(step.distance == 1 for step in steps.values())) >= IMPORTERS[1]:
        yield "medium", f"With tests, {all_users:,} files import it."
    if code := [file.path for file in product if file.language in PARSED and file.path in analysis.files]:
        yield from _testedness(analysis, code)
        yield from _doubts(analysis, code)
    if len(users) > importers:
        yield _graded(len(users), DEPENDANTS), f"In all, {len(users):,} files depend on it."
    if len(product) >= CHANGED[0]:
        yield _graded(len(product), CHANGED), f"{len(product):,} files are directly affected."
    if wide := [file.path for file in product if _WIDE.search(file.path)]:
        yield "medium", f"Dependencies, the build or a schema are affected: {listed(wide)}."
    if unread := [file.path for file in product if file.language not in PARSED and not _WIDE.search(file.path)]:
        yield "unknown", f"Imports do not show everything that uses {listed(unread)}."


def _testedness(analysis: Analysis, code: list[str]) -> Iterator[Finding]:
    named = namesakes(analysis, code)
    tested = {*named, *(path for path in code if any(map(is_test, analysis.importers[path])))}
    if untested := [path for path in code if path not in tested]:
        yield "medium", f"No test imports, or is named after, {listed(untested)}."
    else:
        yield "low", "All the code that is directly affected has tests."


def _doubts(analysis: Analysis, code: list[str]) -> Iterator[Finding]:
    names = {name_of(path).partition(" ")[0] for path in code}
    unsure = [
        file.path
        for file in analysis.files.values()
        if any(
            each.resolution == "unresolved" and names.intersection(re.split("[/.]", each.text)) for each in file.imports
        )
    ]
    if unsure:
        yield "unknown", f"An import that could not be resolved may mean this code, in {listed(unsure)}."


def _graded(count: int, limits: tuple[int, int]) -> Risk:
    return "high" if count >= limits[1] else "medium" if count >= limits[0] else "low"
