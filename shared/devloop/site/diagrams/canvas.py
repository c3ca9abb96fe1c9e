"""Shapes and wrapped labels."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from markupsafe import Markup, escape

from devloop.site.diagrams.widths import SIZE, Face, face_of, measure

LINE = 18
PAD = 12
_PIECE = re.compile(r"[!-~\u00a1-\u052f]+[，。、；：！？）”]*\s*|\S[，。、；：！？）”]*\s*")


def wrap(text: str, width: float, most: int, face: Face = "regular") -> list[str]:
    """At most `most` lines that fit `width`; the last ends in an ellipsis if text is left over."""
    lines = list(islice(_lines(" ".join(text[:2000].split()), width, face), most + 1))
    if len(lines) > most:
        last = lines[most - 1]
        while last and measure(f"{last}…", face) > width:
            last = last[:-1]
        lines[most - 1 :] = [f"{last.rstrip()}…"]
    return lines or [""]


def _lines(text: str, width: float, face: Face) -> Iterator[str]:
    if text and measure(text, face) <= width:
        yield text
        return
    line = ""
    for word in _PIECE.findall(text):
        for piece in word if measure(word.rstrip(), face) > width else [word]:
            if line and measure((line + piece).rstrip(), face) > width:
                yield line.rstrip()
                line = ""
            line += piece
    if line.strip():
        yield line.rstrip()


def height_of(lines: Sequence[str]) -> int:
    return len(lines) * LINE + 16


class Canvas:
    def __init__(self, width: int) -> None:
        self.width = width
        self._parts: list[str] = []

    def rect(self, x: float, y: float, width: float, height: float, look: str, radius: float = 6) -> None:
        self._parts.append(
            f'<rect class="{look}" x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:g}"/>'
        )

    def path(self, course: str, look: str = "edge", arrow: str = "") -> None:
        end = f' marker-end="url(#{arrow})"' if arrow else ""
        self._parts.append(f'<path class="{look}" d="{course}"{end}/>')

    def text(self, x: float, middle: float, lines: Sequence[str], look: str = "") -> None:
        """`middle` is the height of the block's centre."""
        top = middle - (len(lines) - 1) * LINE / 2 + SIZE * 0.36
        for number, line in enumerate(lines):
            self._parts.append(f'<text class="{look}" x="{x:g}" y="{top + number * LINE:.1f}">{escape(line)}</text>')

    def label(self, x: float, middle: float, width: float, text: str, look: str = "") -> None:
        self.text(x, middle, wrap(text, width, 1, face_of(look)), look)

    @contextmanager
    def group(self, title: str, href: str = "") -> Iterator[None]:
        """`title` is the whole text, for a label that had to be cut."""
        tag = "a" if href else "g"
        link = f' href="{escape(href)}"' if href else ""
        self._parts.append(f"<{tag}{link}><title>{escape(title[:500])}</title>")
        yield
        self._parts.append(f"</{tag}>")

    def svg(self, height: float, name: str, under: "Canvas | None" = None, arrow: str = "", look: str = "") -> Markup:
        marker = (
            f'<defs><marker id="{arrow}" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="7" markerHeight="7"'
            ' orient="auto"><path class="tip" d="M0 1L10 5L0 9z"/></marker></defs>'
        )
        shapes = "".join([marker if arrow else "", *(under._parts if under else ()), *self._parts])
        size = f'viewBox="0 0 {self.width} {height:g}" width="{self.width}" height="{height:g}"'
        marked = f' class="{look}"' if look else ""
        return Markup(f'<svg {size}{marked} role="group" aria-label="{escape(name)}">{shapes}</svg>')
