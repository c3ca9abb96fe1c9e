"""Metrics: the goals and qualities that state an amount. Both name and target are quoted."""

import re
from collections.abc import Iterator, Sequence

from devloop.contracts.statements import Statement
from devloop.text.clauses import title_of
from devloop.text.language import width
from devloop.text.quantities import find_quantities
from devloop_pm.drafts import MetricDraft
from devloop_pm.material import Outline
from devloop_pm.rules.chapters.background import context

_BOUND = re.compile(
    r"(?i)(?:\b(?:not? (?:\w+ ){0,2})?(?:within|under|below|above|over|by|exceed|at least|at most|up to|\w+ than)"
    r"|[≤≥<>]=?|(?:不[能得应]?)?(?:超过|[低高少多小大]于)|至少|最多|达到|(?:提[升高]|降低?|减少|增[长加]|缩短)[到至]?)\s?$"
)
_AFTER = re.compile(r"\s?(?:以内|以下|以上|内|or (?:less|more|fewer)\b)")
_COUNTED = re.compile(r"(?: [a-z]+)?? [a-z]+s\b")


def metrics(outline: Outline) -> Iterator[MetricDraft]:
    stating: list[tuple[str, Sequence[Statement], list[str]]] = [
        (goal.text, [goal], []) for goal in context(outline, "goal")
    ]
    stating += [
        (quality.text, outline.statements_of[key], [key])
        for key, quality in outline.requirements.items()
        if quality.kind == "non_functional"
    ]
    for text, statements, ids in stating:
        name = title_of(text, 200)
        if target := _target(name):
            numbers = [statement.number for statement in statements]
            yield MetricDraft(name=name, target=target, method="", statements=numbers, requirement_ids=ids)


def _target(text: str) -> str:
    """From its first amount to its last, with their bounds. A bare number, such as a version, is no amount."""
    spans = []
    for amount in find_quantities(text):
        bound = _BOUND.search(text, max(amount.start - 30, 0), amount.start)
        after = _AFTER.match(text, amount.end) or (amount.dimension == "number" and _COUNTED.match(text, amount.end))
        if amount.dimension in ("number", "count"):
            measures = bool(bound or (amount.value >= 10 and (after or amount.dimension == "count")))
        else:
            measures = amount.dimension not in ("clock", "period")
        if measures:
            spans.append((bound.start() if bound else amount.start, after.end() if after else amount.end))
    if not spans:
        return ""
    whole = text[spans[0][0] : spans[-1][1]]
    return whole if width(whole) <= 60 else text[slice(*spans[0])]
