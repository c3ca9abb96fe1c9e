"""The gate's word lists, as regular expressions."""

import re
import tomllib
from importlib.resources import files

from devloop.text.quantities import fold
from devloop.text.vocabulary import phrases

_LISTS: dict[str, dict[str, str]] = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))


def any_of(*rows: str) -> str:
    def pattern(phrase: str) -> str:
        words = r"[ -]".join(map(re.escape, phrase.split()))
        return rf"(?<![a-z0-9_']){words}(?![a-z0-9_]|'t)" if phrase.isascii() else words

    listed = sorted((phrase for row in rows for phrase in phrases(row)), key=len, reverse=True)
    # Atomic, so that a run of cues is read in one way only and matching stays quick.
    return f"(?>{'|'.join(map(pattern, listed))})"


TERMS, CUES, WISHES = (
    {name: any_of(row) for name, row in _LISTS[group].items()} for group in ("terms", "cues", "wishes")
)
REASONS = [(re.compile(any_of(names)), re.compile(any_of(wishes))) for names, wishes in _LISTS["reasons"].items()]
_SENTENCE = re.compile(rf"(?<=[;!?。])|(?<=\.)\s|{CUES['breaks']}")


def sentences(text: str) -> list[str]:
    """In lower case and half width. A "but" or a "because" ends one too, since no cue reaches past it."""
    lines = (" ".join(line.split()) for line in fold(text).splitlines())
    return [one.strip() for line in lines for one in _SENTENCE.split(line) if one.strip()]
