"""What code commands print."""

import json
from collections.abc import Iterable, Sequence

from devloop_cli.terminal.text import show_lines
from devloop_indexer.code.model import plain


def print_json(report: object) -> None:
    """Structs become objects."""
    print(json.dumps(plain(report), indent=2))


def print_lines(lines: Iterable[str]) -> None:
    """A repository's names and text cannot steer the terminal."""
    show_lines(line.expandtabs(4) for line in lines)


def first(items: Sequence[str], most: int | None, flag: str) -> list[str]:
    """With a last line that says how many are left out, and which flag lists them."""
    if most is None or len(items) <= most:
        return list(items)
    return [*items[:most], f"and {len(items) - most:,} more; {flag} lists them"]
