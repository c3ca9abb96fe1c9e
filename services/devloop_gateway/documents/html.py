"""Web pages, and the HTML that Word documents are turned into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from devloop.project.errors import TooLarge
from devloop.project.markdown import fenced
from devloop_gateway.documents import text
from devloop_gateway.documents.columns import find_header
from devloop_gateway.documents.omissions import omit
from devloop_gateway.documents.refusals import check_length
from devloop_gateway.documents.tables import table, tidy

ELEMENTS = 300_000

_UNREAD = re.compile(r"title|script|style|template|noscript|svg|canvas|iframe|object|video|audio|nav|select")
_CHROME = {"navigation", "banner", "contentinfo", "search", "navbar", "sidebar", "breadcrumb", "breadcrumbs", "toc"}
_HIDDEN = re.compile(r"(?i)display:\s*none|visibility:\s*hidden")
_STRUCK = re.compile(r"(?i)text-decoration[\w-]*+:[^;]*line-through")
_EXPORTED_CHROME = "div.expand-control, div.toc-macro, .confluence-information-macro-icon, .page-header-icon, .icon"
_DOCUMENT_PROPERTY = re.compile(r"(?i)document (?:status|owner)")
_BLOCK = re.compile(
    r"p|div|h[1-6]|[uod]l|li|d[td]|pre|table|t[rdh]|caption|blockquote|section|article|aside|header|footer|main|hr"
    r"|figure|figcaption|details|summary|form|fieldset|legend|address|center|body"
)
_HEADING = re.compile(r"h[1-6]")
_CHINESE_WRAP = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])[ \t]*+\n\s*+(?=[\u3000-\u9fff\uff00-\uffef])")
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b"))
_DEEPEST_INDENT = 60


def read(content: bytes) -> str:
    return to_markdown(text.read(content))


def to_markdown(html: str) -> str:
    if html.count("<") - html.count("</") > ELEMENTS:
        raise TooLarge(f"has more markup than the limit of {ELEMENTS:,} elements.", remedy="Split it.")
    page = BeautifulSoup(html, "lxml", huge_tree=True)
    mains = page.find_all("main") or page.select("div#main-content.wiki-content")
    _drop_wiki_furniture(page)
    roots: list[Tag] = [page]
    if len(mains) == 1:
        title = None if mains[0].h1 else page.h1
        roots = [title, mains[0]] if title else [mains[0]]
    writer = _Writer()
    # A stack of generators, because pages nest deeper than Python recurses.
    stack: list[Iterator[PageElement]] = [iter(roots)]
    while stack:
        node = next(stack[-1], None)
        if node is None:
            stack.pop()
        elif isinstance(node, Tag) and _is_struck(node):
            writer.strike(node.get_text())
        elif isinstance(node, Tag) and node.name == "img":
            if not re.search("icon|emoji|emoticon|logo|avatar", f"{node.get('class')} {node.get('src')}"[:300]):
                omit("Pictures", str(node.get("alt") or ""))
        elif isinstance(node, Tag) and not _is_chrome(node):
            stack.append(writer.visit(node))
        elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
            writer.write(node)
    writer.flush()
    for passage in writer.struck:
        omit("Struck-out passages", passage)
    parts: list[str] = []
    for before, block in zip([None, *writer.blocks], writer.blocks, strict=False):
        parts += ["\n" if before and before.kind == block.kind == "item" else "\n\n", block.markdown]
    return "".join(parts[1:])


def _drop_wiki_furniture(page: BeautifulSoup) -> None:
    """What Confluence and Notion put into an exported page."""
    if not page.find(class_=("wiki-content", "confluenceTable", "page-body")):
        return
    for tag in page.select(_EXPORTED_CHROME):
        tag.extract()
    if title := page.select_one("#title-text"):
        title.string = title.get_text().split(" : ", 1)[-1]  # It follows the name of the space.
    for link in page.select(".pageSection .greybox a"):
        omit("Attachments", link.get_text())
    for _ in page.select(".pageSection a[name^=comment-]"):
        omit("Comments")
    for found in page.select("table"):
        labels = found.select("tr > th:first-child")
        if "properties" in found.get_attribute_list("class") or any(
            _DOCUMENT_PROPERTY.fullmatch(label.get_text().strip()) for label in labels
        ):
            for label in labels:
                row = label.parent
                if row and len(row.get_text(" ").split()) <= 12:
                    omit("Page properties", row.extract().get_text(" "))


def _is_struck(tag: Tag) -> bool:
    return tag.name in ("del", "s", "strike") or bool(_STRUCK.search(str(tag.get("style", ""))))


def _is_chrome(tag: Tag) -> bool:
    if _UNREAD.fullmatch(tag.name) or tag.has_attr("hidden") or tag.get("aria-hidden") == "true":
        return True
    if tag.name == "footer":
        return not (tag.parent and tag.parent.name in ("article", "section", "blockquote"))
    if tag.name == "button":
        return not (tag.parent and re.fullmatch(r"p|li|td|h[1-6]", tag.parent.name))
    if tag.name in ("div", "ul", "ol", "aside", "header", "form"):
        labels = {tag.get("role"), tag.get("id"), *tag.get_attribute_list("class")}
        # "Search" and "Banner" are also features, which a page may give sections of their own.
        if tag.get("role") in _CHROME or labels & (_CHROME - {"search", "banner", "navigation"}):
            return True
    return tag.name not in ("html", "body") and bool(_HIDDEN.search(str(tag.get("style", ""))))


class _Block(NamedTuple):
    kind: Literal["heading", "item", "text", "table"]
    markdown: str
    words: str
    """How it reads inside a table's cell."""


