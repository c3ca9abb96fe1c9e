"""The parts of a file that bear on a query."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from textwrap import dedent

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.context.package import Excerpt, printable
from devloop_indexer.code.model import Doc, Symbol
from devloop_indexer.code.redaction import safe_lines
from devloop_indexer.code.search.query import Query
from devloop_indexer.code.search.terms import terms

WHOLE_FILE, WHOLE_SYMBOL, AROUND, WIDEST, SIGNATURES = 30, 60, 7, 240, 12
_PREAMBLE = re.compile(r"\s*+(@|#|//|/\*|\*|$)")


class Reader:
    def __init__(self, analysis: Analysis, path: str, query: Query) -> None:
        self._file, self._query = analysis.files[path], query
        self._lines = safe_lines(analysis, path)
        imports = {each.line for each in self._file.imports if each.kind == "static"}
        self._found = {
            number: found
            for number, line in enumerate(self._lines, 1)
            if number not in imports and (found := query.weights.keys() & terms(line[:WIDEST]))
        }

    def code(self, most: int) -> list[Excerpt]:
        """Best first, and none overlapping: whole symbols where they are short, else the lines around a match."""
        if len(self._lines) <= WHOLE_FILE:
            return [self._excerpt(1, len(self._lines))] if any(self._lines) else []
        telling = sorted(self._found, key=lambda number: -self._query.worth(self._found[number]))[:100]
        spans = dict(map(self._around, telling))
        worth = {span: self._worth(*span) + self._query.worth(terms(name)) for span, name in spans.items()}
        chosen: list[tuple[int, int]] = []
        for start, end in sorted(worth, key=lambda span: -worth[span]):
            apart = all(end < first or start > last for first, last in chosen)
            if apart and len(chosen) < most and worth[start, end] * 2 >= max(worth.values()):
                chosen.append((start, end))
        return [self._excerpt(*span) for span in chosen]

    def signatures(self, names: Sequence[str] = ()) -> list[Excerpt]:
        """Of the symbols with these names, or else of those that match best."""
        symbols = [each for each in self._file.symbols if each.name in names] or [
            each for each in self._file.symbols if each.kind != "variable"
        ]
        symbols.sort(key=lambda each: (-self._query.worth(terms(each.name)), bool(each.parent)))
        numbers = sorted({self._declaration(each) for each in symbols[:SIGNATURES]} - {0})
        text = "\n".join(f"{number}: {self._lines[number - 1].strip()[:160]}" for number in numbers)
        return [Excerpt("signatures", numbers[0], numbers[-1], printable(text))] if numbers else []

    def section(self, doc: Doc) -> list[Excerpt]:
        """The one under a heading that matches best."""
        starts = sorted({1, *(each.line for each in doc.headings), len(self._lines) + 1})
        spans = [(start, min(after - 1, start + WHOLE_FILE)) for start, after in pairwise(starts)]
        best = max(spans, key=lambda span: self._worth(*span), default=None)
        return [self._excerpt(*best)] if best and self._worth(*best) else []

    def _around(self, number: int) -> tuple[tuple[int, int], str]:
        # A comment speaks of the code below it.
        below = range(number, min(number + WHOLE_SYMBOL, len(self._lines) + 1))
        at = next((one for one in below if not _PREAMBLE.match(self._lines[one - 1])), number)
        if (symbol := self._file.symbol_at(at)) and 1 < symbol.end_line - symbol.line < WHOLE_SYMBOL:
            return (symbol.line, symbol.end_line), symbol.name
        return (max(1, number - AROUND), min(len(self._lines), number + AROUND)), ""

    def _worth(self, start: int, end: int) -> float:
        return self._query.worth({term for number in range(start, end + 1) for term in self._found.get(number, ())})

    def _declaration(self, symbol: Symbol) -> int:
        numbers = range(symbol.line, min(symbol.end_line, len(self._lines)) + 1)
        lines = ((number, self._lines[number - 1]) for number in numbers)
        return next((number for number, line in lines if symbol.name in line and not _PREAMBLE.match(line)), 0)

    def _excerpt(self, start: int, end: int) -> Excerpt:
        return Excerpt("code", start, end, dedent(_text(self._lines[start - 1 : end])))


def hunks(patch: str) -> Iterator[Excerpt]:
    """Lines are those after the change. A long hunk is cut, and says so."""
    for found in re.finditer(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@.*\n(?:[^@\n].*\n|\n)*+", patch, re.MULTILINE):
        lines, start = found[0].removesuffix("\n").split("\n"), int(found[1])
        more = [f"… {len(lines) - WHOLE_SYMBOL} more lines"] if len(lines) > WHOLE_SYMBOL else []
        yield Excerpt("patch", start, start + max(int(found[2] or 1) - 1, 0), _text([*lines[:WHOLE_SYMBOL], *more]))


def _text(lines: Sequence[str]) -> str:
    return printable("\n".join(line if len(line) <= WIDEST else f"{line[:WIDEST]}…" for line in lines))
