"""What the engine makes of one requirement. Each part is worked out when it is first asked for."""

import re
from functools import cached_property, lru_cache
from itertools import zip_longest

from devloop.contracts.prd import Requirement
from devloop.text.parsing.grammar import read, split_criteria
from devloop.text.parsing.lexicon import GRAMMAR, HINTS, QUALITIES, THINGS, first_in
from devloop.text.parsing.things import EFFECTS, Deed, deeds_in
from devloop.text.parsing.wording import is_chinese, plural, singular
from devloop.text.quantities import Quantity, find_quantities
from devloop.text.tokens import tokenize
from devloop.text.words import split_camel_case
from devloop_architect.rules.lexicon import DEEDS, LESSER_DEEDS, MAKES, SAME, WORDS

BOUND = re.compile(rf"(?i)(?:{WORDS['bound'].pattern}\s?){{1,2}}$")
_READ = 600
_MAKING = ("create", "upload", "manage")
_COUNTED = re.compile(r" (?:of )?(?:[a-z]+ ){0,2}?[a-z]+s\b")
_EXTENSION = re.compile(r"(?<=\w)\.(?:java|py|js|ts|cpp|go|rs|vue|txt)\b")
_NAMED = re.compile(r"(?:[A-Z]\w*[ -]|[{(]|\d (?:and|or) )$")
_NO_AMOUNT = re.compile(r"(?i)one|an? .*|一[个条张份位名次款种]|[^\d]*ly|每.|实时|(every|each) \D*")


@lru_cache(maxsize=32_768)
def subjects(text: str) -> dict[str, str]:
    """What a text is about: a topic, which synonyms share, → its word as written."""
    text = split_camel_case(_EXTENSION.sub("", text))
    found, tokens = {}, tokenize(text)
    for token, following in zip_longest(tokens, tokens[1:]):
        word, pair = text[token.start : token.end], text[token.start : (following or token).end]
        if word.lower() in SAME:
            found[SAME[word.lower()]] = word
        elif len(word) > 1 and token.kind in ("word", "role") and token.topic not in WORDS["vague"]:
            found[token.topic] = word
        elif token.kind == "word" and following and following.kind in ("word", "light") and len(pair) == 2:
            # The dictionary lacks words such as 工单, and cuts them into their letters.
            found[pair] = pair
    return found


def head_of(thing: str) -> str:
    return next(reversed(subjects(plural(thing))), "")


@lru_cache(maxsize=32_768)
def entity(thing: str) -> str:
    """Gives "slot" for "free slot", and nothing for what a product would not keep."""
    words = WORDS["modifier"].without(_EXTENSION.sub("", thing)).split() or [""]
    last = singular(words[-1])
    empty = last in THINGS["no_subject"] or last in THINGS["product"] or last in GRAMMAR["containers"]
    is_verb = last in EFFECTS and last not in GRAMMAR["also_nouns"] and EFFECTS[last] != "other" and last not in MAKES
    return "" if empty or is_verb or not head_of(last) else " ".join([*words[:-1], last])


def amounts(text: str) -> list[Quantity]:
    """Those that could be a limit: "a day", "weekly" and the number in "Firefox 2" are not."""
    return [
        one
        for one in find_quantities(text)
        if not _NO_AMOUNT.fullmatch(text, one.start, one.end)
        and not (one.dimension == "number" and _NAMED.search(text, max(one.start - 16, 1), one.start))
    ]


class Note:
    def __init__(self, requirement: Requirement, *, is_alone: bool) -> None:
        self.requirement, self.id = requirement, requirement.id
        self.text = split_criteria(requirement.text)[0][:_READ]
        self.reading = read(requirement.text)
        self.is_function = requirement.kind == "functional"
        order = GRAMMAR["polite"].after(self.text)
        self.builds = bool(GRAMMAR["builds"].opens(order) or (is_alone and WORDS["commissions"].opens(order)))
        """Whether it asks for the product as a whole."""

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
        return [_about_entity(one) for one in deeds_in(self.reading.action)]

    @cached_property
    def thing(self) -> str:
        return next((one.thing for one in self.deeds if one.thing), "") if self.deeds else entity(self.reading.thing)

    @cached_property
    def creates(self) -> bool:
        making = (one for one in self.deeds if one.effect in _MAKING and one.verb not in WORDS["scans"])
        return any(one.thing == self.thing != "" for one in making)

    @cached_property
    def is_job(self) -> bool:
        """Whether the product does it by the clock."""
        unasked = not self.reading.actor and (not self.is_detail or WORDS["automatic"].find(self.asked))
        if not (unasked and self.is_function and WORDS["timed"].find(self.asked)) or self.capability == "accounts":
            return False
        return any(one.dimension in ("time", "period", "clock") for one in find_quantities(self.asked))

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

    @cached_property
    def bounded(self) -> list[tuple[int, int]]:
        """Where `asked` states a limit, such as "within 2 seconds". An example's number has no bound."""
        text, spans = self.asked, []
        for amount in self.limits:
            counted = _COUNTED.match(text, amount.end) if amount.dimension in ("number", "share") else None
            end = counted.end() if counted else amount.end
            before = BOUND.search(text, max(amount.start - 40, 0), amount.start)
            after = WORDS["bound_after"].opens(rest := text[end:].lstrip())
            has_unit = counted or amount.dimension != "number"
            is_target = not self.is_function and has_unit and text[amount.start].isdigit()
            if before or is_target or (has_unit and (after or amount.dimension == "time")):
                spans.append(
                    (before.start() if before else amount.start, len(text) - len(rest) + after.end() if after else end)
                )
        return spans


def _about_entity(deed: Deed) -> Deed:
    if deed.verb in MAKES:
        return Deed("create", MAKES[deed.verb], deed.phrase)
    if WORDS["enrols"].opens(deed.phrase):
        return Deed("create", "registration", deed.phrase)
    if deed.effect == "sign_in":
        return deed._replace(thing="账号" if is_chinese(deed.verb) else "account")
    return deed._replace(thing=entity(deed.thing))
