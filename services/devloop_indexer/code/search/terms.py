"""The terms of code and of questions about it. Chinese is cut into pairs of characters, which needs no dictionary."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain, pairwise

from devloop.text.words import split_camel_case, stem

CHINESE = re.compile(r"[\u3400-\u9fff]+")
LONGEST_WORD = 80

_LETTERS = r"[^\W_\u3400-\u9fff]+"
_TOKEN = re.compile(rf"[\u3400-\u9fff]+|{_LETTERS}(?:[_-]{_LETTERS})*")
_FILLER = """a an and are as at be been but by can could do does for from had has have i if in into is it its me must my
no not of on or our shall should so than that the their them then there these they this to us was we were when where
which while who will with would you your"""
FILLER = frozenset(map(stem, _FILLER.split()))
_CHINESE_FILLER = re.compile("可以|能够|应该|应当|必须|需要|(?<!目)的")


def without_filler(text: str) -> str:
    """English filler is dropped word by word. Chinese filler must go first, or it would pair with its neighbours."""
    kept = _CHINESE_FILLER.sub(" ", text)
    return kept if tokens(kept) else text


def tokens(text: str) -> list[str]:
    """Identifiers, and runs of Chinese."""
    return _TOKEN.findall(text if text.isascii() else unicodedata.normalize("NFKC", text))


def parts(token: str) -> list[str]:
    return split_camel_case(token.replace("_", " ").replace("-", " ")).split()


def pairs(chinese: str) -> list[str]:
    return [first + second for first, second in pairwise(chinese)] or [chinese]


def terms(text: str) -> list[str]:
    """What the index holds. However an identifier is spelled, it gives its parts and each two neighbours joined."""
    return list(chain.from_iterable(map(_terms, tokens(text))))


def words(text: str) -> list[str]:
    """The terms that carry meaning, with no joined ones."""
    found = (pairs(token) if CHINESE.match(token) else map(stem, parts(token)) for token in tokens(text))
    return [word for word in chain.from_iterable(found) if word not in FILLER]


@lru_cache(maxsize=100_000)
def _terms(token: str) -> tuple[str, ...]:
    if CHINESE.match(token):
        return (*token, *pairs(token)) if len(token) > 1 else (token,)
    if len(token) > LONGEST_WORD:
        return ()
    split = parts(token)
    whole = ["".join(split)] if len(split) > 2 else []
    return tuple(map(stem, (*split, *map("".join, pairwise(split)), *whole)))
