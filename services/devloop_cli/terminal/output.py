"""Tables, records, JSON and questions. All of a server's text leaves through here, and none can drive a terminal."""

import json
import re
import select
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from devloop.project.errors import Refused
from devloop_cli.terminal.text import printable

Field = str | Callable[[Any], Any]
"""A key, a dotted path of keys, or a function of the record."""
Fields = Mapping[str, Field]
"""By label. In a table the last is the long one, which wraps."""

_RAW_IN_JSON = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_json(value: Any, *, indent: int | None = 2) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    print(_RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text), flush=True)


def print_text(text: str) -> None:
    print(printable(text), flush=True)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def say(text: str) -> None:
    """Progress, as one line with the time."""
    # A terminal that has been closed must not keep the units from being given back.
    with suppress(OSError):
        print(time.strftime("%H:%M:%S"), " ".join(printable(text).split()), file=sys.stderr, flush=True)


def print_table(rows: Sequence[Any], columns: Fields, *, widths: Sequence[int] = ()) -> None:
    """Aligned on a terminal. In a pipe, a line of tab-separated cells for each row, and no header.

    Rows that come a few at a time keep in line by the `widths` of the leading columns, and have no header either.
    """
    cells = [[" ".join(", ".join(lines_of(row, field)).split()) for field in columns.values()] for row in rows]
    if not sys.stdout.isatty():
        print("\n".join(map("\t".join, cells)), flush=True)
        return
    labelled = cells if widths else [[label.upper() for label in columns], *cells]
    print("\n".join(_aligned(labelled, shutil.get_terminal_size().columns, widths)), flush=True)


def print_record(record: Any, fields: Fields) -> None:
    """A field with nothing in it is left out."""
    rows = [
        ["" if number else label, line]
        for label, field in fields.items()
        for number, line in enumerate(lines_of(record, field))
    ]
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    print("\n".join(_aligned(rows, width)), flush=True)


def _aligned(rows: Sequence[Sequence[str]], width: int, widths: Sequence[int] = ()) -> Iterator[str]:
    from devloop_cli.terminal.columns import aligned  # It needs rich, which quick commands do without.

    return aligned(rows, width, widths)


def lines_of(record: Any, field: Field) -> list[str]:
    if isinstance(field, str):
        for key in field.split("."):
            record = record and record[key]
    else:
        record = field(record)
    values = record if isinstance(record, list) else [record]
    texts = (printable("yes" if one is True else str(one)) for one in values if one is not None and one is not False)
    return [line.expandtabs(4) for text in texts for line in text.splitlines()]


def joined(key: str) -> Field:
    """A list of short things, on one line."""
    return lambda record: ", ".join(record[key])


def when(key: str) -> Callable[[Any], str]:
    return lambda record: datetime.fromisoformat(record[key]).astimezone().strftime("%Y-%m-%d %H:%M:%S")


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> str:
    return read_line(question).strip()


def read_line(question: str) -> str:
    """With its line break, so it is empty only at the end of the input."""
    # The event loop's own handler would leave Ctrl+C unanswered until the next Enter.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        print(printable(question), end=" ", file=sys.stderr, flush=True)
        # So would one long read, if the signal came just before it.
        while not select.select([sys.stdin], [], [], 0.1)[0]:
            pass
        return sys.stdin.readline()
    finally:
        signal.signal(signal.SIGINT, before)


def confirm(warning: str, yes: bool, *, word: str | None = None) -> None:
    """Raises unless the person agrees, by --yes, or at a terminal with y or by typing `word`."""
    if yes:
        return
    if not can_ask():
        raise Refused(warning, remedy="Add --yes if you mean it.")
    answer = ask(f"{warning} Type {word} to go on:" if word else f"{warning} Go on? [y/N]")
    if answer != word if word else answer.lower() not in ("y", "yes"):
        raise Refused("Not confirmed.", remedy="Nothing was changed.")