class _Cell(NamedTuple):
    tag: Tag
    blocks: list[_Block]
    struck: str = ""
    """Its words, if all of them are struck out."""


@dataclass
class _Writer:
    blocks: list[_Block] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    numbers: list[int | None] = field(default_factory=list)
    """The next number of each open list, or None for bullets."""
    tables: list[list[list[_Cell]]] = field(default_factory=list)
    indent: int = 0
    marker: str = ""
    heading: int = 0
    bold: int = 0
    jumps: int = 0
    """How many open links lead within the page."""
    all_bold: bool = True
    all_jumps: bool = True
    characters: int = 0
    struck: list[str] = field(default_factory=list)

    def strike(self, words: str) -> None:
        if words.strip():
            self.struck.append(words)

    def write(self, words: str) -> None:
        if stripped := words.strip():
            self.all_bold &= self.bold > 0
            self.all_jumps &= self.jumps > 0
            self.characters += len(stripped)
            check_length(self.characters)
        self.pieces.append(_CHINESE_WRAP.sub("", words).replace("\n", " "))

    def flush(self) -> None:
        typed = "".join(self.pieces).translate(_INVISIBLE)
        lines = [words for line in typed.split("\n") if (words := " ".join(line.split()))]
        words, indent = " ".join(lines), " " * min(self.indent, _DEEPEST_INDENT)
        if lines and self.heading:
            self.blocks.append(_Block("heading", f"{'#' * self.heading} {words}", words))
        elif not lines or (self.struck and words in ".。") or (self.all_jumps and not self.tables):
            pass  # The stop of a struck sentence; or a line of links within the page, which is its table of contents.
        elif self.marker:
            markdown = indent[len(self.marker) :] + self.marker + f"\n{indent}".join(lines)
            self.blocks.append(_Block("item", markdown, self.marker + words))
        elif self.all_bold and len(words) <= 80 and len(lines) == 1 and not indent and words[-1] not in ".。":
            self.blocks.append(_Block("text", f"**{words}**", words))
        else:
            self.blocks.append(_Block("text", indent + f"\n{indent}".join(lines), "\n".join(lines)))
        self.marker = "" if lines else self.marker
        self.pieces, self.all_bold, self.all_jumps = [], True, True

    def visit(self, tag: Tag) -> Iterator[PageElement]:
        """Yields the children that are to be read, between opening and closing the tag."""
        if not _BLOCK.fullmatch(tag.name):
            yield from self._inline(tag)
            return
        self.flush()
        if tag.name in ("ul", "ol"):
            yield from self._list(tag)
        elif tag.name == "li":
            yield from self._item(tag)
        elif tag.name == "pre":
            self._code(tag)
        elif tag.name == "table":
            self.tables.append([[]])
            yield from tag.contents
            self.flush()
            self.blocks += _table(self.tables.pop())
        elif tag.name == "tr" and self.tables:
            self.tables[-1].append([])
            yield from tag.contents
        elif tag.name in ("td", "th") and self.tables:
            outer, self.blocks, self.indent, self.marker = (self.blocks, self.indent), [], 0, ""
            before = len(self.struck)
            yield from tag.contents
            self.flush()
            struck = "" if self.blocks else "".join(self.struck[before:])
            if struck and len(tag.find_previous_siblings(limit=1) + tag.find_next_siblings(limit=1)):
                del self.struck[before:]
            self.tables[-1][-1].append(_Cell(tag, self.blocks, struck))
            self.blocks, self.indent = outer
        elif _HEADING.fullmatch(tag.name):
            self.heading = int(tag.name[1])
            yield from tag.contents
            self.flush()
            self.heading = 0
        else:
            yield from tag.contents
        self.flush()

    def _inline(self, tag: Tag) -> Iterator[PageElement]:
        address = str(tag.get("href", "")) if tag.name == "a" else ""
        bold, jump, start = tag.name in ("b", "strong"), address.startswith("#"), len(self.pieces)
        # A footnote's mark after a full stop would hide the end of the sentence.
        if jump and re.fullmatch(r"[¶#§↑↩]|\[\d+\]", (tag.string or "").strip()):
            return
        self.bold, self.jumps = self.bold + bold, self.jumps + jump
        yield from tag.contents
        self.bold, self.jumps = self.bold - bold, self.jumps - jump
        if tag.name == "br":
            self.pieces.append("\n")
        elif tag.name in ("a", "code", "sup") and (words := (inside := "".join(self.pieces[start:])).strip()):
            if tag.name == "code" and "`" not in words:
                self.pieces[start:] = [inside.replace(words, f"`{words}`")]
            elif tag.name == "sup" and words.isdigit():
                self.pieces[start:] = [f"^{words}"]  # Or 10⁶ would read as 106.
            elif re.fullmatch(r"https?://[^\s()]+", address) and words not in address:
                self.pieces[start:] = [inside.replace(words, f"[{words}]({address})")]

    def _list(self, tag: Tag) -> Iterator[PageElement]:
        # Some editors put a sublist beside its item rather than inside it.
        beside = 3 * bool(tag.parent and tag.parent.name in ("ul", "ol"))
        self.numbers.append(_number(tag, "start") if tag.name == "ol" else None)
        self.indent += beside
        yield from tag.contents
        self.flush()
        self.indent -= beside
        self.numbers.pop()

    def _item(self, tag: Tag) -> Iterator[PageElement]:
        self.marker = marker = "- "
        if self.numbers and (number := self.numbers[-1]) is not None:
            self.marker = marker = f"{number}. "
            self.numbers[-1] = number + 1
        self.indent += len(marker)
        yield from tag.contents
        self.flush()
        self.indent, self.marker = self.indent - len(marker), ""

    def _code(self, tag: Tag) -> None:
        parts = ("\n" * (node.name == "br") if isinstance(node, Tag) else node.text for node in tag.descendants)
        if (code := "".join(parts).strip("\r\n").rstrip()).strip():
            self.blocks.append(_Block("text", fenced(code), code))


