"""Progress, and other programs' output as plain text."""

import re
import sys
import time
from contextlib import suppress

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\u200b-\u200d\u2060\ufeff]")


def printable(text: str) -> str:
    """It cannot drive a terminal, and the gateway takes it."""
    return _NOT_TEXT.sub("", _ESCAPES.sub("", re.sub(r"\r\n?", "\n", text))).strip()


def say(text: str) -> None:
    # A terminal that has been closed must not keep the units from being given back.
    with suppress(OSError):
        print(time.strftime("%H:%M:%S"), " ".join(printable(text).split()), file=sys.stderr, flush=True)
