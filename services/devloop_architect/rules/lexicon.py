"""The engine's word lists and phrases."""

from devloop.contracts.base import Language
from devloop.text.parsing.lexicon import lists, load
from devloop.text.phrases import Words, words_of

_PACKAGE = "devloop_architect.rules"

NAMED = lists("lists", "named", _PACKAGE)
DEEDS = lists("lists", "deeds", _PACKAGE)
LESSER_DEEDS = lists("lists", "lesser_deeds", _PACKAGE)
KIN = lists("lists", "kin", _PACKAGE)
WORDS = lists("lists", "words", _PACKAGE)
OTHER_TECHNOLOGY = lists("lists", "other_technology", _PACKAGE)
SERVICES = lists("lists", "services", _PACKAGE)
PROVIDERS = lists("lists", "providers", _PACKAGE)
ONE_SIDE = lists("lists", "one_side", _PACKAGE)
OTHER_SIDE = lists("lists", "other_side", _PACKAGE)
SAME: dict[str, str] = load("lists", _PACKAGE)["same"]
MAKES: dict[str, str] = load("lists", _PACKAGE)["makes"]
TIERS: dict[str, str] = load("lists", _PACKAGE)["tiers"]
ENGLISH: dict[str, str] = load("lists", _PACKAGE)["english"]


def phrases(language: Language) -> Words:
    return words_of(language, _PACKAGE)
