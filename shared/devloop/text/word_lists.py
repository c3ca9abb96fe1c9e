"""Lists of words to look for in a text.

A list is comma-separated, in both languages. An entry is a regular expression, with three shorthands: `*` is the rest
of a word, `#` a number, and `~` a short gap. English entries match whole words, in any case.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

from devloop.text.language import HAN
from devloop.text.sieve import sieve

NUMBER = (
    r"(?:\d[\d,.]{0,12}+|[一二两三四五六七八九十百千半]{1,6}+"
    r"|(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|thirty|sixty)\b)"
)
_SHORTHANDS = str.maketrans({"*": "[a-z]{0,12}+", "#": NUMBER + r"\s?", "~": r"[^.。;；]{0,40}?", " ": "[ -]"})
_CAPITAL = re.compile(r"(?<!\\)[A-Z]")
_GROUP = re.compile(r"(\\.|\[(?:\\.|[^]])+\])|\((?!\?)")
_SPAN = re.compile("(?s).*")
"""Carries a match in the lowered text over to the text as it was typed."""


class WordList:
    def __init__(self, listed: str) -> None:
        self.entries = [entry for part in listed.replace("\n", ",").split(",") if (entry := part.strip())]

    @cached_property
    def _alternatives(self) -> tuple[str, str]:
        """The English and the Chinese."""
        longest_first = sorted(self.entries, key=len, reverse=True)
        english = _either([entry for entry in longest_first if not HAN.search(entry)])
        return english, _either([entry.replace(" ", r"\s?") for entry in longest_first if HAN.search(entry)])

    @cached_property
    def pattern(self) -> str:
        return "(?:(?<![a-z0-9])(?:{})(?![a-z])|(?=[^a-z ])(?:{}))".format(*self._alternatives)

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(_for_lowered(self.pattern), re.ASCII)

    @cached_property
    def _may_match(self) -> Callable[[str], bool]:
        return sieve(_for_lowered("(?:^|[^a-z0-9])(?:{})(?:$|[^a-z])|{}".format(*self._alternatives)))

    @cached_property
    def _plain(self) -> frozenset[str]:
        return frozenset(self.entries)

    def __contains__(self, word: str) -> bool:
        """For lists of plain words."""
        return word.lower() in self._plain

    def find(self, text: str) -> re.Match[str] | None:
        lowered = _lowered(text)
        found = self._compiled.search(lowered) if self._may_match(lowered) else None
        return found and _SPAN.match(text, *found.span())

    def find_all(self, text: str) -> Iterator[re.Match[str]]:
        return filter(None, (_SPAN.match(text, *span) for span in self._spans(text)))

    def opens(self, text: str) -> re.Match[str] | None:
        found = self._compiled.match(_lowered(text))
        return found and _SPAN.match(text, *found.span())

    def after(self, text: str) -> str:
        """`text` without an entry that opens it."""
        found = self.opens(text)
        return text[found.end() :].lstrip(" ,，:：") if found else text

    def without(self, text: str) -> str:
        kept, position = [], 0
        for start, end in self._spans(text):
            kept.append(text[position:start])
            position = end
        return " ".join([*kept, text[position:]])

    def _spans(self, text: str) -> list[tuple[int, int]]:
        lowered = _lowered(text)
        return [found.span() for found in self._compiled.finditer(lowered)] if self._may_match(lowered) else []


@lru_cache(maxsize=16)
def _lowered(text: str) -> str:
    """With every character left in its place, which `str.lower` does not promise beyond ASCII."""
    return text.encode(errors="replace").lower().decode()


def _for_lowered(pattern: str) -> str:
    """In lower case, and with no group: only then does `re` pass over an entry by its first letter."""
    lowered = _CAPITAL.sub(lambda capital: capital[0].lower(), pattern)
    return _GROUP.sub(lambda found: found[1] or "(?:", lowered)


def _either(entries: list[str]) -> str:
    return "|".join(entries).translate(_SHORTHANDS) or r"[^\s\S]"


def first_in(table: dict[str, WordList], text: str) -> str:
    """The name of the first list that has an entry in `text`."""
    return next((name for name, words in table.items() if words.find(text)), "")
