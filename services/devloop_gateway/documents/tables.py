"""Rows of cells as a pipe table under its real header."""

import re
from collections.abc import Iterable, Sequence
from itertools import count, islice, product
from string import ascii_uppercase

from devloop_gateway.documents.columns import find_header, guess_names, is_sentence
from devloop_gateway.documents.refusals import check_length

Rows = list[list[str]]

_TOTAL = re.compile(r"(?i)(?:(?:grand |sub)?total|[合总總小][计計])[:：]?[\d\s.,%]*\d%?")


def tidy(rows: Iterable[Sequence[str]]) -> Rows:
    """A rectangle of one-line cells, with no empty column and no row that lacks a word or number."""
    kept: list[dict[int, str]] = []
    used: set[int] = set()
    characters = 0
    for row in rows:
        cells = {place: words for place, cell in enumerate(row) if cell and (words := " ".join(cell.split()))}
        if any(map(str.isalnum, "".join(cells.values()))):
            kept.append(cells)
            used.update(cells)
            characters += sum(map(len, cells.values()))
            check_length(characters + 2 * len(kept) * len(used))
    columns = sorted(used)
    return [[cells.get(place, "") for place in columns] for cells in kept]


def sheet(rows: Rows) -> str:
    """A backlog without its title, export details and totals. A sentence above the header stays."""
    if not rows:
        return ""
    header = find_header(rows)
    if header is None and len(rows[0]) == 1:
        return table(rows, None)
    if header is None:
        names = guess_names(rows)
        return table([[names.get(place, letter) for place, letter in enumerate(_letters(len(rows[0])))], *rows], 0)
    if _TOTAL.fullmatch(" ".join(filter(None, rows[-1]))):
        rows = rows[:-1]
    if len(rows) == 1:
        return ""
    breadth = sum(map(bool, rows[header]))
    above = [row for row in rows[:header] if any(map(is_sentence, row)) or sum(map(bool, row)) >= max(breadth, 2)]
    return table(above + rows[header:], len(above))


def table(rows: Rows, header: int | None) -> str:
    if header is None and len(rows[0]) == 1:
        return "\n".join(f"- {cell.removeprefix('- ')}" for (cell,) in rows)
    notes = [" ".join(filter(None, row)) for row in rows[: header or 0]]
    rows = tidy(rows[header or 0 :])
    # A pipe table must have a header, and a spreadsheet's column letters belong to no language.
    names, *body = [_letters(len(rows[0])), *rows] if header is None else rows
    lines = [names, ["---"] * len(names), *(row for row in body if header is None or row != names)]
    return "\n\n".join([*notes, "\n".join(map(_line, lines))])


def _line(cells: list[str]) -> str:
    # With spaces round it, a pipe would pass for a border in the row's statement.
    return "| " + " | ".join(r"\|".join(map(str.strip, cell.split("|"))) for cell in cells) + " |"


def _letters(columns: int) -> list[str]:
    names = ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
    return list(islice(names, columns))
