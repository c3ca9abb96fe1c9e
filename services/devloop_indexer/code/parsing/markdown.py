"""Markdown and Mermaid files: headings, diagrams, and whether they describe the architecture."""

import re
from functools import cache
from posixpath import basename, splitext

from markdown_it import MarkdownIt

from devloop_indexer.code.model import Diagram, Doc, Heading
from devloop_indexer.code.outline import Outline
from devloop_indexer.code.reading import Unread

MOST_LINES = 50_000
"""The parser keeps every token: a list of 400,000 short lines takes a gigabyte."""

FRONT_MATTER = re.compile(r"\A\s*+---\n.*?\n---\n", re.DOTALL)
_ARCHITECTURE_PATH = re.compile(
    r"architect|(^|[/_.-])(design|adrs?|decisions|rfcs?)([/_.-]|$)|架构|设计", re.IGNORECASE
)
_ARCHITECTURE_HEADING = re.compile(r"architecture|system design|(project|code) (structure|layout)|架构|项目结构", re.I)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable(["inline", "text_join"])


def outline_markdown(path: str, text: str) -> Outline:
    if text.count("\n") > MOST_LINES:
        raise Unread(f"more than {MOST_LINES:,} lines of Markdown")
    headings: list[Heading] = []
    diagrams = []
    tokens = _parser().parse(FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text))
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.map:
            headings.append(Heading(int(token.tag[1]), tokens[index + 1].content, token.map[0] + 1))
        elif token.type == "fence" and token.map and token.info.lower().split()[:1] == ["mermaid"]:
            diagrams.append(_diagram(token.content, token.map[0] + 1, headings[-1].text if headings else ""))
    return _outline(path, headings, diagrams)


def outline_mermaid(path: str, text: str) -> Outline:
    return _outline(path, [], [_diagram(text, 1, "")])


def _diagram(source: str, line: int, heading: str) -> Diagram:
    statements = (each.split() for each in FRONT_MATTER.sub("", source).split("\n"))
    kind = next((words[0] for words in statements if words and not words[0].startswith("%%")), "")
    return Diagram(kind.rstrip(";"), source, line, heading)


def _outline(path: str, headings: list[Heading], diagrams: list[Diagram]) -> Outline:
    title = headings[0].text if headings else splitext(basename(path))[0]
    sections = (each.text for each in headings if each.level <= 2 and len(each.text) < 40)
    is_architecture = bool(
        diagrams or _ARCHITECTURE_PATH.search(path) or any(map(_ARCHITECTURE_HEADING.search, sections))
    )
    return Outline(doc=Doc(path, title, is_architecture, tuple(headings), tuple(diagrams)))
