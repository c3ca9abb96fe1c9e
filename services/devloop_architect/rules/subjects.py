"""What a feature's name says that its module is about."""

import re
from functools import lru_cache
from typing import NamedTuple

from devloop.text.parsing.actors import as_person
from devloop.text.parsing.lexicon import GRAMMAR, first_in
from devloop.text.parsing.things import EFFECTS
from devloop.text.parsing.wording import capital, is_chinese, plural, singular
from devloop.text.words import split_camel_case
from devloop_architect.rules.lexicon import NAMED, WORDS
from devloop_architect.rules.notes import subjects

_ASIDE = re.compile(r"\s?[(（][^()（）]*+[)）]")
_KEEPING = ("create", "read", "edit", "delete", "manage")


class Subject(NamedTuple):
    key: str
    """Equal for names that belong in one module."""
    name: str = ""
    """Empty for a well-known module, which has its usual name."""
    noun: str = ""
    """The name of a module that several features share."""


@lru_cache(maxsize=32_768)
def subject_of(feature: str) -> Subject | None:
    """None for a name such as "Other features" or "Admin", which says nothing of what is under it."""
    whole = _ASIDE.sub("", feature[:200]).strip()
    name = WORDS["suffix"].without(split_camel_case(whole)).strip()
    is_identifier = " " not in whole and split_camel_case(whole) == name != whole
    is_role = as_person(whole) and singular(whole) == whole and not is_identifier
    if is_role or WORDS["no_subject"].find(whole):
        return None
    if known := first_in(NAMED, name):
        return Subject(known)
    if is_identifier:
        return Subject(f"of {whole.lower()}", whole, whole)
    about = list(subjects(name).items())
    nouns = [pair for place, pair in enumerate(about) if not _is_action(pair[1], last=place == len(about) - 1)]
    if not about:
        return None
    key, word = (nouns or about)[-1]
    verb, _, rest = name.partition(" ")
    if rest and EFFECTS.get(verb.lower()) in _KEEPING and verb.lower() not in GRAMMAR["also_nouns"]:
        name = plural(re.sub("^(?:an?|the) ", "", rest))
    elif whole.endswith("管理"):
        name = whole
    elif whole.lower().endswith((" management", " editing", " browsing")):
        name = plural(name)
    return Subject(f"of {key}", capital(name), capital(plural(word if word.isupper() else word.lower())))


def _is_action(word: str, *, last: bool) -> bool:
    """In "License generation" and "商品浏览", the subject is the other word."""
    return word in EFFECTS if is_chinese(word) else last and bool(WORDS["action_noun"].opens(word))
