"""Puts a remark's amount in the place of one of a requirement's."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from devloop.text.quantities import Quantity, find_quantities
from devloop.text.tokens import tokenize
from devloop.text.words import stem
from devloop_pm.rules.edits.substitution import Substitution, is_marked_new, is_marked_old

_NUMERAL = re.compile(
    r"(?i)\d[\d,.:]*(?<![,.:])|[零一二两三四五六七八九十百千万半]+|half an?|(?!every|each|per|once)\b[a-z]+"
)
_DAY_PART = re.compile(r"(?:[上下中]午|早上|晚上|凌晨|傍晚) ?$")
_NEXT_WORD = re.compile(r"(?i)[ -]?([a-z]+|[\u4e00-\u9fff]|)")
_RELATIVE = re.compile(r"(?i)(?:\bby|another|extra|[再多少][加减给]?|[加减涨降]|增加|减少|[往向][前后][推挪]) ?$")
_MORE = re.compile(r"(?i) ?(?:more|less|fewer|extra|longer|shorter|earlier|later)\b(?! than)")
_BARE = ("number", "count")


class Amount(NamedTuple):
    quantity: Quantity
    start: int
    """Before any 下午 that belongs to it."""

    numeral: tuple[int, int]
    number: float
    """As it is written: 7 for "7 days"."""

    counted: str
    """The word after it."""

    @property
    def end(self) -> int:
        return self.quantity.end

    @property
    def is_bare(self) -> bool:
        return self.quantity.dimension == "number"


@lru_cache(maxsize=50_000)
def amounts_of(text: str) -> tuple[Amount, ...]:
    found = []
    for quantity in (token.quantity for token in tokenize(text) if token.quantity):
        numeral = _NUMERAL.search(text, quantity.start, quantity.end)
        span = numeral.span() if numeral else (quantity.start, quantity.end)
        written = find_quantities(f"{text[slice(*span)]}个" if not text[span[0]].isascii() else text[slice(*span)])
        day_part = _DAY_PART.search(text, 0, quantity.start) if quantity.dimension == "clock" else None
        following = _NEXT_WORD.match(text, quantity.end)
        start, number = day_part.start() if day_part else quantity.start, written[0].value if written else 1
        found.append(Amount(quantity, start, span, number, stem(following[1] if following else "")))
    return tuple(found)


def quotes(remark: str, requirement: str) -> bool:
    """Whether the remark has one of the requirement's amounts."""
    return any(_is_same(said, old) for said in _stated(remark) for old in _stated(requirement))


def with_new_amount(remark: str, requirement: str) -> Substitution | None:
    said, slots = _stated(remark), amounts_of(requirement)
    fresh = [amount for amount in said if not any(_is_same(amount, slot) for slot in slots)]
    quoted = [(amount, slot) for amount in said for slot in slots if _is_same(amount, slot)]
    if any(is_marked_old(remark, amount.start, amount.end) for amount in fresh) and not quoted:
        # It tells of an old value that this requirement has not.
        return None
    fitting = [amount for amount in fresh if any(_fits(amount, slot) for slot in slots)]
    fitting = [amount for amount in fitting if not is_marked_old(remark, amount.start, amount.end)]
    fitting = [amount for amount in fitting if remark[amount.numeral[0]].isdigit()] or fitting
    marked = [amount for amount in fitting if is_marked_new(remark, amount.start, amount.end)]
    # A bare number in words is mostly part of a story, as in "we missed two turnings".
    fitting = [amount for amount in fitting if quoted or not amount.is_bare or remark[amount.numeral[0]].isdigit()]
    if len(candidates := marked or fitting) != 1 or _is_relative(remark, new := candidates[0]):
        return None
    replaced = [slot for amount, slot in quoted if is_marked_old(remark, amount.start, amount.end)]
    if (slot := _slot(new, requirement, replaced, [slot for _, slot in quoted])) is None:
        return None
    is_quoted = any(slot == other for _, other in quoted)
    is_alike = not new.is_bare or new.counted == slot.counted != ""
    return Substitution(_put(remark, new, requirement, slot), 1.0 if is_quoted else 0.7 if is_alike else 0.1)