def _table(cells: list[list[_Cell]]) -> list[_Block]:
    cells = [row for row in cells if row]
    blocks = [block for row in cells for cell in row for block in cell.blocks]
    first = cells[0] if cells else []
    marked = len(first) > 1 and any(cell.blocks for cell in first) and all(map(_is_heading, first))
    if not marked and any(block.kind in ("heading", "table") for block in blocks):
        return blocks  # The table only lays the page out.
    rows = tidy(_spread(cells))
    if not rows or len(rows[0]) < 2:
        return blocks
    header = 0 if marked else find_header(rows, likely=True)
    return [_Block("table", table(rows, header), " ".join(block.words for block in blocks))]


def _is_heading(cell: _Cell) -> bool:
    return cell.tag.name == "th" or all(block.kind == "heading" or block.markdown[:2] == "**" for block in cell.blocks)


def _spread(cells: list[list[_Cell]]) -> Iterator[list[str]]:
    """A cell that spans rows is repeated in each, and one that spans columns stands in the first."""
    hanging: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(cells):
        hanging = {column: held for column, held in hanging.items() if held[0] > number}
        column = 0
        for cell in row:
            while column in hanging:
                column += 1
            words = f"~~{cell.struck}~~" if cell.struck else "\n".join(block.words for block in cell.blocks)
            until = number + _number(cell.tag, "rowspan")
            for offset in range(min(_number(cell.tag, "colspan"), 1000)):
                hanging[column + offset] = (until, "" if offset else words)
        yield [hanging[column][1] if column in hanging else "" for column in range(max(hanging) + 1)]


def _number(tag: Tag, attribute: str) -> int:
    value = str(tag.get(attribute, "")).strip()
    return int(value) if re.fullmatch(r"[1-9][0-9]{0,4}", value) else 1
