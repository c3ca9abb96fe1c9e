"""What is on one page: its lines of text and where they stand."""

import ctypes
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import hypot
from typing import Any

import pypdfium2.raw as raw

from devloop_gateway.documents.pdf.grids import Box, Grid, find_grids
from devloop_gateway.documents.refusals import check_length

# PDFium gives U+0002 for a hyphen that ends a line, and no line break after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*+\x02?")
# Fonts draw a character and the radical that looks like it with one glyph, which exporters then name the radical.
_LOOKALIKES: dict[int, str | int] = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))},
    **str.maketrans(
        "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰⼾", "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙户"
    ),
    **dict.fromkeys((*range(2), *range(3, 32), 0x7F), " "),
    **dict.fromkeys((0xFFFE, 0xFFFF, 0x200B), ""),
    **dict.fromkeys((0x02, 0xAD), "-"),
}


@dataclass(slots=True)
class Line:
    """Measured in points, from the page's lower left corner."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    monospaced: bool = False
    cells: list[list[list[str]]] = field(default_factory=list)
    """For a whole table, which stands among the lines: the lines of each cell of each row."""


@dataclass(slots=True)
class Page:
    width: float
    height: float
    lines: list[Line]
    characters: int
    pictured: float
    """The share of it that pictures cover."""
    outlined: bool
    """Whether it has so many shapes that they may be letters."""
    garbled: bool


def read_page(page: Any) -> Page:
    width, height = page.get_size()
    shapes, pictures = _drawings(page)
    layer = page.get_textpage()
    check_length(count := layer.count_chars())
    # One character an index, which `get_text_range` does not promise.
    text = "".join([chr(min(raw.FPDFText_GetUnicode(layer.raw, index), 0x10FFFF)) for index in range(count)])
    spans = [(match.start(), match.start() + len(match[0].rstrip())) for match in _LINE.finditer(text)]
    # A border round the page would make one table of all that is on it.
    grids = find_grids([box for box in shapes if box.height < 0.85 * height])
    dots = sorted((box.bottom, box.right) for box in shapes if 2 < box.width < 8 and abs(box.width - box.height) < 1)
    lines: list[Line] = []
    tables: dict[int, Line] = {}
    for start, end in spans:
        if not (line := _line(layer, text, start, end)):
            continue
        if grid := next((grid for grid in grids if grid.holds(line.left + 1, line.baseline)), None):
            if id(grid) not in tables:
                lines.append(tables.setdefault(id(grid), Line("", line.left, line.left, line.baseline, line.size)))
            for (row, column), words in _cut(layer, text, start, end, grid):
                grid.cells[row][column].append(words)
            continue
        # Browsers draw a bullet as a shape.
        level = dots[bisect_left(dots, (line.baseline - 1,)) : bisect_left(dots, (line.baseline + line.size / 2,))]
        if any(0 < line.left - right < 1.5 * line.size for _, right in level):
            line.text, line.left = f"• {line.text}", line.left - line.size
        lines.append(line)
    for grid in grids:
        if id(grid) in tables:
            tables[id(grid)].cells = grid.filled()
    samples = [index for index in range(0, count, 7) if not text[index].isspace()]
    unknown = sum(
        raw.FPDFText_HasUnicodeMapError(layer.raw, index) == 1 or text[index] == "\ufffd" for index in samples
    )
    layer.close()
    pictured = sum(box.width * box.height for box in pictures) / max(width * height, 1)
    characters = sum(end - start for start, end in spans)
    return Page(width, height, lines, characters, pictured, len(shapes) > 50, unknown > 1 + len(samples) / 4)


def _drawings(page: Any) -> tuple[list[Box], list[Box]]:
    boxes: dict[int, list[Box]] = {raw.FPDF_PAGEOBJ_PATH: [], raw.FPDF_PAGEOBJ_IMAGE: []}
    for drawing in page.get_objects(filter=list(boxes)):
        bounds, form = drawing.get_bounds(), drawing.container
        while form is not None:
            bounds, form = form.get_matrix().on_rect(*bounds), form.container
        box = Box(*bounds)
        boxes[drawing.type] += box.sides() if min(box.width, box.height) > 8 and _is_frame(drawing) else [box]
    return boxes[raw.FPDF_PAGEOBJ_PATH], boxes[raw.FPDF_PAGEOBJ_IMAGE]


def _is_frame(drawing: Any) -> bool:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(drawing.raw, filled, stroked)
    return bool(stroked.value) and raw.FPDFPath_CountSegments(drawing.raw) in (4, 5)


def _line(layer: Any, text: str, start: int, end: int) -> Line | None:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    # The last character speaks for the line, since the first may be a bullet in another font.
    raw.FPDFText_GetMatrix(layer.raw, end - 1, matrix)
    if min(abs(matrix.a), abs(matrix.b)) > 0.2 * hypot(matrix.a, matrix.b):
        return None  # Slanted text is a watermark.
    raw.FPDFText_GetCharOrigin(layer.raw, start, x, y)
    size = max(_size(layer, index) for index in (end - 1, (start + end - 1) // 2))
    fonts = [_font(layer, index) for index in (start, (start + end - 1) // 2, end - 1) if not text[index].isspace()]
    bold = all(b"bold" in font for font in fonts)
    monospaced = all(re.search(rb"mono(?!type)|courier|consol|menlo", font) for font in fonts)
    words, right = _words(text[start:end]), layer.get_charbox(end - 1, loose=True)[2]
    return Line(words, x.value, right, y.value, size, bold, monospaced) if words else None


def _size(layer: Any, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer.raw, index, matrix)
    size: float = abs(raw.FPDFText_GetFontSize(layer.raw, index)) * hypot(matrix.a, matrix.b)
    return round(size * 2) / 2


def _font(layer: Any, index: int) -> bytes:
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(layer.raw, index, font, len(font), None)
    return font.value.lower()


def _cut(layer: Any, text: str, start: int, end: int, grid: Grid) -> Iterator[tuple[tuple[int, int], str]]:
    """A line that runs through a table, in the pieces that fall in each cell."""
    places: list[tuple[int, int]] = []
    for index in range(start, end):
        if places and text[index].isspace():
            places.append(places[-1])
        else:
            left, bottom, right, top = layer.get_charbox(index)
            places.append(grid.locate((left + right) / 2, (bottom + top) / 2))
    for place, run in groupby(zip(places, text[start:end], strict=True), key=lambda pair: pair[0]):
        yield place, _words("".join(character for _, character in run))


def _words(typed: str) -> str:
    paired = typed.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return " ".join(paired.translate(_LOOKALIKES).split())
