"""What only a sheet's styles say: number formats, struck text, and hidden rows and columns."""

from datetime import timedelta
from io import BytesIO
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText

from devloop.text.columns import column_named
from devloop_gateway.documents.columns import SEARCHED_ROWS
from devloop_gateway.documents.number_formats import formatted
from devloop_gateway.documents.omissions import omit


def styled_sheets(content: bytes) -> dict[str, Any]:
    """By name. calamine, which reads the values, opens more files than openpyxl does, but sees no styles."""
    try:
        book = openpyxl.load_workbook(BytesIO(content), data_only=True, rich_text=True, keep_links=False)
    except Exception:  # openpyxl lets errors of many types through.
        omit("Styles (number formats, hiding, striking out), which are read only from a sound .xlsx file")
        return {}
    return {sheet.title: sheet for sheet in book.worksheets}


def apply_styles(sheet: Any, rows: list[list[object]], top: int, left: int) -> None:
    """`rows` start at the row `top` and the column `left`, counted from 0."""
    for number, row in enumerate(rows, top + 1):
        for place, value in enumerate(row):
            if value != "":
                row[place] = _styled(sheet.cell(number, left + place + 1), value)


def without_hidden(sheet: Any, rows: list[list[str]], top: int, left: int) -> list[list[str]]:
    """A hidden column stays if it can refuse a row."""
    spans = [(span.min, span.max) for span in sheet.column_dimensions.values() if span.hidden]
    for place in range(len(rows[0]) if spans else 0):
        if any(first <= left + place + 1 <= last for first, last in spans):
            opening = [row[place] for row in rows[:SEARCHED_ROWS] if row[place]]
            if not {"status", "in_scope", "refused"} & set(map(column_named, opening)):
                for name in opening[:1]:
                    omit("Hidden columns", name)
                for row in rows:
                    row[place] = ""
    hidden = {number for number, row in sheet.row_dimensions.items() if row.hidden}
    for number, row in enumerate(rows, top + 1):
        if number in hidden and any(row):
            omit("Hidden or filtered rows", f"row {number}, {max(row, key=len)}")
    return [row for number, row in enumerate(rows, top + 1) if number not in hidden]


def _styled(cell: Any, value: object) -> object:
    if cell.comment:
        omit("Comments", cell.comment.text)
    if isinstance(cell.value, CellRichText):
        # A run with no font of its own has the cell's.
        runs = [(str(run), getattr(run, "font", cell.font).strike) for run in cell.value]
        if not (kept := "".join(text for text, struck in runs if not struck)).strip():
            return f"~~{value}~~"
        for text in (text for text, struck in runs if struck):
            omit("Struck-out passages", text)
        return kept
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        value = f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in cell.number_format)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        value = formatted(value, cell.number_format)
    return f"~~{value}~~" if cell.font.strike else value
