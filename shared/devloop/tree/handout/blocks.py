"""What a handout is made of. Every string is plain text, which each format escapes in its own way."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from markupsafe import Markup


class Heading(NamedTuple):
    level: int
    """2 for a chapter, 3 for a section; 4 is not in the table of contents."""
    text: str


class Text(NamedTuple):
    text: str
    aside: bool = False


class Items(NamedTuple):
    items: Sequence[str]
    numbered: bool = False


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    tight: tuple[int, ...] = ()
    """The columns that hold an id or a word."""


class Verbatim(NamedTuple):
    """Code, with its line breaks and spaces."""

    text: str


class Figure(NamedTuple):
    """The blocks beside it say the same, so a format may leave it out."""

    draw: Callable[[], Markup]


Block = Heading | Text | Items | Table | Verbatim | Figure
