"""What every code command does: take --repo, analyse it, and print."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from devloop_cli.terminal.text import show_lines
from devloop_indexer.code.analysis import Analysis, analyze
from devloop_indexer.code.model import plain

Repo = Annotated[Path, Parameter(name="--repo", help="The repository, or a folder in it.")]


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
    show_lines(line.expandtabs(4) for line in lines)
