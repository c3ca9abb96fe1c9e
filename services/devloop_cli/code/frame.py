"""What every code command does: take --repo, analyse it, and print."""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from devloop_indexer.code.analysis import Analysis, analyze
from devloop_indexer.code.model import plain

Repo = Annotated[Path, Parameter(name="--repo", help="The repository, or a folder in it.")]

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def analysis_of(repo: Path) -> Analysis:
    analysis = analyze(repo)
    for warning in analysis.warnings:
        print(warning, file=sys.stderr)
    return analysis


def print_json(report: object) -> None:
    """Structs become objects."""
    print(json.dumps(plain(report), indent=2))


def print_lines(lines: Iterable[str]) -> None:
    """A repository's names and text cannot steer the terminal."""
    text = "\n".join(_CONTROL.sub("\ufffd", line.expandtabs(4)) for line in lines)
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
