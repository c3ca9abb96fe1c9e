"""Excel and OpenDocument spreadsheets."""

from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO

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
from devloop_gateway.documents.refusals import check_length, damaged, encrypted
from devloop_gateway.documents.tables import sheet, tidy

CELLS = 5_000_000


def read(content: bytes) -> str:
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
    except PasswordError:
        raise encrypted() from None
    tables: dict[str, str] = {}
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            if table := sheet(tidy(_rows(book, about.name))):
                tables[about.name] = table
            check_length(sum(map(len, tables.values())))
    return "\n\n".join(f"# {name}\n\n{table}" if len(tables) > 1 else table for name, table in tables.items())


def _rows(book: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    try:
        cells = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = cells.merged_cell_ranges
    except MergedCellsNotSupported:
        cells, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    except CalamineError as error:
        raise (_too_wide(name) if "Cell limit exceeded" in str(error) else damaged()) from None
    if cells.start is None:
        return
    if cells.height * cells.width > CELLS:
        raise _too_wide(name)
    top, left = cells.start
    rows: list[list[object]] = [list(row) for row in cells.to_python(preserve_errors=True)]
    # A module's name, merged down the side of its requirements, belongs to each of them.
    for (first, column), (last, _) in merges:
        if 0 <= first - top < len(rows) and 0 <= column - left < cells.width:
            for row in rows[first - top + 1 : last - top + 1]:
                if any(cell != "" for cell in row):
                    row[column - left] = rows[first - top][column - left]
    for row in rows:
        yield [cell if isinstance(cell, str) else _shown(cell) for cell in row]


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
            # Excel shows 15 digits, which hides the noise of binary fractions.
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)
