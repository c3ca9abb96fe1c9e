"""The sizes of a business that a text states, such as "40 staff". No requirement holds them, so the background must."""

import re
from collections.abc import Iterable, Iterator

from devloop.text.blocks import without_speaker
from devloop.text.quantities import find_quantities

MOST_SIZES = 12
_PLURAL = re.compile(r"\+? (?:[a-z-]+ )?([a-z]{2,}[^\Wsui]s|people|staff|children|men|women)\b", re.IGNORECASE)
_MEASURE = re.compile(r"[多余来]?([个名位人户家辆台间所])")
_NO_NOUN = re.compile(r"\+? (?:the|an?|and|or|of|is|was|has|it|we|to|in|on|at|for|when)\b", re.IGNORECASE)
_OWNED = re.compile(
    r"\bwe(?:'ve got|’ve got| have| run| serve| employ| own) (?:\w+ )?\d"
    r"|(?:我们|现在|目前|一共|总共)\D{0,4}有\D{0,2}\d",
    re.IGNORECASE,
)


def is_size(text: str, role: str | None) -> bool:
    """Whether the counts of a statement are sure to be sizes, and not examples or anecdotes."""
    return role in ("background", "persona") or bool(_OWNED.search(text))


def unkept_counts(said: str, holders: Iterable[str]) -> list[str]:
    """Its counts that none of the texts has. Another count of the same thing is taken for a correction."""
    if not (counts := list(_counts(without_speaker(said)))):
        return []
    texts = list(holders)
    values = {quantity.value for text in texts for quantity in find_quantities(text)}
    things = {thing for text in texts for _, thing, _ in _counts(text)}
    return [written for value, thing, written in counts if value not in values and thing not in things]


def size_faults(statements: Iterable[str], holders: Iterable[str]) -> Iterator[str]:
    texts = list(holders)
    for said in statements:
        if lost := unkept_counts(said, texts):
            yield f"The PRD would lose {', '.join(lost)}, from “{said}”. Keep each size in a `background` passage."


def _counts(text: str) -> Iterator[tuple[float, str, str]]:
    """Each one's value, what it counts, and how it was written."""
    for quantity in find_quantities(text):
        if quantity.dimension not in ("number", "count") or quantity.value <= 1:
            continue
        end = quantity.end
        if found := _MEASURE.match(text, end - 1) or _MEASURE.match(text, end):
            end = found.end() + (2 if found[1] in "个名位" else 0)
            yield quantity.value, text[found.start(1) : end], text[quantity.start : end]
        elif not _NO_NOUN.match(text, end) and (found := _PLURAL.match(text, end)):
            yield quantity.value, found[1].casefold(), text[quantity.start : found.end()]
