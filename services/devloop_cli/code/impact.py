"""`devloop code impact`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from devloop_cli.code.inputs import Diff, GlossaryPath, Repo, Requirement, analysis_of, span_asked
from devloop_cli.code.output import print_json, print_lines
from devloop_cli.options import Json
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact import AffectedTest, Impact, impact_of_diff, impact_of_requirement
from devloop_indexer.code.project_files import read_glossary
from devloop_indexer.code.search import Glossary


def impact(
    *,
    requirement: Requirement = None,
    diff: Diff = None,
    repo: Repo = Path(),
    limit: int = 20,
    glossary: GlossaryPath = None,
    as_json: Json = False,
) -> None:
    """List the files and tests that a requirement or a diff touches, with the evidence and a risk.

    Parameters
    ----------
    limit
        The most files to list for a requirement. A diff's list is whole.
    as_json
        Print the result as JSON.
    """
    _, found = impact_asked(repo, requirement, diff, read_glossary(glossary) if glossary else None, limit)
    if as_json:
        print_json(found)
    else:
        print_lines(_summary(found))


def impact_asked(
    repo: Path, requirement: str | None, diff: list[str] | None, glossary: Glossary | None, limit: int = 20
) -> tuple[Analysis, Impact]:
    span, analysis = span_asked(requirement, diff), analysis_of(repo)
    if requirement is not None:
        return analysis, impact_of_requirement(analysis, requirement, glossary, limit)
    return analysis, impact_of_diff(analysis, span)


def listed_tests(tests: Sequence[AffectedTest]) -> Iterator[str]:
    yield f"Tests ({len(tests):,})" if tests else "No existing test was found for it."
    for test in tests:
        yield from (f"  {test.priority} {test.path}", f"       {test.why}")


def _summary(found: Impact) -> Iterator[str]:
    yield from (f"Risk: {found.risk}", *(f"  {reason}" for reason in found.reasons), "")
    for level in ("direct", "indirect", "possible"):
        if files := [file for file in found.files if file.level == level]:
            yield f"{level.capitalize()} ({len(files):,})"
            for file in files:
                yield f"  {file.score:.2f} {file.path}" + (f":{file.line}" if file.line else "")
                yield f"       {file.why}"
            yield ""
    yield from listed_tests(found.tests)
    yield from ("", *found.notes) if found.notes else ()
