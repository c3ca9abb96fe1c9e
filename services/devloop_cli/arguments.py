"""What an argument means: a file or a sentence."""

import os
import re
import sys
from pathlib import Path

from devloop.contracts import limits
from devloop.contracts.patterns import STANDARD_INPUT
from devloop.project.errors import NotFound
from devloop_cli.spec_folders import joined_specs

# A mistyped file name must not become the brief of a project.
_LOOKS_LIKE_A_FILE = re.compile(
    r"[./~]\S*|\S+\.[A-Za-z]{2,8}|.*\.(md|txt|docx|pdf|xlsx)|\S*/.*\.(md|txt|docx|pdf|csv|xlsx|html)", re.ASCII
)


def named_file(argument: str) -> tuple[str, bytes] | None:
    """Its name and content, or None for a sentence."""
    if argument == "-":
        return STANDARD_INPUT, sys.stdin.buffer.read(limits.DOCUMENT_BYTES + 1)
    if os.path.exists(argument):  # noqa: PTH110 - Path.exists raises on a text that is too long for a name.
        if (path := Path(argument)).is_dir():
            return joined_specs(path)
        if (size := path.stat().st_size) > limits.DOCUMENT_BYTES:
            # The readers are slow to import, and a client needs them only for this refusal.
            from devloop_gateway.documents import check_size

            check_size(path.name, size)
        with path.open("rb") as file:
            return path.name, file.read(limits.DOCUMENT_BYTES + 1)
    if _LOOKS_LIKE_A_FILE.fullmatch(argument):
        raise NotFound(f"There is no file {argument}.", remedy="Check its name, or give the brief as a sentence.")
    return None
