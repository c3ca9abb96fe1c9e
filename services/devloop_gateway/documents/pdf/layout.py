"""From the lines of pages back to headings, paragraphs, lists and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from devloop.text.language import width
from devloop_gateway.documents.columns import find_header
from devloop_gateway.documents.pdf.pages import Line, Page
from devloop_gateway.documents.tables import table, tidy

_PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:page ?|第 ?)?(?:\d{1,4}|[ivx]{1,5}) ?页?(?:[ ,，]*(?:/|of|共|/ ?共) ?\d{1,4} ?页?)?[-–— ]*"
)
# Word's bullets are private characters of the Symbol and Wingdings fonts, and the letter o.
_BULLET = re.compile(r"[•●○◦▪■□◆◇►▶➢✓·\uf000-\uf0ff] ?|[-–*] |o (?=[A-Z\u3400-\u9fff])")
_NUMBER = re.compile(
    r"\d{1,3}(?:\.\d{1,2})*(?:[.)] |[、．）]|\.(?=[\u3400-\u9fff]))"
    r"|\d{1,2}(?:\.\d{1,2})+ (?=[A-Z]|[\u3400-\u9fff](?<![秒倍万元]))"
    r"|[(（](?:\d{1,3}|[a-z一二三四五六七八九十])[)）]|[a-z][.)] |[一二三四五六七八九十]+、|[①-⑳]|[A-Z]{1,5}-\d+[:： ]"
)
# What a browser prints over and under a page, which one page alone does not repeat.
_PRINTED = re.compile(r"\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4},? \D{0,3}\d{1,2}:\d\d.*|\S+ \d{1,4}/\d{1,4}")
_CONTENTS = re.compile(r"(?:[.·…] ?){5}\s?\d{1,4}$")
_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
_ENDING = re.compile(r"(?:ments?|[ts]ions?|ings?|ity|ities|ly|[ai]ble|ness|[ae]nces?|tures?|ers?|ed|cally)\b")
_BEFORE_AMOUNT = re.compile(r"\b(?:to|of|than|within|after|for|at|by|from|in|every|least|most|under|over|is|are)$")
_STOPS = tuple(".!?:;。！？：；")


def drop_running_lines(pages: list[Page]) -> None:
    """Headers and footers recur at one height near the edge, with no change but in the page's number."""
    edges = [list(_edge(page)) for page in pages]
    seen = Counter(key for place, edge in enumerate(edges) for key in {k for line in edge for k in _keys(line, place)})
    recurring = [
        line for place, edge in enumerate(edges) for line in edge if any(seen[key] > 1 for key in _keys(line, place))
    ]
    # A line of the body may happen to open two pages, but then other lines stand at its height on the rest.
    repeats = Counter(map(_height, recurring))
    heights = Counter(_height(line) for page in pages for line in page.lines)
    running = {id(line) for line in recurring if repeats[_height(line)] > 0.6 * heights[_height(line)]}
    running.update(
        id(line)
        for edge in edges
        for line in edge
        if _PAGE_NUMBER.fullmatch(line.text) or (line.size <= 9 and _PRINTED.fullmatch(line.text))
    )
    for page in pages:
        page.lines = [line for line in page.lines if id(line) not in running and not _CONTENTS.search(line.text[-20:])]


def _edge(page: Page) -> Iterator[Line]:
    """The outermost lines, where a gap sets them off from the body."""
    ordered = sorted(page.lines, key=lambda line: line.baseline)
    for lines, edge in ((ordered, 0.0), (ordered[::-1], page.height)):
        for place, line in enumerate(lines[:3]):
            if line.cells or abs(line.baseline - edge) > 0.14 * page.height:
                break
            gap = abs(lines[place + 1].baseline - line.baseline) if place + 1 < len(lines) else page.height
            if gap > 1.7 * line.size or _PAGE_NUMBER.fullmatch(line.text):
                yield from lines[: place + 1]
                break


def _height(line: Line) -> int:
    return round(line.baseline / 3)


def _keys(line: Line, place: int) -> Iterator[tuple[int, str]]:
    height = _height(line)
    yield height, line.text
    # A heading or an item with a number of its own can open each page too.
    if not _NUMBER.match(line.text) and line.size <= 12 and not line.text.endswith(_STOPS):
        for number in re.finditer(r"\d{1,4}", line.text[:200]):
            yield height, f"{line.text[: number.start()]}\0{int(number[0]) - place}{line.text[number.end() :]}"


