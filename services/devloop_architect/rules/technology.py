"""The technologies that the requirements name, and which part of the product each is for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from devloop.text.parsing.wording import capital, spaced
from devloop.text.phrases import Words
from devloop.text.tokens import tokenize
from devloop.text.vocabulary import FAMILIES, WRITTEN
from devloop_architect.rules.lexicon import OTHER_TECHNOLOGY, TIERS, WORDS

_VERSION = re.compile(r" ?v?\d{1,2}(?:\.[\dx]{1,3}){0,2}\+?(?![\d%]| ?[A-Za-z]{2}\b(?<!on)(?<!in)(?<!as)(?<!to))")
_CLAUSE = re.compile(r"[;；，。]|[,.] ")
_OF_ONE_MODULE = ("search", "payments", "maps", "notifications")


class Choice(NamedTuple):
    name: str
    """As it was written, with its version."""
    topic: str
    family: str
    tier: str
    refused: bool
    """Whether it is named as what not to use."""
    lead: str
    """The words of its clause that come before it."""


@lru_cache(maxsize=4096)
def choices_in(text: str) -> tuple[Choice, ...]:
    found = []
    for start, end, topic, family, tier in sorted(_mentions(text)):
        version = _VERSION.match(text, end)
        lead, rest = _CLAUSE.split(text[:start])[-1], _CLAUSE.split(text[end:])[0]
        if tier == "code":
            sides = [(one.start(), side) for side in ("front", "back") for one in WORDS[side].find_all(lead)]
            after = [side for side in ("front", "back") if re.match(rf" (?:\w+ ){{0,2}}{WORDS[side].pattern}", rest)]
            tier = after[0] if after else max(sides)[1] if sides else tier
        refusals = [one.end() for one in WORDS["refused"].find_all(lead)]
        refused = bool(refusals) and len(lead) - refusals[-1] < 24 and not WORDS["turns"].find(lead[refusals[-1] :])
        found.append(Choice(text[start : version.end() if version else end], topic, family, tier, refused, lead))
    tiers = {one.tier for one in found}
    beside_front = "front" in tiers and "back" not in tiers
    return tuple(one._replace(tier="front") if one.family == "script" and beside_front else one for one in found)


def _mentions(text: str) -> Iterator[tuple[int, int, str, str, str]]:
    taken = set()
    for token in tokenize(text):
        name = re.sub("['’]s$", "", text[token.start : token.end])
        # A stem is not enough: "Pythonic" and "reacts" name nothing.
        spelled = {name, re.sub("[ -]", "", name.lower())} & WRITTEN.keys() and not text.startswith(
            "react to", token.start
        )
        if spelled and (family := min(FAMILIES.get(token.topic, frozenset()) & TIERS.keys(), default="")):
            taken.add(token.start)
            yield token.start, token.start + len(name), token.topic, family, TIERS[family]
    for tier, words in OTHER_TECHNOLOGY.items():
        yield from ((*one.span(), one[0].lower(), "", tier) for one in words.find_all(text) if one.start() not in taken)


def names_of(choices: Iterable[Choice]) -> list[str]:
    """Each once, by its most exact name."""
    names: dict[str, str] = {}
    for one in choices:
        names[one.topic] = max(names.get(one.topic, ""), one.name, key=len)
    return list(names.values())


def stack(say: Words, key: str, choices: Iterable[Choice]) -> str:
    """What a module is built with. `key` says which well-known module it is, if any."""
    tiers: dict[str, list[Choice]] = defaultdict(list)
    for one in choices:
        if _applies(one.tier, key):
            tiers[one.tier].append(one)
    if tiers.keys() & {"front", "back"} and len(tiers) > 1:
        parts = [
            say("labelled", label=say(f"tier_{tier}"), text=say.join(names_of(own))) for tier, own in tiers.items()
        ]
        return capital(spaced(say("semicolon").join(parts)))
    return say.join(names_of(one for own in tiers.values() for one in own))


def _applies(tier: str, key: str) -> bool:
    if key == "platform":
        return tier not in _OF_ONE_MODULE
    if key == "operations":
        return tier == "hosting"
    if key == "shell":
        return tier in ("front", "code")
    if tier == "front":
        return key not in ("storage", "cli", "notifications")
    return tier in ("back", "code", key) or (tier == "store" and key != "cli")
