"""A Markdown file as OpenSpec reads one: lines, code fences and `#` headings.

A CommonMark parser would disagree with it on indented fences, underlined headings and HTML.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_HEADING = re.compile(r"(#{1,6})\s(.*)")


class Heading(NamedTuple):
    at: int
    level: int
    title: str


class Document:
    """Positions count lines from 0."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.prose = self.lines.copy()
        """The lines, with those of code fences blank."""
        self.headings: list[Heading] = []
        self.marked: list[int] = []
        """Every line outside a fence that holds a `#`: all that structure can hide in."""
        fence = ""
        for at, line in enumerate(self.lines):
            marker = _FENCE.match(line) if "```" in line or "~~~" in line else None
            if fence:
                self.prose[at] = ""
                if marker and marker[1].startswith(fence) and not marker[2].strip():
                    fence = ""
            elif marker:
                self.prose[at], fence = "", marker[1]
            elif "#" in line:
                self.marked.append(at)
                if heading := _HEADING.match(line):
                    self.headings.append(Heading(at, len(heading[1]), heading[2].strip()))
        self._positions = [heading.at for heading in self.headings]

    def headings_in(self, start: int, end: int) -> list[Heading]:
        return self.headings[bisect_left(self._positions, start) : bisect_left(self._positions, end)]

    def marked_in(self, start: int, end: int) -> list[int]:
        return self.marked[bisect_left(self.marked, start) : bisect_left(self.marked, end)]

    def find(self, title: str) -> Heading | None:
        return next((heading for heading in self.headings if heading.title.lower() == title), None)

    def end_of(self, heading: Heading) -> int:
        for index in range(bisect_left(self._positions, heading.at) + 1, len(self.headings)):
            if self.headings[index].level <= heading.level:
                return self.headings[index].at
        return len(self.lines)

    def under(self, heading: Heading | None) -> str:
        return "\n".join(self.lines[heading.at + 1 : self.end_of(heading)]).strip() if heading else ""

    def children(self, parent: Heading) -> list[Heading]:
        found: list[Heading] = []
        for heading in self.headings_in(parent.at + 1, self.end_of(parent)):
            if not found or heading.level <= found[-1].level:
                found.append(heading)
        return found

    def sections(self) -> list[tuple[Heading, int]]:
        """Each `##` heading and its end. Only another `##` ends one."""
        tops = [heading for heading in self.headings if heading.level == 2]
        return list(zip(tops, [*(heading.at for heading in tops[1:]), len(self.lines)], strict=False))

    def trimmed(self, start: int, end: int) -> int:
        """`end`, less the blank lines before it."""
        while end > start and not self.lines[end - 1].strip():
            end -= 1
        return end
