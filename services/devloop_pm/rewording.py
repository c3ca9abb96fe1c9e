"""Carries a requirement's changed amount into the texts that repeat it, where that is exact."""

import re
from collections.abc import Iterable

from devloop.text.amounts import Amount, amounts_in, placed_amounts
from devloop.text.quantities import without_amounts

_ORDINAL = re.compile(
    r"(?i)\b(?:\d+(?:st|nd|rd|th)|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|[a-z]+teenth)\b"
    r"|第[二三四五六七八九十]+"
)


class Rewording:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        was, self._now = [amount for amount, _ in placed_amounts(old)], amounts_in(new)
        dropped = [amount for amount in was if amount not in self._now]
        gained = [amount for amount in self._now if amount not in was]
        self._swaps: dict[Amount, str] = {}
        for amount in dropped:
            rivals, heirs = ([other for other in side if other[1:] == amount[1:]] for side in (dropped, gained))
            if len(rivals) == len(heirs) == 1:
                self._swaps[amount] = self._now[heirs[0]]
        self._only_amounts = len(self._swaps) == len(dropped) and without_amounts(old) == without_amounts(new)

    def carried(self, text: str) -> str:
        """A text with another number in it is left alone, since that may have been worked out from the old amount."""
        if text == self._old:
            return self._new
        if not self._swaps or self._has_other_numbers(text):
            return text
        for amount, quantity in reversed(list(placed_amounts(text))):
            if written := self._swaps.get(amount):
                if "-" in text[quantity.start : quantity.end]:
                    written = written.replace(" ", "-").removesuffix("s")
                text = text[: quantity.start] + written + text[quantity.end :]
        return text

    def is_exact(self, texts: Iterable[str]) -> bool:
        """Whether texts that agreed with the old wording are sure to agree with the new one, once carried."""
        return self._old == self._new or (self._only_amounts and not any(map(self._has_other_numbers, texts)))

    def _has_other_numbers(self, text: str) -> bool:
        known = self._swaps.keys() | self._now.keys()
        others = (amount for amount, quantity in placed_amounts(text) if not _is_single(text[quantity.start :]))
        return bool(_ORDINAL.search(text)) or not known.issuperset(others)


def _is_single(written: str) -> bool:
    """Such as "a day" or "1 day", which examples are full of."""
    return bool(re.match(r"(?i)(?:an?|one|1)[ -]|[1一][天日次个]|each |every |per |每\D", written))
