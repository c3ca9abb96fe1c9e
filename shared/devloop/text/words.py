"""Words as a search sees them, in Chinese and English."""

import re
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType

import Stemmer

_RUN = re.compile(r"([\u3400-\u9fff]+)|([^\W_\u3400-\u9fff]+)")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word.lower()))


@cache
def jieba() -> ModuleType:
    """Its dictionary takes a third of a second to load, which a project in English never needs."""
    return import_module("rjieba")


def split_camel_case(text: str) -> str:
    return _HUMP.sub(" ", text)


def search_terms(text: str) -> list[str]:
    """A compound gives its parts and itself, so that `LoginPage` is found by "login" and by "loginpage"."""
    terms: list[str] = []
    for chinese, word in _RUN.findall(text):
        if chinese:
            terms.extend(jieba().cut_for_search(chinese))
            continue
        parts = split_camel_case(word).split()
        terms.extend(map(stem, parts if len(parts) == 1 else [*parts, word]))
    return terms