def to_markdown(pages: list[Page]) -> str:
    lines = [line for page in pages for line in page.lines]
    if not lines:
        return ""
    if sum(line.monospaced for line in lines) > 0.8 * len(lines):
        for line in lines:  # Printed from a text editor, so the font does not mark code.
            line.monospaced = False
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text) + sum(len(part) for row in line.cells for cell in row for part in cell)
    body = sizes.most_common(1)[0][0]
    words = set(re.findall(r"[a-z]+", " ".join(line.text for line in lines).lower()))
    blocks = [(block, _joined([line.text for line in block], words)) for block in _blocks(pages)]
    titles = {id(block) for block, text in blocks if block[0].size > 1.12 * body and _is_title(text)}
    levels = sorted({block[0].size for block, _ in blocks if id(block) in titles}, reverse=True)
    parts: list[str] = []
    indents: list[float] = []
    for block, text in blocks:
        first, bullet = block[0], _BULLET.match(text)
        if first.cells:
            text = _table(block, words)
        elif len(block) > 1 and all(line.monospaced for line in block):
            text = "\n".join(["````", *(line.text for line in block), "````"])
        elif id(block) in titles:
            text = f"{'#' * min(levels.index(first.size) + 1, 6)} {text}"
        elif first.bold and not bullet and len(block) == 1 and _is_title(text) and len(text) <= 80:
            text = f"**{text}**"
        elif bullet or _NUMBER.match(text):
            gap = "\n" if indents else "\n\n"
            # Numbers are often set flush right, so "10." starts a little before "9.".
            indents = [left for left in indents if left < first.left - 0.8 * first.size]
            parts += [gap, "   " * len(indents) + (f"- {text[bullet.end() :]}" if bullet else text)]
            indents.append(first.left)
            continue
        parts += ["\n\n", text]
        indents = []
    return "".join(parts[1:])


def _is_title(text: str) -> bool:
    return 0 < width(text) <= 120 and not text.endswith((".", "。", ";", "；"))


def _blocks(pages: list[Page]) -> Iterator[list[Line]]:
    margins: dict[float, float] = {}
    for page in pages:
        # Where no line is full, the longest says nothing of the margin.
        rights = (line.right for line in page.lines if line.right < page.width)
        margins[page.width] = max(margins.get(page.width, 0.75 * page.width), max(rights, default=0))
    placed: list[tuple[Line, float, Page]] = []
    for page in pages:
        gutter = _gutter(page)
        placed += [(line, gutter if line.right <= gutter else margins[page.width], page) for line in page.lines]
    pairs = [(a, b, _is_full(a, b, margin), one is not other) for (a, margin, one), (b, _, other) in pairwise(placed)]
    steps = [a.baseline - b.baseline for a, b, full, _ in pairs if full and not a.text.endswith(_STOPS)]
    leading = median([step for step in steps if step > 0] or [0])
    block = [placed[0][0]]
    for before, after, full, turned in pairs:
        if before.cells or after.cells:
            continues = turned and bool(before.cells and after.cells) and len(before.cells[0]) == len(after.cells[0])
        elif before.monospaced and after.monospaced:
            continues = True
        else:
            step = before.baseline - after.baseline
            if turned or step < 0:
                close = not before.text.endswith(_STOPS)
            else:
                close = step <= max(min(1.15 * leading, 2.6 * before.size), 1.3 * before.size)
            runs_on = after.text[0].islower() and not before.text.endswith(_STOPS) and width(before.text) > 30
            # "… up to / 2.5 GB" is one sentence, though its second line starts as a numbered item does.
            counts = after.text[0].isdigit() and bool(_BEFORE_AMOUNT.search(before.text[-12:]))
            runs_on |= counts and not re.match(r"\d+[.)] ", after.text)
            marked = _BULLET.match(after.text) or (_NUMBER.match(after.text) and not (counts and (full or runs_on)))
            alike = abs(before.size - after.size) <= 1 and (before.bold == after.bold or runs_on or len(block) > 1)
            alike &= not (len(block) > 1 and block[0].monospaced and before.monospaced)
            continues = close and alike and not marked and (full or runs_on)
        if continues:
            block.append(after)
        else:
            yield block
            block = [after]
    yield block


def _gutter(page: Page) -> float:
    """Where the left one of two columns ends, or 0 on a page of one column."""
    left = [line.right for line in page.lines if line.right < 0.52 * page.width]
    right = sum(line.left > 0.48 * page.width for line in page.lines)
    across = len(page.lines) - len(left) - right
    return max([*left, 0.42 * page.width]) if min(len(left), right) > max(across, 2) else 0


def _is_full(line: Line, following: Line, margin: float) -> bool:
    """Whether the next line's first word would not have fitted."""
    if line.cells or following.cells:
        return False
    word = _WIDE.split(following.text.split()[0])[0]
    return line.right + (len(word) * 0.6 + 2.5) * line.size > margin


def _joined(lines: list[str], words: set[str]) -> str:
    parts = lines[:1]
    for before, after in pairwise(lines):
        if broken := re.search(r"([A-Za-z]+)-$", before[-40:]):
            # The typesetter's hyphen goes, and the writer's ("real-time") stays.
            if (broken[1] + re.split("[^a-z]", after)[0]).lower() in words or _ENDING.match(after):
                parts[-1] = before[:-1]
        elif not (_WIDE.match(before[-1:]) or _WIDE.match(after)):
            parts.append(" ")
        parts.append(after)
    return "".join(parts)


def _table(block: list[Line], words: set[str]) -> str:
    rows = tidy([_joined(cell, words) for cell in row] for line in block for row in line.cells)
    return table(rows, find_header(rows, likely=True)) if rows else ""
