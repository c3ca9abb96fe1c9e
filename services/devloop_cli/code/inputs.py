"""The files that code commands are handed: logs and maps."""

import sys
from pathlib import Path

from devloop.project.errors import Invalid
from devloop_indexer.code.reading import Unread, decode


def text_of(path: Path) -> str:
    """`-` is standard input."""
    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    try:
        # A test may print a stray NUL. UTF-16 and binary files have many.
        return decode(data.replace(b"\0", b"") if data.count(0) * 1000 <= len(data) else data)
    except Unread:
        raise Invalid(f"{path} is not text.", remedy="Unpack it, if it is an archive.") from None
