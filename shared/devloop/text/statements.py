"""Cuts a person's text into statements, and works out what each stands under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from devloop.contracts.statements import Form, Statement
from devloop.text.blocks import Block, read_blocks
from devloop.text.inline import as_markdown, plain, sentence_spans
from devloop.text.language import width

CELL_BORDER = " | "
"""Between the cells in a row's text."""

_COLONS = (":", "：")
_DIGITS = re.compile("[0-9]+")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_PIPE = re.compile(r"(?<!\\)\|")
_ANNOUNCES = re.compile(r"(?i)如下|以下|下列|\bfollow(?:s|ing)\b")


@lru_cache(maxsize=2)
def split_statements(text: str) -> Sequence[Statement]:
    """In order, with no overlap, and every word of `text` inside one of them, bar the tags of pasted HTML."""
    text = as_markdown(_LONE_RETURN.sub("\n", text))
    splitter = _Splitter(text)
    for block in read_blocks(text):
        splitter.add(block)
    return tuple(splitter.statements)


@dataclass(slots=True)
class _Open:
    """A heading or list item that later statements may stand under."""

    block: Block
    number: int
    first: bool = True
    """Of its list."""


class _Splitter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.statements: list[Statement] = []
        self.headings: list[_Open] = []
        self.items: list[_Open] = []
        self.lead_in: int | None = None
        self.header: int | None = None
        self.captioned = False
        """Whether the last item was a caption for the paragraph after it."""

    def add(self, block: Block) -> None:
        typed = self.text[block.body : block.end]
        match block.kind:
            case "heading":
                while self.headings and self.headings[-1].block.rank >= block.rank:
                    self.headings.pop()
                self.items, self.lead_in = [], None
                title = plain(typed).removesuffix(" #").strip("【】") or typed
                self.headings.append(_Open(block, self._emit("heading", title, block.start, block.end, self._above())))
            case "header":
                self.header = self._emit("row", _cells(typed), block.start, block.end, self._above())
            case "row":
                self._emit("row", _cells(typed), block.start, block.end, self.header or self._above())
            case "code":
                code = typed.rstrip(block.style[0]).strip() or self.text[block.start : block.end]
                self._emit("code", code, block.start, block.end, self._above())
            case "image":
                self._emit("image", plain(typed), block.start, block.end, self._above())
            case "item":
                self._item(block)
            case "text":
                self._paragraph(block)

    def _above(self) -> int | None:
        if self.items:
            return self.items[-1].number
        return self.lead_in or (self.headings[-1].number if self.headings else None)

    def _item(self, block: Block) -> None:
        first = True
        # "3. Alerts: …" is a sibling of the "2. Stock" that became a heading.
        if (
            self.headings
            and not block.rank
            and block.style == self.headings[-1].block.style != ""
            and self._numbered_after(block)
        ):
            self.headings.pop()
            self.items, self.lead_in = [], None
        while self.items and self.items[-1].block.rank > block.rank + 1:
            self.items.pop()
        # At one indent, a new kind of marker opens a sublist and a known kind returns to its own list.
        for place in range(len(self.items) - 1, -1, -1):
            outer = self.items[place].block
            if outer.rank < block.rank - 1:
                break
            if outer.style == block.style:
                del self.items[place:]
                first = self.captioned
                break
        self.captioned = False
        spans = sentence_spans(self.text, block.body, block.end)
        _, end = next(spans, (block.body, block.end))
        number = self._emit("item", plain(self.text[block.body : end]), block.start, end, self._above())
        for start, end in spans:
            self._emit("sentence", plain(self.text[start:end]), start, end, number)
        last = self.statements[-1]
        self.items.append(_Open(block, last.number if last.text.endswith(_COLONS) else number, first))

    def _numbered_after(self, block: Block) -> bool:
        marks = [self.text[one.start : one.body] for one in (self.headings[-1].block, block)]
        earlier, later = ([int(number) for number in _DIGITS.findall(mark)[-1:]] for mark in marks)
        return (
            bool(earlier)
            and later == [earlier[0] + 1]
            and not any(one.block.style == block.style for one in self.items)
        )

    def _paragraph(self, block: Block) -> None:
        previous = self.statements[-1] if self.statements else None
        self.captioned = bool(self.items) and self._explains_label()
        if not (self.captioned or (self.items and block.rank > self.items[-1].block.rank + 1)):
            just_led = previous is not None and previous.number == self.lead_in and previous.text.endswith(_COLONS)
            if self.items or (block.spaced and not just_led) or self.text[block.start : block.end].endswith(_COLONS):
                self.lead_in = None
            self.items = []
        if self.lead_in and not self.statements[self.lead_in - 1].text.endswith(_COLONS):
            self.lead_in = None
        parent = self._above()
        for start, end in sentence_spans(self.text, block.start, block.end):
            self._emit("sentence", plain(self.text[start:end]), start, end, parent)
        last = self.statements[-1]
        if not self.items and (last.text.endswith(_COLONS) or _ANNOUNCES.search(last.text)):
            self.lead_in = last.number

    def _explains_label(self) -> bool:
        """A lone short bullet is a caption for the paragraph after it."""
        item, last = self.items[-1], self.statements[-1]
        lone = item.first and len(self.items) == 1 and item.number == last.number
        return lone and width(last.text) <= 24 and last.text[-1].isalnum()

    def _emit(self, form: Form, text: str, start: int, end: int, parent: int | None) -> int:
        number = len(self.statements) + 1
        text = text or self.text[start:end]
        self.statements.append(Statement(number=number, form=form, text=text, start=start, end=end, parent=parent))
        return number


def _cells(typed: str) -> str:
    return CELL_BORDER.join(plain(cell) for cell in _PIPE.split(typed.strip("|")))
