"""A text's blocks: Markdown's own, and those that people type without it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from markdown_it import MarkdownIt

from devloop.text.inline import is_image
from devloop.text.language import HAN, width

# Lists are left out: the parser knows few of the markers that people use, and drops what is nested deeply.
_MARKDOWN = MarkdownIt("zero").enable(["fence", "heading", "lheading", "table"]).disable(["inline", "text_join"])
# The parser is asked only about tables, fences and underlined headings.
_SPANS_LINES = re.compile(r"\||```|~~~|-[ \t]*+(?:\n|$)|=[ \t]*+(?:\n|$)")
_NUMERAL = "[一二三四五六七八九十]{1,3}"
_MARKER = re.compile(
    r"(?P<bullet>\\?[-*+](?:[ \t]++|(?=[\u3400-\u9fff]))|[•·●○◦▪■◆►▶✓✔☐–—－＊][ \t]*+|(?=\[[ xX]\] ))"
    r"|(?P<outline>\d{1,2}(?:\.\d{1,2}){1,5}+[.、]?(?:[ \t]++(?![a-z秒倍万元%])|(?=[\u3400-\u9fff])(?![秒倍万元分小])))"
    r"|(?P<number>\d{1,5}(?:\\?\.(?:[ \t]++|(?=[\u3400-\u9fffA-Z]))|[、．][ \t]*+|\s·\s))"
    r"|(?P<bracket>[(（]?\d{1,3}\.?[)）][ \t]*+|[①-⑳][ \t]*+)"
    r"|(?P<letter>\(?[a-z][.)][ \t]++)|(?P<capital>\(?[A-H](?:[.)][ \t]++|[、．]))"
    rf"|(?P<chapter>第(?:{_NUMERAL}|\d{{1,2}})(?:章|节|部分)[ \t、：:]*+)"
    rf"|(?P<numeral>{_NUMERAL}[、.．][ \t]*+)"
    rf"|(?P<subnumeral>[(（]{_NUMERAL}[)）][ \t]*+)"
)
_CHECKBOX = re.compile(r"(?:\[[ xX]\] ++(?=\S))?")
_MARGIN = re.compile(r"\s*+(?:>\s++|>(?!\S))*+")
_HASHES = re.compile(r"(#{1,6})[ \t]*+")
_BANNER = re.compile(r"\*\*[^*]{1,80}+\*\*[:：]?|【[^【】]{1,30}+】[:：]?")
_CAPTION = re.compile(r"(\*\*(?:[^*\s]++ ){0,6}[^*\s]{1,24}[.。]\*\*)\s*+(?=\w)")
_DANGLING = re.compile(r"(?:[,，、(（]|\b(?:and|or|the|a|an|of|to|with|for|that|by|from|is|are|be|must|shall|can))$")
_SAYS_SOMETHING = re.compile(
    r"(?i)[,，:：;；。.!?！？]|\b(?:can|must|shall|should|will|is|are)\b|可以|支持|必须|需要|能够"
)
# As a chat is pasted: "[09:38] Dez:", "09:38 Dez:", "Dez:" or "阿芳：".
_SPEAKER = re.compile(
    r"\[[\d/.,: APM-]{4,24}\]|(?:\d[\d/.,: -]{4,24})?(?:[A-Z]\w{0,20}(?: [A-Z]\w{0,20})?|[\u3400-\u9fff]{1,6})[:：]"
)
_STOPS = tuple(".!?。！？")
_RANKS = {"chapter": 7, "numeral": 8, "subnumeral": 9, "number": 10, "outline": 10, "capital": 16, "letter": 17}
_BANNER_RANK = 20


@dataclass(slots=True)
class Block:
    kind: Literal["heading", "text", "item", "header", "row", "code", "image"]
    start: int
    body: int
    """Where its words begin, after any marker."""
    end: int
    rank: int = 0
    """A heading's level, or an item's indent."""
    style: str = ""
    """The kind of its marker."""
    spaced: bool = False
    """Whether a blank line comes before it."""


def read_blocks(text: str) -> list[Block]:
    lines = list(_lines(text))
    blocks: list[Block] = []
    paragraph = 0
    keyed: list[tuple[int, Block]] = []
    for line in lines:
        paragraph += line.spaced or line.kind != "text" or (bool(keyed) and keyed[-1][1].kind not in ("text", "item"))
        keyed.append((paragraph, line))
    for _, group in groupby(keyed, key=lambda pair: pair[0]):
        blocks.extend(_unwrapped(text, [line for _, line in group]))
    for place, block in enumerate(blocks[:-1]):
        _promote(text, blocks[place - 1] if place else None, block, blocks[place + 1])
    return blocks


def without_speaker(line: str) -> str:
    """A chat message, less the time or the name that opens it."""
    return line[found.end() :] if (found := _SPEAKER.match(line)) else line


def _lines(text: str) -> Iterator[Block]:
    position = int(text.startswith("\ufeff"))
    parsed = text[position:].replace("\r", " ")
    tokens = _MARKDOWN.parse(parsed) if _SPANS_LINES.search(parsed) else []
    marked = {token.map[0]: token for token in tokens if token.map and token.tag in ("code", "tr", "h1", "h2")}
    tables = {token.map[0] for token in tokens if token.map and token.type == "table_open"}
    lines = text[position:].split("\n")
    spaced, code_until = True, 0
    for number, line in enumerate(lines):
        offset, position = position, position + len(line) + 1
        if number < code_until:
            continue
        margin = next(_MARGIN.finditer(line))[0]
        start, end = offset + len(margin), offset + len(line.rstrip())
        token = marked.get(number)
        if token and token.map and token.type == "fence":
            code_until = token.map[1]
            end = offset + len("\n".join(lines[number:code_until]).rstrip())
            yield Block("code", start, min(position, end), end, style=token.markup)
        elif not any(map(str.isalnum, line)):
            spaced = spaced or "|" not in line
            continue
        elif token and token.tag == "tr" and "|" in line:
            yield Block("header" if number in tables else "row", start, start, end)
        else:
            block = _line(text, start, end, len(margin.expandtabs(4)))
            if token and token.map == [number, number + 2] and block.kind == "text":
                block.kind, block.rank = "heading", int(token.tag[1])
            block.spaced = spaced
            if block.kind == "text" and spaced and (caption := _CAPTION.match(text, start, end)):
                yield Block("heading", start, start, caption.end(1), _BANNER_RANK + 1, spaced=True)
                block.start = block.body = caption.end()
            yield block
        spaced = False


def _line(text: str, start: int, end: int, indent: int) -> Block:
    hashes = _HASHES.match(text, start, end)
    if hashes and (hashes[0] != hashes[1] or HAN.match(text, hashes.end())):
        numbered = _MARKER.match(text, hashes.end(), end)
        body = numbered.end() if numbered and numbered.end() < end else hashes.end()
        return Block("heading", start, body, end, len(hashes[1]))
    if is_image(text[start:end]):
        return Block("image", start, start, end)
    marker = _MARKER.match(text, start, end)
    if marker and marker.end() < end:
        style = f"{marker.lastgroup}{marker[0].strip().rstrip('.').count('.') if marker['outline'] else ''}"
        inner = marker["bullet"] and _MARKER.match(text, marker.end(), end)
        body = inner.end() if inner and inner["outline"] and inner[0][-1] == " " else marker.end()
        return Block("item", start, next(_CHECKBOX.finditer(text, body, end)).end(), end, indent, style)
    if _BANNER.fullmatch(text, start, end) and not text[start:end].rstrip("*").endswith(_STOPS):
        return Block("heading", start, start, end, _BANNER_RANK)
    return Block("text", start, start, end, indent)


def _unwrapped(text: str, lines: list[Block]) -> Iterator[Block]:
    """Joins the lines that an editor broke, and leaves apart those that the writer did."""
    typed = [text[line.start : line.end] for line in lines]
    # Wrapped prose hardly ever has four lines that all begin with a capital. Notes do.
    if len(lines) == 1 or (len(lines) > 3 and all(line[0].isupper() for line in typed)):
        yield from lines
        return
    widest = max(map(width, typed))
    punctuated = any(line.endswith(_STOPS) or ". " in line or "。" in line for line in typed)
    block = lines[0]
    for before, after, line in zip(typed, typed[1:], lines[1:], strict=False):
        filled = width(before) >= 40 and width(before) + width(after.split()[0][:12]) + 8 >= widest
        indented = block.kind == "item" and line.rank > block.rank
        if after[0].islower():
            wrapped = indented or (punctuated and (width(before) >= 40 or after.endswith(_STOPS)))
        else:
            wrapped = punctuated and filled and width(before) >= 56 and before[:2] != after[:2]
        has_ended = before.endswith((*_STOPS, *":：;；")) or _SPEAKER.match(after)
        if not has_ended and (wrapped or _DANGLING.search(before[-8:])):
            block.end = line.end
        else:
            yield block
            block = line
    yield block


def _promote(text: str, before: Block | None, block: Block, after: Block) -> None:
    """Makes a heading of a short line that stands over something else."""
    title = text[block.body : block.end].strip("*")
    if width(title) > 40 or len(title.split()) > 5 or _SAYS_SOMETHING.search(title.rstrip(":：")):
        return
    family = block.style.rstrip("0123456789")
    if block.kind == "item" and family in _RANKS and block.rank == 0:
        among_items = before and before.kind == "item" and before.style == block.style
        if after.style != block.style and (_RANKS[family] < _RANKS["number"] or not among_items):
            block.kind, block.rank = "heading", _RANKS[family] + int(block.style[len(family) :] or 0)
    elif block.kind == "text" and block.spaced and not title.endswith((":", "：")):
        named = width(title) <= 20 if HAN.search(title) else title.istitle() or title.isupper() or _is_label(title)
        leads = after.kind != "text" or text[after.start : after.end].endswith((*_STOPS, ":", "："))
        introduced = before and before.kind != "heading" and text[before.end - 1] in ":："
        if named and leads and not introduced and (before is None or after.kind != "heading"):
            block.kind, block.rank = "heading", _BANNER_RANK if before else 6


def _is_label(title: str) -> bool:
    return title[0].isupper() and len(title.split()) <= 3
