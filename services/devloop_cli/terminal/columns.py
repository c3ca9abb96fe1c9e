"""Text in columns, by the cells that it takes on a terminal."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells

GAP = "  "
LEAST_ROOM = 24
WIDEST = 32
# Chinese has no spaces, so a line may break before any of its characters, though not before its punctuation.
_WORD = r" *(?:[^ \u3400-\u9fff]+|.[，。、；：！？）」”]*)"


def aligned(rows: Sequence[Sequence[str]], width: int, widths: Sequence[int] = ()) -> Iterator[str]:
    """The last cell wraps in the room that the others leave, or goes below them if that is too little."""
    columns = list(zip(*rows, strict=True))[:-1]
    widths = widths or [min(WIDEST, max(map(cell_len, column))) for column in columns]
    margin = sum(widths) + len(GAP) * len(widths)
    for *leading, last in rows:
        lead = "".join(cell + " " * (size - cell_len(cell)) + GAP for cell, size in zip(leading, widths, strict=True))
        if width - margin < LEAST_ROOM:
            yield from wrapped(GAP.join(filter(None, leading)), width)
            yield from (GAP + line for line in wrapped(last, width - len(GAP)))
            continue
        first, *rest = wrapped(last, width - margin) or [""]
        if cell_len(line := (lead + first).rstrip()) <= width:
            yield line
        else:
            yield from wrapped(lead, width)
            rest.insert(0, first)
        yield from (" " * margin + line for line in rest if line)


def wrapped(text: str, width: int) -> list[str]:
    if cell_len(text := text.rstrip()) <= (width := max(width, 2)):
        return [text] if text else []
    lines, used = [""], 0
    for word in re.findall(_WORD, text):
        if used + (size := cell_len(word)) <= width:
            lines[-1] += word
            used += size
        else:
            # A terminal opens an address only if it is in one piece.
            lines += [word.lstrip(" ")] if "://" in word else chop_cells(word.lstrip(" "), width)
            used = cell_len(lines[-1])
    return list(filter(None, lines))
