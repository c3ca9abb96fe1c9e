"""Rows of cells as a pipe table under its real header."""

import re
from collections.abc import Iterable, Sequence
from itertools import count, islice, pairwise, product
from string import ascii_uppercase

from devloop.text.columns import column_named, is_refused, lists_work
from devloop.text.language import detect_language
from devloop_gateway.documents.columns import find_header, guess_names, is_sentence
from devloop_gateway.documents.omissions import omit
from devloop_gateway.documents.refusals import check_length

Rows = list[list[str]]

_TOTAL = re.compile(r"(?i)(?:(?:grand |sub)?total|[合总總小][计計])[:：]?[\d\s.,%]*\d%?")
_STRUCK = re.compile(r"~~(?:[^~]|~(?!~))++~~")
_LISTS = re.compile(r"(?i)\n(?:[-*•] |\d{1,2}(?:[.)] |[、）]))|(?:acceptance criteria|验收标准)[:：]?\n")
_PUT_AWAY = re.compile(r"(?i)duplicated?|archived|重复|已归档")


def tidy(rows: Iterable[Sequence[str]]) -> Rows:
    """A rectangle of cells, with no empty line or column and no row that lacks a word or number."""
    kept: list[dict[int, str]] = []
    used: set[int] = set()
    characters = 0
    for row in rows:
        cells = {place: words for place, cell in enumerate(row) if cell and (words := _trimmed(cell))}
        if any(map(str.isalnum, "".join(cells.values()))):
            kept.append(cells)
            used.update(cells)
            characters += sum(map(len, cells.values()))
            check_length(characters + 2 * len(kept) * len(used))
    columns = sorted(used)
    return [[cells.get(place, "") for place in columns] for cells in kept]


def _trimmed(cell: str) -> str:
    return "\n".join(words for line in cell.splitlines() if (words := " ".join(line.split())))


def sheet(rows: Rows) -> str:
    """A backlog without its title, export details and totals. A sentence above the header stays."""
    if not rows:
        return ""
    header = find_header(rows)
    if header is None and len(rows[0]) == 1:
        return table(rows, None)
    if header is None:
        guessed = guess_names(rows)
        return table([[guessed.get(place, letter) for place, letter in enumerate(_letters(len(rows[0])))], *rows], 0)
    if _TOTAL.fullmatch(" ".join(filter(None, rows[-1]))):
        rows = rows[:-1]
    if len(rows) == 1:
        return ""
    breadth = sum(map(bool, rows[header]))
    above = [row for row in rows[:header] if any(map(is_sentence, row)) or sum(map(bool, row)) >= max(breadth, 2)]
    names, body = rows[header], rows[header + 1 :]
    if not lists_work(names):
        return table([*above, names, *body], len(above))
    wanted, refused = _by_status(names, _grouped(names, body))
    parts = [table([*above, names, *wanted], len(above))] if wanted or above else []
    if refused:
        chinese = detect_language(" ".join(max(row, key=len) for row in body[:200])) == "zh"
        parts += ["## 不在范围内" if chinese else "## Out of scope", table([names, *refused], 0)]
    return "\n\n".join(parts)


def _grouped(names: list[str], body: Rows) -> Rows:
    """A module that is named once, to the left of its first requirement, also holds those below it."""
    columns = list(map(column_named, names))
    if "feature" in columns[:2] and "type" not in columns and body:
        place = columns.index("feature")
        named = [row[place] for row in body if row[place]]
        if body[0][place] and len(set(named)) == len(named) > 1:
            for before, row in pairwise(body):
                row[place] = row[place] or before[place]
    return body


def _by_status(names: list[str], body: Rows) -> tuple[Rows, Rows]:
    """The rows that are wanted, and those that are refused. A duplicate is neither, since its twin is wanted."""
    columns = list(map(column_named, names))
    wanted: Rows = []
    refused: Rows = []
    for row in body:
        if any(column == "status" and _PUT_AWAY.fullmatch(cell) for column, cell in zip(columns, row, strict=True)):
            omit("Duplicate or archived rows", _subject(names, row))
        else:
            (refused if is_refused(columns, row) and not is_struck_row(names, row) else wanted).append(row)
    return wanted, refused


def _texts(names: Sequence[str], row: Sequence[str]) -> list[str]:
    """The cells that say what a row is: its title and description, or else its longest."""
    said = [cell for name, cell in zip(names, row, strict=False) if column_named(name) in ("title", "description")]
    return list(filter(None, said)) or [max(row, key=len)]


def _subject(names: Sequence[str], row: Sequence[str]) -> str:
    return _texts(names, row)[0].strip("~")


def is_struck_row(names: Sequence[str], row: Sequence[str]) -> bool:
    """A struck cell is written `~~so~~`."""
    return any("~~" in cell for cell in row) and all(map(_STRUCK.fullmatch, _texts(names, row)))


def _without_struck(names: Sequence[str], body: Rows) -> Rows:
    kept = []
    for row in body:
        if is_struck_row(names, row):
            omit("Struck-out rows", _subject(names, row))
            continue
        for cell in filter(_STRUCK.fullmatch, row):
            omit("Struck-out passages", cell.strip("~"))
        kept.append(["" if _STRUCK.fullmatch(cell) else cell for cell in row])
    return kept


def table(rows: Rows, header: int | None) -> str:
    if header is None and len(rows[0]) == 1:
        return "\n".join(f"- {' '.join(cell.split()).removeprefix('- ')}" for (cell,) in _without_struck([], rows))
    notes = [" ".join(" ".join(row).split()) for row in _without_struck([], rows[: header or 0])]
    rows = tidy(rows[header or 0 :])
    # A pipe table must have a header, and a spreadsheet's column letters belong to no language.
    names, *body = [_letters(len(rows[0])), *rows] if header is None else rows
    body = _without_struck(names, [row for row in body if header is None or row != names])
    lines = [[" ".join(name.split()) for name in names], ["---"] * len(names)]
    listing = [column_named(name) == "criteria" for name in names]
    lines += ([_one_line(cell, lists) for cell, lists in zip(row, listing, strict=True)] for row in body)
    return "\n\n".join([*notes, "\n".join(map(_line, lines))])


def _one_line(cell: str, lists: bool) -> str:
    """Only the breaks between criteria or the items of a list mean anything."""
    return cell.replace("\n", "<br>" if lists or _LISTS.search(cell) else " ")


def _line(cells: list[str]) -> str:
    # With spaces round it, a pipe would pass for a border in the row's statement.
    return "| " + " | ".join(r"\|".join(map(str.strip, cell.split("|"))) for cell in cells) + " |"


def _letters(columns: int) -> list[str]:
    names = ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
    return list(islice(names, columns))
