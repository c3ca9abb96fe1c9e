"""`devloop code diagnose`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from devloop.project.errors import Invalid
from devloop.text.counts import counted
from devloop_cli.code.inputs import Repo, analysis_of, text_of
from devloop_cli.code.output import first, print_json, print_lines
from devloop_cli.options import Json
from devloop_indexer.code.diagnosis import diagnose as diagnosing
from devloop_indexer.code.diagnosis.diagnose import Failure, Frame
from devloop_indexer.code.project_files import read_requirements

SHOWN = 5


def diagnose(
    file: Annotated[Path, Parameter(allow_leading_hyphen=True)] = Path("-"),
    /,
    *,
    project: Path | None = None,
    repo: Repo = Path(),
    as_json: Json = False,
) -> None:
    """Trace each failure of a test run to its source, the recent changes there, and its requirements.

    Parameters
    ----------
    file
        The output of pytest, Jest, Vitest, Playwright, JUnit or go test, as text, JSON or XML; - is standard input.
    project
        A folder that `devloop draft` made, for its requirements.
    as_json
        Print the result as JSON.
    """
    if str(file) == "-" and sys.stdin.isatty():
        raise Invalid("There is no output to read.", remedy="Name a file, or pipe: pytest 2>&1 | devloop code diagnose")
    # Reading first lets a piped test run finish before the files are looked at.
    output = text_of(file)
    found = diagnosing.diagnose(analysis_of(repo), output, read_requirements(project) if project else ())
    if as_json:
        print_json(found)
        return
    count = len(found.failures)
    lines = [f"{counted(count, 'failure')}." if count else "No test failed.", *found.warnings]
    print_lines([*lines, *(line for failure in found.failures for line in _described(failure))])


def _described(failure: Failure) -> Iterator[str]:
    yield ""
    yield (failure.test or "Stack trace") + (f" ({failure.test_file})" if failure.test_file else "")
    others = [frame for frame in failure.frames if frame is not failure.blamed]
    rows = {
        "Error": [failure.message] if failure.message else [],
        "Source": [_place(failure.blamed), f"  {failure.blamed.code}"] if failure.blamed else [failure.note],
        "Stack": [_place(frame) for frame in others],
        "Test imports": list(failure.test_imports),
        "Changes": [
            f"{each.path}, this {each.touches}: "
            + (f"{each.commit[:8]} {each.date} {each.subject} ({each.author})" if each.commit else "not committed")
            for each in failure.changes
        ],
        "Requirements": [f"{each.id} {each.text} ({each.why})" for each in failure.requirements],
    }
    for title, items in rows.items():
        yield from (f"  {'' if at else title:<13} {item}" for at, item in enumerate(first(items, SHOWN, "--json")))


def _place(frame: Frame) -> str:
    doubt = f" (or {', '.join(frame.alternatives[:SHOWN])})" if frame.alternatives else ""
    return f"{frame.path}:{frame.line}{f' in {frame.function}' if frame.function else ''}{doubt}"
