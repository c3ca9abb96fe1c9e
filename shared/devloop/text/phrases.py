"""What DevLoop says to people, in the project's language. A package keeps its phrases in its `words.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from devloop.contracts.base import Language


class Words:
    def __init__(self, language: Language, phrases: dict[str, str]) -> None:
        self.language = language
        self._phrases = phrases

    def __call__(self, key: str, /, **values: object) -> str:
        return self._phrases[key].format(**values) if values else self._phrases[key]

    def count(self, number: int, noun: str) -> str:
        forms = self(f"count_{noun}").split("|")
        return f"{number:,} {forms[0] if number == 1 else forms[-1]}"

    def join(self, parts: list[str] | tuple[str, ...]) -> str:
        return ("、" if self.language == "zh" else ", ").join(parts)


@cache
def words_of(language: Language, *packages: str) -> Words:
    tables = (tomllib.loads(files(one).joinpath("words.toml").read_text(encoding="utf-8")) for one in packages)
    pairs = (entry for table in tables for group in table.values() for entry in group.items())
    return Words(language, {key: pair[language == "zh"] for key, pair in pairs})


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


def ascii_slug(text: str) -> str:
    """Its ASCII words, fit for a path or a branch. It may be empty."""
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:48].strip("-")
