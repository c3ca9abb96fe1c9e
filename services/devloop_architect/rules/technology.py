"""The technologies that a constraint names. What each is for stays in the person's sentence."""

import re
from functools import lru_cache
from typing import NamedTuple

from devloop.contracts.prd import Requirement
from devloop.text.clauses import count_negations
from devloop.text.tokens import tokenize
from devloop.text.vocabulary import FAMILIES, WRITTEN

_FAMILIES = {"database", "cache", "frontend", "cross-platform", "framework", "programming", "script", "cloud"}
_FAMILIES |= {"queue", "search-engine", "orchestrator", "processor", "maps", "game-engine"}
# Whatever has a version of three parts is software, known or not.
_OTHER = re.compile(
    r"(?ai)\b(?:docker|nginx|twilio|sendgrid|next\.js|[a-z][\w.-]{2,30}(?= v?\d+\.\d+\.\d+\b(?!\.\d)))\b"
)
_NO_NAMES = {"version", "least", "than", "and", "with", "use", "uses", "release", "section", "from"}
_VERSION = re.compile(
    r" ?v?\d{1,2}(?:\.[\dx]{1,3}){0,2}\+?(?=\.?$|[,;)，；。、）]|\. | (?:and|or|for|with|as|on|in)\b| ?[和与或及作])"
)
_SENTENCE_END = re.compile(r"[;；。]|\. |\bbut\b|而是|改用")
_CLAUSE_END = re.compile(r"[;；。，(（]|[,.] ")
_PASSED_OVER = re.compile(r"(?i)(?:\bnot|instead of|rather than|而不是|而非|不使?用) ?$")
_LEFT = re.compile(
    r"(?i)\b(?:instead|rather|avoid|replac|migrat|away from|drop|forbid|prohibit|banned)|而非|弃用|替|迁移"
)


class Technology(NamedTuple):
    name: str
    """As it was written, with its version."""
    family: str
    is_chosen: bool
    """False where a negation or a word such as "replace" leaves that in doubt."""
    is_rejected: bool
    """It stands right after "not" or "instead of"."""


@lru_cache(maxsize=8192)
def named_in(text: str) -> tuple[Technology, ...]:
    spans = {found.start(): (found.end(), "") for found in _OTHER.finditer(text) if found[0].lower() not in _NO_NAMES}
    for token in tokenize(text):
        written = text[token.start : token.end]
        # A stem is not enough: "Pythonic" and "reacts" name nothing.
        is_spelled = {written, re.sub("[ -]", "", written.lower())} & WRITTEN.keys()
        family = min(FAMILIES.get(token.topic, frozenset()) & _FAMILIES, default="")
        if family and is_spelled and not text.startswith("react to", token.start):
            spans[token.start] = token.end, family
    named = []
    for start, (end, family) in sorted(spans.items()):
        end = version.end() if (version := _VERSION.match(text, end)) else end
        before, after = _SENTENCE_END.split(text[:start])[-1], _CLAUSE_END.split(text[end:])[0]
        # In "Vue rather than React", the words after Vue are about React.
        around = before + " " + re.split("instead of|rather than|而不是|而非", after)[0]
        in_doubt = count_negations(around) or _LEFT.search(around)
        named.append(Technology(text[start:end], family, not in_doubt, bool(_PASSED_OVER.search(before))))
    return tuple(named)


def chosen_in(text: str) -> list[Technology]:
    return [technology for technology in named_in(text) if technology.is_chosen]


def is_setup(requirement: Requirement) -> bool:
    """Whether it says what the project is built with."""
    return requirement.kind == "constraint" and not requirement.definition and bool(chosen_in(requirement.text))
