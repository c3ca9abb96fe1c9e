"""What an argument means: a file or a sentence."""

import os
import re
import sys
from pathlib import Path

from devloop.contracts import limits
from devloop.contracts.patterns import STANDARD_INPUT
from devloop.project.errors import NotFound
from devloop_cli.spec_folders import joined_specs

_SUFFIX = r"\.(?:md|markdown|txt|rst|docx?|pdf|xls[xm]?|ods|[ct]sv|html?|json|zip|feature)"
_PATH = re.compile(
    rf"(?i).*{_SUFFIX}|(?:\.{{1,2}}|~|[a-z]:)[/\\].*|[./~]\S*|(?=[!-~]++$)(?:.*[/\\].*|.+\.[a-z][a-z0-9]{{1,7}})"
)
_SENTENCE = re.compile(
    r"(?i)\b(?:can|cannot|must|shall|should|will|is|are|wants?|needs?) |^(?:add|allow|export|import|let|make|use) "
    r"|[，。；]|可以|必须|应该|不得|^支持"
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
    if _looks_like_a_path(argument.strip()):
        raise NotFound(f"There is no file {argument}.", remedy="Check its name, or give the brief as a sentence.")
    return None


def _looks_like_a_path(argument: str) -> bool:
    """A mistyped file name must not become the brief of a project. A sentence may still end in a file's name."""
    folder, slash, _ = argument.partition("/")
    in_folder = bool(slash) and os.path.isdir(folder) and "\n" not in argument  # noqa: PTH112 - as above
    return (in_folder or bool(_PATH.fullmatch(argument))) and not _SENTENCE.search(argument)
