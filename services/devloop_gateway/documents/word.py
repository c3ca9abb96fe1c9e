"""Word documents, by way of mammoth's HTML."""

import re
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import mammoth
from lxml.etree import XMLSyntaxError

from devloop.project.errors import Invalid
from devloop_gateway.documents.html import to_markdown
from devloop_gateway.documents.omissions import omit
from devloop_gateway.documents.refusals import check_length, damaged
from devloop_gateway.documents.word_markup import as_shown

_RUN_TEXT = re.compile(rb"<w:t(?: [^<>]*+)?>([^<]*+)")


def read(content: bytes) -> str:
    # mammoth builds three trees before it gives any text, so a document that is too long is refused before it starts.
    with ZipFile(BytesIO(content)) as archive:
        body = archive.read("word/document.xml") if "word/document.xml" in archive.namelist() else b""
    check_length(len(b"".join(_RUN_TEXT.findall(body)).decode(errors="ignore")) // (2 if b"txbxContent" in body else 1))
    if b"<w:altChunk" in body:
        raise Invalid("holds content that Word has yet to convert.", remedy="Open it in Word, save it and send that.")
    try:
        html = mammoth.convert_to_html(
            BytesIO(as_shown(content)),
            style_map=_style_map(),
            convert_image=_picture,
            include_embedded_style_map=False,
            external_file_access=False,
        ).value
    except (RecursionError, XMLSyntaxError) as error:
        if isinstance(error, XMLSyntaxError) and "depth" not in str(error):
            raise damaged() from None
        raise Invalid("nests tables or text boxes too deeply.", remedy="Copy its text into a new document.") from None
    return to_markdown(html)


def _picture(image: Any) -> list[object]:
    omit("Pictures", image.alt_text or "")
    return []


def _style_map() -> str:
    """What mammoth's own lacks. The first rule that matches wins."""
    rules = ["p[style-name='Title'] => h1:fresh", "p[style-name='TOC Heading'] => !", "br[type='page'] => br"]
    for level in range(1, 10):
        outer = "ul|ol > li > " * (level - 1)
        rules += [f"p[style-name='{name} {level}'] => !" for name in ("toc", "目录")]
        rules += [f"p[style-name^='{name}{level}'] => h{min(level, 6)}:fresh" for name in ("heading ", "标题 ", "标题")]
        rules += [
            f"p[style-name='List Bullet {level}'] => {outer}ul > li:fresh",
            f"p[style-name='List Number {level}'] => {outer}ol > li:fresh",
        ]
    for level in range(6, 10):
        outer = "ul|ol > li > " * (level - 1)
        rules += [
            f"p:unordered-list({level}) => {outer}ul > li:fresh",
            f"p:ordered-list({level}) => {outer}ol > li:fresh",
        ]
    return "\n".join(rules)
