"""An architecture doc as HTML. Its own markup, links and images stay text, so a page loads nothing from it."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from devloop_indexer.code.languages import language_of
from devloop_indexer.code.parsing.markdown import FRONT_MATTER


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def document_html(path: str, text: str, figure: Callable[[str], Markup]) -> Markup:
    """`figure` is given the source of each Mermaid diagram."""
    if language_of(path) == "mermaid":
        return figure(text)
    tokens = _parser().parse(FRONT_MATTER.sub("", text))
    if tokens and tokens[0].tag == "h1":
        del tokens[:3]
    for token in tokens:
        token.attrs = {name: value for name, value in token.attrs.items() if name == "start"}
        if token.type == "fence" and token.info.lower().split()[:1] == ["mermaid"]:
            token.type, token.content = "html_block", figure(token.content)
        elif token.type == "html_block":
            words = " ".join(re.sub(r"<[^<>]*+>", " ", token.content).split())
            token.content = Markup("<p>{}</p>").format(words) if words else ""
        elif token.type.startswith("heading_"):
            token.tag = "h3" if token.tag <= "h2" else "h4"
        token.children = [each for each in token.children or () if not each.type.startswith("link_")]
        for each in token.children:
            if each.type in ("image", "html_inline"):
                each.type, each.content = "text", " " if each.content.startswith("<br") else each.content
    return Markup(_parser().renderer.render(tokens, _parser().options, {}))
