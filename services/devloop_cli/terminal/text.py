"""Others' text, made safe for a terminal."""

import re
import sys
from collections.abc import Iterable, Sequence

from devloop.contracts.patterns import TERMINAL_ESCAPE

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_NOT_TEXT = re.compile(f"[{_CONTROLS}\u200b-\u200d\u2060\ufeff]")
_NOT_IN_A_LINE = re.compile(f"[{_CONTROLS}\t\n]")


def printable(text: str) -> str:
    """It cannot drive a terminal, and the gateway takes it."""
    return _NOT_TEXT.sub("", TERMINAL_ESCAPE.sub("", re.sub(r"\r\n?", "\n", text))).strip()


def show_lines(lines: Iterable[str]) -> None:
    """A control character leaves a mark, since a name without it would be another name."""
    text = "\n".join(_NOT_IN_A_LINE.sub("\ufffd", line) for line in lines)
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def describe_left_out(kinds: Sequence[str]) -> list[str]:
    """The lines that say what a run did not read of its file."""
    return ["Not read from the file:", *(f"  {kind}" for kind in kinds)] if kinds else []
