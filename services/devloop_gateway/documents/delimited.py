"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import chain, islice

from devloop.contracts import limits
from devloop.project.errors import Invalid
from devloop_gateway.documents import text, trackers
from devloop_gateway.documents.columns import SEARCHED_ROWS, find_header, is_subject, known_names
from devloop_gateway.documents.refusals import check_length
from devloop_gateway.documents.tables import Rows, sheet, tidy

# Exports put an apostrophe before what a spreadsheet would take for a formula.
_GUARD = re.compile(r"^'(?=[=+\-@＝＋－＠])")
_DECLARED = re.compile(r'(?i)"?sep=([^"\n])"?[,;\t]*+(?=\n)')
_FENCE = re.compile(r"\A\s*+```\w*+\n")
_NO_DELIMITER = "\0"


def read(content: bytes) -> str:
    typed = text.read(content).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    # A table copied from a chat comes in a code fence.
    typed = _FENCE.sub("", typed)
    # Excel writes a line of bare delimiters for every row that was ever formatted.
    typed = typed[: typed.find("\n", len(typed.rstrip(",;\t\n "))) + 1 or None]
    csv.field_size_limit(limits.DOCUMENT_BYTES)
    if declared := _DECLARED.match(typed):
        typed, delimiter = typed[declared.end() :], declared[1]
    else:
        delimiter = _delimiter(typed)
    records = ([_GUARD.sub("", cell) for cell in row] for row in _records(typed, delimiter))
    opening = list(islice(records, SEARCHED_ROWS))
    if (top := trackers.find_export(opening)) is not None:
        _check_widths(typed, delimiter, [" ".join(cell.split()) for cell in opening[top] if cell.strip()])
        return sheet(tidy(trackers.backlog(opening[top], chain(opening[top + 1 :], records))))
    check_length(len(typed) - sum(map(typed.count, ',;\t" ')))
    rows = tidy(chain(opening, records))
    if rows and (header := find_header(rows)) is not None:
        _check_widths(typed, delimiter, [" ".join(cell.split()) for cell in rows[header] if cell])
    return sheet(rows)


def _records(typed: str, delimiter: str) -> Iterator[list[str]]:
    lines = StringIO(typed).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    start = 0
    for record in reader:
        # A stray quote does no harm within a line, but past its end it swallows the rows that follow.
        if reader.line_num > start + 1:
            try:
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            except csv.Error:
                raise Invalid(
                    f"has a quotation mark on line {start + 1:,} that is never closed.",
                    remedy='Close it, or put the cell in quotes and write the mark twice ("").',
                ) from None
        start = reader.line_num
        yield record


def _delimiter(typed: str) -> str:
    """`csv.Sniffer` is thrown by title rows, and takes the commas of a list of sentences for columns."""
    sample = typed.lstrip()[:100_000]
    scores = {_NO_DELIMITER: (0, 0.5)}
    for delimiter in "\t,;|，；":
        rows: Rows = []
        with suppress(csv.Error):
            records = csv.reader(StringIO(sample), delimiter=delimiter, skipinitialspace=True)
            rows.extend(islice((row for row in records if "".join(row).strip()), 200))
        if not (widths := Counter(len(row) for row in rows if len(row) > 1)):
            continue
        known = max(known_names(row) if len(row) > 1 else 0 for row in rows[:SEARCHED_ROWS])
        # Prose has a space after its commas, or three digits.
        bare = len(re.findall(rf"{re.escape(delimiter)}(?! |(?<=\d,)\d{{3}}\b)", sample))
        if known >= 2:
            scores[delimiter] = (known, max(widths.values()) / len(rows))
        elif delimiter == "\t" or (delimiter in ",;" and bare and not is_subject(delimiter.join(rows[0]).strip())):
            scores[delimiter] = (0, widths.total() / len(rows) + max(widths.values()) / len(rows) / 10)
    return max(scores, key=scores.__getitem__)


def _check_widths(typed: str, delimiter: str, names: list[str]) -> None:
    """A delimiter typed inside a cell moves the cells after it under the wrong names."""
    columns = None
    for number, record in enumerate(_records(typed, delimiter), 1):
        if columns is None:
            columns = len(record) if [" ".join(cell.split()) for cell in record if cell.strip()] == names else None
        elif "".join(record[columns:]).strip():
            raise Invalid(
                f"has {len(record)} cells in row {number:,}, but its header names {columns}.",
                remedy=f"Put quotes around a cell that holds {delimiter!r}, or name the extra column.",
            )
