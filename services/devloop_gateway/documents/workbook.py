"""Excel and OpenDocument spreadsheets."""

from collections.abc import Callable
from datetime import datetime, time
from functools import cache, partial
from io import BytesIO
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from devloop.project.errors import TooLarge
from devloop_gateway.documents import trackers
from devloop_gateway.documents.cell_styles import apply_styles, styled_sheets, without_hidden
from devloop_gateway.documents.number_formats import plain_number
from devloop_gateway.documents.omissions import omit
from devloop_gateway.documents.refusals import check_length, damaged, encrypted
from devloop_gateway.documents.tables import Rows, sheet, tidy

CELLS = 5_000_000


def read(content: bytes) -> str:
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
    except PasswordError:
        raise encrypted() from None
    tables: dict[str, str] = {}
    styles = cache(partial(styled_sheets, content))
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            omit("Hidden sheets", about.name)
        elif about.typ == SheetTypeEnum.WorkSheet:
            rows = _rows(book, about.name, styles)
            if (top := trackers.find_export(rows)) is not None:
                rows = trackers.backlog(rows[top], rows[top + 1 :])
            if table := sheet(tidy(rows)):
                tables[about.name] = table
            check_length(sum(map(len, tables.values())))
    return "\n\n".join(f"# {name}\n\n{table}" if len(tables) > 1 else table for name, table in tables.items())


def _rows(book: CalamineWorkbook, name: str, styles: Callable[[], dict[str, Any]]) -> Rows:
    """`styles` is slow, so it is called only once the sheet is known to be within the limit."""
    try:
        cells = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = cells.merged_cell_ranges
    except MergedCellsNotSupported:
        cells, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    except CalamineError as error:
        raise (_too_wide(name) if "Cell limit exceeded" in str(error) else damaged()) from None
    if cells.start is None:
        return []
    if cells.height * cells.width > CELLS:
        raise _too_wide(name)
    top, left = cells.start
    rows: list[list[object]] = [list(row) for row in cells.to_python(preserve_errors=True)]
    if styled := styles().get(name):
        apply_styles(styled, rows, top, left)
    # A module's name, merged down the side of its requirements, belongs to each of them.
    for (first, column), (last, _) in merges:
        if 0 <= first - top < len(rows) and 0 <= column - left < cells.width:
            for row in rows[first - top + 1 : last - top + 1]:
                if any(cell != "" for cell in row):
                    row[column - left] = rows[first - top][column - left]
    shown = [[cell if isinstance(cell, str) else _shown(cell) for cell in row] for row in rows]
    return without_hidden(styled, shown, top, left) if styled else shown


def _too_wide(name: str) -> TooLarge:
    return TooLarge(
        f"spans more than the limit of {CELLS:,} cells on the sheet {name}.",
        remedy="Delete any stray cell far from the rest, or split the sheet.",
    )


def _shown(value: object) -> str:
    match value:
        case CellError():
            return value.value
        case bool():
            return str(value).upper()
        case float():
            return plain_number(value)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)
