"""Markdown and plain text, and the one place where bytes become characters."""

import re

import chardet

from devloop.project.errors import Invalid

# With every encoding allowed, a short GBK line passes for Korean and a curly quote for Mac Latin.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = ("ascii", *_UNICODE, "gb18030", "big5hkscs", "cp1252")
# Windows-1252 decodes almost anything: other scripts show as runs of accents, UTF-8 as "Ã©", GBK marks as "¡¯".
_MISREAD = re.compile(
    r"[\xa1-\xff]{4}|[ÂÃ][\xa0-\xbf]|â€|[A-Za-z][¿³¹£¥][a-z]|¡[\xa1-\xff]|£[¡¨©¬º»¿]|[ä-é][\xa1-\xbf]{2}|(?:[‚ƒ]\S){3}"
)


def read(content: bytes) -> str:
    encoding = chardet.detect(
        content, max_bytes=len(content), include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )["encoding"]
    if encoding is None:
        raise Invalid("is not text, or is in an unknown encoding.", remedy="Save it as UTF-8 text.")
    text = content.decode(encoding, errors="replace")
    garbled = (_MISREAD if encoding == "cp1252" else re.compile("\ufffd")).search(text)
    # A replacement character that the file itself holds is the writer's.
    if garbled and (encoding == "cp1252" or text != content.decode(encoding, errors="ignore")):
        line = text.count("\n", 0, garbled.start()) + 1
        raise Invalid(
            f"is in an unknown or mixed encoding: line {line:,} would come out garbled.", remedy="Save it as UTF-8."
        )
    # DOS tools end a file with Ctrl-Z.
    return text.removesuffix("\x1a")
