"""Which language a text is written in."""

import re

from devloop.contracts.base import Language

HAN = re.compile(r"[\u3400-\u9fff]")
_HAN_RUN = re.compile(f"{HAN.pattern}+")
_LATIN_WORD = re.compile(r"[A-Za-z]+")


def detect_language(text: str) -> Language:
    """Chinese briefs are full of English names and code, and seldom the reverse, so a little Chinese decides."""
    if text.isascii():
        return "en"
    prose = "".join(text.split("```")[::2]) or text
    return "zh" if 2 * _count_han(prose) > len(_LATIN_WORD.findall(prose)) else "en"


def width(text: str) -> int:
    """In columns, which makes lengths comparable between the two languages."""
    return len(text) if text.isascii() else len(text) + _count_han(text)


def _count_han(text: str) -> int:
    return sum(map(len, _HAN_RUN.findall(text)))