def _stated(text: str) -> Sequence[Amount]:
    """Beside an amount in digits, those in words are mostly talk: "8 a day", "two things"."""
    amounts = amounts_of(text)
    in_digits = [amount for amount in amounts if text[amount.numeral[0]].isdigit()]
    kinds = {amount.quantity.dimension for amount in in_digits}
    plain = [
        amount for amount in amounts if amount.number != 1 or (not in_digits and amount.quantity.dimension not in _BARE)
    ]
    worded = [amount for amount in plain if not in_digits or amount.quantity.dimension in kinds - set(_BARE)]
    return sorted({*in_digits, *worded}, key=lambda amount: amount.start)


def _is_same(said: Amount, slot: Amount) -> bool:
    if said.is_bare or slot.is_bare:
        return said.number == slot.number or (slot.quantity.dimension == "clock" and said.number == slot.number % 12)
    return _fits(said, slot) and said.quantity.value == slot.quantity.value


def _fits(new: Amount, slot: Amount) -> bool:
    kinds = {new.quantity.dimension, slot.quantity.dimension}
    return new.is_bare or len(kinds) == 1 or kinds <= set(_BARE) or kinds == {"time", "period"}


def _is_relative(remark: str, amount: Amount) -> bool:
    """As in "raise it by 5". Code does no arithmetic on a person's behalf."""
    is_deadline = amount.quantity.dimension == "clock" and remark[: amount.start].isascii()
    return not is_deadline and bool(_RELATIVE.search(remark, 0, amount.start) or _MORE.match(remark, amount.end))


def _slot(new: Amount, requirement: str, replaced: Sequence[Amount], quoted: Sequence[Amount]) -> Amount | None:
    """The one that the remark replaces; else the only one that fits, or that counts the same thing, or is left."""
    slots = [slot for slot in amounts_of(requirement) if _fits(new, slot)]
    stated = [slot for slot in slots if slot in _stated(requirement)] or [slot for slot in slots if not new.is_bare]
    choices = (
        [slot for slot in slots if slot in replaced],
        stated,
        [slot for slot in stated if slot.quantity.dimension == new.quantity.dimension and slot.counted == new.counted],
        [slot for slot in stated if slot in quoted and new.is_bare],
        [slot for slot in stated if slot not in quoted and not new.is_bare],
    )
    return next((found[0] for found in choices if len(set(found)) == 1), None)


def _put(remark: str, new: Amount, requirement: str, slot: Amount) -> str:
    """The requirement keeps its own unit where the remark has none, or the same one."""
    ours, theirs = new.quantity, slot.quantity
    same_unit = theirs.value * new.number == ours.value * slot.number and ours.variant in ("", theirs.variant)
    keeps_unit = new.is_bare or ours.dimension in _BARE or (same_unit and ours.dimension != "clock")
    if keeps_unit and requirement[slice(*slot.numeral)].lower() not in ("a", "an") and slot.numeral[1] <= slot.end:
        before, after = requirement[: slot.numeral[0]], requirement[slot.numeral[1] :]
        number = remark[slice(*new.numeral)]
        if ":" in requirement[slice(*slot.numeral)] and ":" not in number:
            number += ":00"
        return before + number + _agreeing(after, slot.number, new.number)
    written = remark[new.start : new.end]
    if theirs.dimension == "period" and ours.dimension == "time":
        written = ("every " if requirement.isascii() else "每") + written
    # 8点 stays in the evening if the requirement says so.
    keeps_day_part = new.start == ours.start and new.number <= 12
    return requirement[: theirs.start if keeps_day_part else slot.start] + written + requirement[slot.end :]


def _agreeing(rest: str, was: float, now: float) -> str:
    """Gives " days" for " day" when 1 becomes 10, and the other way round."""
    word = re.match(r" [a-z]{3,}\b", rest)
    if not word or (was == 1) == (now == 1):
        return rest
    return (word[0].removesuffix("s") if now == 1 else word[0].removesuffix("s") + "s") + rest[word.end() :]
