"""The word lists in `words/`, and the few sentences that the engine writes itself."""

import tomllib
from importlib.resources import files
from typing import Any

from devloop.contracts.base import Language
from devloop.text.word_lists import WordList


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "words" / f"{name}.toml").read_text(encoding="utf-8"))


_LISTS = {
    name: {key: WordList(listed) for key, listed in table.items()}
    for name, table in (_load("sections") | _load("signs")).items()
}
CUES, AREAS, SIGNS = _LISTS["cues"], _LISTS["areas"], _LISTS["signs"]
TECHNOLOGIES, PRIORITIES = _LISTS["technologies"], _LISTS["priorities"]
MESSAGES, _PHRASES = _load("messages"), _load("phrases")


def say(language: Language, phrase: str, **values: object) -> str:
    english, chinese = _PHRASES[phrase]
    return str(chinese if language == "zh" else english).format(**values)
