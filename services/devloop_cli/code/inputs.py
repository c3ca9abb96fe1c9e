"""What code commands take: a repository, a requirement or a diff, and files such as logs and maps."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from devloop.project.errors import Invalid
from devloop_indexer.code.analysis import Analysis, analyze
from devloop_indexer.code.reading import Unread, decode

Repo = Annotated[Path, Parameter(name="--repo", help="The repository, or a folder in it.")]
Requirement = Annotated[
    str | None,
    Parameter(name="--requirement", allow_leading_hyphen=True, help="What is wanted, in English or Chinese."),
]
Diff = Annotated[
    list[str] | None,
    Parameter(
        name="--diff",
        consume_multiple=True,
        help="A git range, such as main...HEAD. With none, the working tree's changes.",
    ),
]
GlossaryPath = Annotated[
    Path | None,
    Parameter(name="--glossary", help="A file of `term = name, name` lines or JSON, or a folder that `draft` made."),
]


def analysis_of(repo: Path) -> Analysis:
    analysis = analyze(repo)
    for warning in analysis.warnings:
        print(warning, file=sys.stderr)
    return analysis


def span_asked(requirement: str | None, diff: list[str] | None) -> str | None:
    """The git range, if one is given. It refuses anything but one requirement or one diff."""
    if (requirement is None) == (diff is None):
        raise Invalid("One of --requirement and --diff is needed.", remedy="Give a text, or a git range, not both.")
    if requirement and requirement.startswith("--") and " " not in requirement:
        raise Invalid(f"--requirement has no text before {requirement}.", remedy="Say what is wanted, in quotes.")
    if diff and len(diff) > 1:
        raise Invalid(f"--diff takes one range, and got {len(diff)}.", remedy="Join two commits as A..B.")
    return diff[0] if diff else None


def text_of(path: Path) -> str:
    """`-` is standard input."""
    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    try:
        # A test may print a stray NUL. UTF-16 and binary files have many.
        return decode(data.replace(b"\0", b"") if data.count(0) * 1000 <= len(data) else data)
    except Unread:
        raise Invalid(f"{path} is not text.", remedy="Unpack it, if it is an archive.") from None
