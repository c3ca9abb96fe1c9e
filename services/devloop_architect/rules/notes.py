"""What the engine makes of one requirement. Each part is worked out when it is first asked for."""

import re
from functools import cached_property, lru_cache

from devloop.contracts.prd import Requirement
from devloop.text.parsing.grammar import read, split_criteria
from devloop.text.parsing.lexicon import GRAMMAR, HINTS, QUALITIES, THINGS, first_in
from devloop.text.parsing.things import Deed, deeds_in
from devloop.text.parsing.wording import plural
from devloop.text.quantities import Quantity, find_quantities
from devloop.text.tokens import tokenize
from devloop.text.words import split_camel_case
from devloop_architect.rules.lexicon import DEEDS, LESSER_DEEDS, MAKES, SAME, WORDS

_READ = 600
_NO_AMOUNT = re.compile(r"(?i)one|an? .*|一[个条张份位名次款种]|[^\d]*ly|每.|实时|(every|each) \D*")


@lru_cache(maxsize=32_768)
def subjects(text: str) -> dict[str, str]:
    """What a text is about: a topic, which synonyms share, → its word as written."""
    text = split_camel_case(text)
    found = ((token, text[token.start : token.end]) for token in tokenize(text) if token.kind in ("word", "role"))
    return {
        SAME.get(word.lower(), token.topic): word
        for token, word in found
        if len(word) > 1 and (token.topic not in WORDS["vague"] or word.lower() in ("products", "商品"))
    }


def head_of(thing: str) -> str:
    return next(reversed(subjects(plural(thing))), "")


def amounts(text: str) -> list[Quantity]:
    """Those that could be a limit: "a day" and "weekly" are not."""
    return [one for one in find_quantities(text) if not _NO_AMOUNT.fullmatch(text, one.start, one.end)]


class Note:
    def __init__(self, requirement: Requirement) -> None:
        self.requirement, self.id = requirement, requirement.id
        self.text = split_criteria(requirement.text)[0][:_READ]
        self.reading = read(requirement.text)
        self.is_function = requirement.kind == "functional"

    @cached_property
    def asked(self) -> str:
        """The text without its motive."""
        why = GRAMMAR["benefit"].find(self.text) if self.reading.benefit else None
        return self.text[: why.start()] if why else self.text

    @cached_property
    def is_detail(self) -> bool:
        """Whether it describes something, where others have somebody act."""
        return self.reading.shape in ("fact", "name")

    @cached_property
    def deeds(self) -> list[Deed]:
        if self.is_detail or self.reading.builds or not self.is_function:
            return []
        deeds = deeds_in(self.reading.action)
        return [Deed("create", MAKES[one.verb], one.phrase) if one.verb in MAKES else one for one in deeds]

    @cached_property
    def thing(self) -> str:
        thing = next((one.thing for one in self.deeds if one.thing), self.reading.thing)
        return thing if is_entity(thing) else ""

    @cached_property
    def head(self) -> str:
        return head_of(self.thing)

    @cached_property
    def words(self) -> frozenset[str]:
        """Who asks says little of where a requirement belongs."""
        return frozenset(subjects(self.text).keys() - subjects(self.reading.actor).keys())

    @cached_property
    def capability(self) -> str:
        return first_in(DEEDS, self._point)

    @cached_property
    def lesser_capability(self) -> str:
        return first_in(LESSER_DEEDS, self._point)

    @cached_property
    def _point(self) -> str:
        action = self.reading.action[:120]
        return action if self.is_detail else re.split(r" (?:and (?:then |get )|when |if |that )|[，；]", action)[0]

    @cached_property
    def quality(self) -> str:
        return "" if self.is_function else first_in(QUALITIES, self.asked) or first_in(HINTS, self.asked)

    @cached_property
    def limits(self) -> list[Quantity]:
        return amounts(self.asked)


@lru_cache(maxsize=32_768)
def is_entity(thing: str) -> bool:
    last = thing.rpartition(" ")[2]
    empty = last in THINGS["no_subject"] or last in THINGS["product"] or last in GRAMMAR["containers"]
    return not empty and bool(head_of(thing))
