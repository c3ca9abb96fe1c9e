"""The word lists in `words/`.

A list is comma-separated, in both languages. An entry is a regular expression, with three shorthands: `*` is the rest
of a word, `#` a number, and `~` a short gap. English entries match whole words, in any case.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

from devloop.text.language import HAN

NUMBER = (
    r"(?:\d[\d,.]{0,12}+|[一二两三四五六七八九十百千半]{1,6}+"
    r"|(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|thirty|sixty)\b)"
)
_SHORTHANDS = str.maketrans({"*": "[a-z]{0,12}+", "#": NUMBER + r"\s?", "~": r"[^.。;；]{0,40}?", " ": "[ -]"})
_CAPITAL = re.compile(r"(?<!\\)[A-Z]")
_GROUP = re.compile(r"(\\.|\[(?:\\.|[^]])+\])|\((?!\?)")
_SPAN = re.compile("(?s).*")
"""Carries a match in the lowered text over to the text as it was typed."""


class Words:
    def __init__(self, listed: str) -> None:
        self.entries = [entry for part in listed.replace("\n", ",").split(",") if (entry := part.strip())]

    @cached_property
    def pattern(self) -> str:
        longest_first = sorted(self.entries, key=len, reverse=True)
        english = _either([entry for entry in longest_first if not HAN.search(entry)])
        chinese = _either([entry.replace(" ", r"\s?") for entry in longest_first if HAN.search(entry)])
        return rf"(?:(?<![a-z0-9])(?:{english})(?![a-z])|(?=[^a-z ])(?:{chinese}))"

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        """For lower-case text, and with no group: only then does `re` pass over an entry by its first letter."""
        lowered = _CAPITAL.sub(lambda capital: capital[0].lower(), self.pattern)
        return re.compile(_GROUP.sub(lambda found: found[1] or "(?:", lowered), re.ASCII)

    @cached_property
    def _plain(self) -> frozenset[str]:
        return frozenset(self.entries)

    def __contains__(self, word: str) -> bool:
        """For lists of plain words."""
        return word.lower() in self._plain

    def find(self, text: str) -> re.Match[str] | None:
        found = self._compiled.search(_lowered(text))
        return found and _SPAN.match(text, *found.span())

    def find_all(self, text: str) -> Iterator[re.Match[str]]:
        return filter(None, (_SPAN.match(text, *found.span()) for found in self._compiled.finditer(_lowered(text))))

    def opens(self, text: str) -> re.Match[str] | None:
        found = self._compiled.match(_lowered(text))
        return found and _SPAN.match(text, *found.span())

    def after(self, text: str) -> str:
        """`text` without an entry that opens it."""
        found = self.opens(text)
        return text[found.end() :].lstrip(" ,，:：") if found else text

    def without(self, text: str) -> str:
        edges = [0, *(edge for found in self.find_all(text) for edge in found.span()), len(text)]
        return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


@lru_cache(maxsize=16)
def _lowered(text: str) -> str:
    """With every character left in its place, which `str.lower` does not promise beyond ASCII."""
    return text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")


def _either(entries: list[str]) -> str:
    return "|".join(entries).translate(_SHORTHANDS) or "(?!)"


@cache
def load(name: str, package: str = "devloop.text.parsing") -> dict[str, Any]:
    return tomllib.loads((files(package) / "words" / f"{name}.toml").read_text(encoding="utf-8"))


def lists(name: str, table: str, package: str = "devloop.text.parsing") -> dict[str, Words]:
    return {key: Words(listed) for key, listed in load(name, package)[table].items()}


def first_in(table: dict[str, Words], text: str) -> str:
    """The name of the first list that has an entry in `text`."""
    return next((name for name, words in table.items() if words.find(text)), "")


def english_for(chinese: str) -> str:
    """For slugs and paths. Empty if no part of the name is an everyday noun."""
    known: dict[str, str] = load("things")["english"]
    return " ".join(dict.fromkeys(known[word] for word in re.findall("|".join(known), chinese)))


GRAMMAR = lists("grammar", "grammar")
VERBS = lists("grammar", "verbs")
KINDS = lists("kinds", "kinds")
QUALITIES = lists("kinds", "qualities")
HINTS = lists("kinds", "hints")
PRIORITIES = lists("kinds", "priorities")
COLUMNS = lists("things", "columns")
TOPICS = lists("things", "topics")
SUBJECTS = lists("things", "subjects")
TECHNOLOGY_TOPICS = lists("things", "technology_topics")
THINGS = lists("things", "things")
