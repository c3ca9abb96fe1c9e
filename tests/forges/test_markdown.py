"""Whatever people and models write stays text."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from devloop.project.markdown import inline, paragraphs, quiet

PIECES = [*"\\`*_[]()<>|~$&#!:/.-+=@;1a字 \n\t", "    ", "&amp;", "&#35;", "<b>", "http://", "1. ", "```", "---"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)
reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def shown(markdown):
    """The blocks that open, and the text of each. It fails on any markup inside them."""
    tokens = reader.parse(markdown)
    spans = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for span in spans for child in span} <= {"text"}
    blocks = [token.tag for token in tokens if token.nesting >= 0 and token.type != "inline"]
    return blocks, ["".join(child.content for child in span) for span in spans]


@settings(max_examples=400)
@given(texts)
@example("a ##")
def test_text_reads_the_same_wherever_it_is_put(text):
    line, plain = inline(text), " ".join(text.split())
    assert shown(line) == (["p"], [plain])
    assert shown(f"# {line}") == (["h1"], [plain])
    assert shown(f"- {line}") == (["ul", "li", "p"], [plain])
    assert shown(f"| {line} |\n|---|")[1] == [plain]


@given(texts)
def test_each_line_is_a_paragraph_and_none_is_a_quick_action(text):
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    assert shown(paragraphs(text)) == (["p"] * len(lines), lines)
    assert not re.search(r"^\s*/", paragraphs(text), re.MULTILINE)


@settings(max_examples=300)
@given(texts)
@example("@_a closes #1, !2 and a/b/issues/3")
def test_quiet_text_looks_the_same_and_refers_to_nothing(text):
    (seen,) = shown(quiet(inline(text)))[1]
    assert seen.replace("\u200b", "") == " ".join(text.split())
    assert not re.search(r"@\w|[#!/]\d", seen)


def test_ordinary_words_need_no_escapes():
    text = "Keep user_id in C# (v1.2) for R&D, 99.9% of the time - 后端必须使用 PostgreSQL。"
    assert inline(text) == text
