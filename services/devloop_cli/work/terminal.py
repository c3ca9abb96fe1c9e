"""Progress, on standard error."""

import sys
import time
from contextlib import suppress

from devloop_cli.terminal import printable


def say(text: str) -> None:
    # A terminal that has been closed must not keep the units from being given back.
    with suppress(OSError):
        print(time.strftime("%H:%M:%S"), " ".join(printable(text).split()), file=sys.stderr, flush=True)
