"""Which amounts and names a change has made untrue, and where they still stand."""

import calendar
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from devloop.text.quantities import Quantity, find_quantities, fold

COMMON_COUNT = 3
PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+|(?<=[\u4e00-\u9fff]) ?[A-Za-z]{2,}", re.ASCII)
_NAME, _DATES = "name", frozenset({*calendar.day_name, *calendar.month_name})
_COUNTED = re.compile(r"[ -]?([a-z]{3,5}|[\u4e00-\u9fff]?)")


class Amount(NamedTuple):
    value: float
    dimension: str
    counted: str
    """For a number with no unit, how the next word begins: "5 seats" is not "5 stars"."""


def amounts_in(*texts: str) -> dict[Amount, str]:
    """Each amount, and how it was written."""
    # An identifier such as `last_7_days` holds an amount too.
    spaced = (text.replace("_", " ") for text in texts)
    return {amount: text[found.start : found.end] for text in spaced for amount, found in placed_amounts(text)}


def placed_amounts(text: str) -> Iterator[tuple[Amount, Quantity]]:
    """Each amount, and where it stands. "One" is left out, since it is in too many sentences."""
    for quantity in find_quantities(text):
        if quantity.dimension not in ("number", "count") or quantity.value > 1:
            is_date = text.endswith("月", 0, quantity.start) and text[quantity.end - 1] == "日"
            yield Amount(quantity.value, "date" if is_date else quantity.dimension, _counted(text, quantity)), quantity


def _counted(text: str, quantity: Quantity) -> str:
    measure = text[quantity.end - 1]
    # Examples are full of twos and threes of other things: 两人 is not 两个账户.
    is_common = quantity.dimension == "count" and quantity.value <= COMMON_COUNT and not measure.isascii()
    if is_common and measure != "个":
        return measure
    following = _COUNTED.match(fold(text), quantity.end) if is_common or quantity.dimension == "number" else None
    return following[1].removesuffix("s")[:4] if following else ""


def details_in(*texts: str) -> dict[Amount, str]:
    """The amounts and the proper names, which examples repeat as they do amounts. A day or a month is no name."""
    names = (name for text in texts for name in PROPER_NAME.findall(text) if name.removesuffix("s") not in _DATES)
    return amounts_in(*texts) | {Amount(0, _NAME, name.strip().casefold()): name.strip() for name in names}


def lost_details(was: Iterable[str], standing: Iterable[str]) -> set[Amount]:
    """Those of the old texts that no standing text has."""
    lost = set(details_in(*was))
    for text in standing if lost else ():
        lost -= _held(text, lost).keys()
    return lost


def written_in(texts: Iterable[str], details: Collection[Amount]) -> list[str]:
    """Those of the details that the texts hold, as they are written there."""
    return list(_held(" \n".join(texts), details).values()) if details else []


def _held(text: str, details: Collection[Amount]) -> dict[Amount, str]:
    held = {amount: written for amount, written in amounts_in(text).items() if amount in details}
    for name in (detail for detail in details if detail.dimension == _NAME):
        if found := re.search(rf"(?i)(?<![a-z]){re.escape(name.counted)}(?![a-z])", text):
            held[name] = found[0]
    return held
