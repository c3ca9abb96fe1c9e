"""Everything that the PM says to people, in the project's language."""

import tomllib
from functools import cache
from importlib.resources import files

from devloop.contracts.base import Language


class Words:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._phrases: dict[str, str] = {key: pair[language == "zh"] for key, pair in _table().items()}

    def __call__(self, key: str, /, **values: object) -> str:
        return self._phrases[key].format(**values) if values else self._phrases[key]

    def count(self, number: int, noun: str) -> str:
        forms = self(f"count_{noun}").split("|")
        return f"{number:,} {forms[0] if number == 1 else forms[-1]}"

    def join(self, parts: list[str] | tuple[str, ...]) -> str:
        return self("comma").join(parts)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


@cache
def words(language: Language) -> Words:
    return Words(language)


@cache
def _table() -> dict[str, list[str]]:
    groups = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
    return {key: pair for group in groups.values() for key, pair in group.items()}
