"""A draft's input as an indented outline, which holds all that its JSON does in fewer bytes."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

LEGEND = "`a|b > c:` heads rows of the columns a and b, each with its list c below. A row may end early."
LONGEST_INLINE = 40
_NEEDS_QUOTES = re.compile(r'^$|^[\s"]|\s$|[\x00-\x1f]')

Rows = Sequence[Mapping[str, Any]]


def outline(material: Mapping[str, Any]) -> str:
    """People's words never start a line, so they cannot pass for a heading or for a part of the input."""
    return "\n".join(line for name, value in material.items() for line in _entry(name, value, ""))


def _entry(name: str, value: Any, indent: str) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield f"{indent}{_text(name)}:"
        for key, inner in value.items():
            yield from _entry(key, inner, f"{indent} ")
    elif isinstance(value, list) and not _is_inline(value):
        yield f"{indent}{_text(name)}:{_header(value)}"
        yield from _items(value, value, f"{indent} ")
    else:
        yield f"{indent}{_text(name)}: {_text(value)}"


def _header(rows: Sequence[Any]) -> str:
    if not _are_objects(rows):
        return ""
    cells, below = _columns(rows)
    return f" {'|'.join(cells)}".rstrip() + (
        f" > {below[0]}:{_header(_joined(rows, below[0]))}" if len(below) == 1 else ""
    )


def _items(items: Sequence[Any], alike: Sequence[Any], indent: str) -> Iterator[str]:
    """`alike` are all the items that share their header."""
    if not _are_objects(alike):
        yield from (indent + _text(item) for item in items)
        return
    cells, below = _columns(alike)
    only = _joined(alike, below[0]) if len(below) == 1 else None
    for place, row in enumerate(items, 1):
        line = "|".join(_cell(row[name]) if name in row else "" for name in cells).rstrip("|")
        yield indent + (line or f"(entry {place})")
        for name in filter(row.__contains__, below):
            yield from _items(row[name], only, f"{indent} ") if only else _entry(name, row[name], f"{indent} ")


def _columns(rows: Rows) -> tuple[list[str], list[str]]:
    """The names of what fits in a row's line, and of the lists that stand under it."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    # Those that some rows lack come last, so that a row ends early and has few empty cells to count.
    names.sort(key=lambda name: sum(name not in row for row in rows))
    values = {name: [row[name] for row in rows if name in row] for name in names}
    lists = (name for name in names if all(isinstance(value, list) for value in values[name]))
    below = [name for name in lists if not all(map(_is_inline, values[name]))]
    return [name for name in names if name not in below], below


def _joined(rows: Rows, name: str) -> list[Any]:
    return [item for row in rows for item in row.get(name, ())]


def _are_objects(items: Sequence[Any]) -> bool:
    return all(isinstance(item, Mapping) for item in items)


def _is_inline(items: Sequence[Any]) -> bool:
    """Ids and names, but no sentences."""
    return all(
        isinstance(item, str) and len(item.encode()) <= LONGEST_INLINE and not re.search(r"[,:;，。]|[.?]$|^\d+ ", item)
        for item in items
    )


def _cell(value: Any) -> str:
    return _json(value) if "|" in (text := _text(value)) else text


def _text(value: Any) -> str:
    if isinstance(value, list) and value and _is_inline(value):
        return ", ".join(map(_text, value))
    return value if isinstance(value, str) and not _NEEDS_QUOTES.search(value) else _json(value)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
