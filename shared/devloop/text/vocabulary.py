"""What the lists in `lexicon/` say about a word or a phrase."""

import re
import tomllib
from importlib.resources import files
from typing import Any, NamedTuple

from devloop.text.words import stem


class Meaning(NamedTuple):
    kind: str
    """`word`, `role`, `light`, `amount`, `comma`, or a key of `cues.toml`."""
    concept: str
    """Equal for synonyms, in either language."""
    topic: str
    """Equal for words that are merely close."""


def load_list(name: str) -> dict[str, Any]:
    return tomllib.loads(files("devloop.text").joinpath(f"lexicon/{name}.toml").read_text("utf-8"))


def phrases(row: str) -> list[str]:
    return re.split(r",\s+", row.strip())


# A phrase is keyed without its gaps, so that "sign in", "sign-in" and "signin" are one, and so is Chinese however cut.
WRITTEN: dict[str, Meaning] = {",": Meaning("comma", ",", ",")}
STEMMED: dict[str, Meaning] = {}
FAMILIES: dict[str, frozenset[str]] = {}
"""Topic → the families of alternatives that it is in."""
POLES: dict[str, tuple[str, int]] = {}
"""Topic → a pair of opposites, and which of the two it is."""


def _written(phrase: str) -> str:
    return re.sub(r"[ '-]", "", phrase)


def _stemmed(phrase: str) -> str:
    return "".join(map(stem, re.split(r"[ -]", phrase)))


def topic_of(phrase: str) -> str:
    known = WRITTEN.get(_written(phrase)) or STEMMED.get(_stemmed(phrase))
    return known.topic if known else _stemmed(phrase)


def _learn_words(words: dict[str, Any]) -> None:
    near = {phrase: phrases(row)[0] for row in words["near"] for phrase in phrases(row)}
    STEMMED.update({_stemmed(phrase): Meaning("word", phrase, topic) for phrase, topic in near.items()})
    for kind, rows in (("light", words["light"]), ("word", words["same"]), ("role", words["roles"])):
        for row in map(phrases, rows):
            meaning = Meaning(kind, row[0], near.get(row[0], row[0]))
            if kind == "role":
                # Its stem is often a verb's too: a manager, to manage.
                WRITTEN.update({_written(name) + ending: meaning for name in row for ending in ("", "s")})
            else:
                STEMMED.update(dict.fromkeys(map(_stemmed, row), meaning))


def _learn_alternatives(opposites: dict[str, list[str]], families: dict[str, list[str]]) -> None:
    def learn(row: str) -> str:
        names = phrases(row)
        meaning = STEMMED.get(_stemmed(names[0])) if names[0] in ("show", "hide", "card", "editable") else None
        meaning = meaning or Meaning("word", names[0], names[0])
        WRITTEN.update({_written(name): meaning for name in names})
        return meaning.topic

    for axis, rows in opposites.items():
        POLES.update({learn(row): (axis, side) for side, row in enumerate(rows)})
    for family, rows in families.items():
        for topic in map(learn, rows):
            FAMILIES[topic] = FAMILIES.get(topic, frozenset()) | {family}


_WORDS, _FAMILIES = load_list("words"), load_list("families")
_learn_words(_WORDS)
_learn_alternatives(_WORDS["opposites"], _FAMILIES["exclusive"] | _FAMILIES["open"])
WRITTEN.update(
    (_written(phrase), Meaning(kind, phrase, kind))
    for kind, row in load_list("cues").items()
    for phrase in phrases(row)
)

EXCLUSIVE = frozenset(_FAMILIES["exclusive"])
IMPLIES = {topic_of(word): frozenset(map(topic_of, phrases(row))) for word, row in _FAMILIES["implies"].items()}
GROUPS = {name: frozenset(map(topic_of, phrases(row))) for name, row in _WORDS["groups"].items()}
BEGINNINGS = frozenset(key[:size] for key in (*WRITTEN, *STEMMED) for size in range(1, len(key)))
"""Of phrases, so that a search for the longest one can stop early."""
