"""What each sentence is: the classifier's chances, weighed with its place and its neighbours."""

import math
import re
from typing import NamedTuple

from devloop.contracts.prd import Kind
from devloop.contracts.statements import Sort, Statement
from devloop.text.classifier import Chances, classify
from devloop.text.clauses import story_parts
from devloop_pm.material import Brief
from devloop_pm.rules.scopes import CONTEXT, Scope

SURELY_WANTED, SURELY_NOT_WANTED, SURELY_OTHER = 0.68, 0.13, 0.6
LONGEST_MESSAGE, LONGEST_REQUEST = 8, 3
"""In statements: feedback that is talk and no document, and a first brief that only asks for something."""

# In log odds.
_NEIGHBOUR, _LISTED, _AMONG_REQUIREMENTS, _IN_A_MESSAGE = 0.6, 1.0, 1.5, 2.0
_STORY = Chances(1, 0, 0, 0, 0, 0)
_NUMBERED = re.compile(r"[\[【]?(?:N?FR|REQ|US|UC)[-_]?\d")


class Verdict(NamedTuple):
    sort: Sort
    is_sure: bool
    kind: Kind
    """If it is a requirement."""


class Verdicts:
    def __init__(self, brief: Brief, title: Statement | None) -> None:
        self._brief, self._title = brief, title
        self.is_message = len(brief.statements) <= (LONGEST_MESSAGE if brief.known else LONGEST_REQUEST)
        self._chances: dict[int, Chances] = {}

    def of(self, statement: Statement, scope: Scope, text: str = "") -> Verdict:
        """`text` is given where more than the statement's own words are judged."""
        chances = self._classified(statement, text) if text else self._own(statement)
        kind = _kind(chances, scope)
        if sort := self._brief.sorted_as.get(statement.number):
            return Verdict(sort, True, kind)
        if scope.section == "out_of_scope":
            is_named = statement.form != "sentence" or chances.context + chances.question < 0.5
            return Verdict("exclusion", True, kind) if is_named else _other(chances, is_sure=chances.context > 0.9)
        if chances is _STORY or statement.form == "row" or _NUMBERED.match(statement.text):
            return Verdict("requirement", True, kind)
        if chances.exclusion > (0.5 if self.is_message else 0.75):
            return Verdict("exclusion", True, kind)
        wanted = _shifted(chances.requirement, self._evidence(statement, scope))
        # Evidence from its place says that it is about the product, and not that it is wanted or settled.
        if wanted > SURELY_WANTED and max(3 * chances.exclusion, chances.question) < max(chances.requirement, 0.2):
            return Verdict("requirement", True, kind)
        if wanted > 0.5 and max(chances.exclusion, chances.question) < chances.requirement:
            return Verdict("requirement", False, kind)
        is_plain = wanted < SURELY_NOT_WANTED or (chances.question > 0.85 and scope.section not in CONTEXT)
        return _other(chances, is_sure=is_plain)

    def _evidence(self, statement: Statement, scope: Scope) -> float:
        if scope.section in CONTEXT:
            return 0
        place, statements = statement.number - 1, self._brief.statements
        beside = (*statements[max(place - 1, 0) : place], *statements[place + 1 : place + 2])
        alike = (other for other in beside if other.parent == statement.parent and other.form == statement.form)
        if self.is_message:
            return _IN_A_MESSAGE + _LISTED * (statement.form == "item")
        evidence = _NEIGHBOUR * sum(2 * self._own(other).requirement - 1 for other in alike)
        is_headed = bool(scope.section or scope.lead or (scope.feature and statement.form == "item"))
        return evidence + _LISTED * (statement.form == "item") + _AMONG_REQUIREMENTS * is_headed

    def _own(self, statement: Statement) -> Chances:
        if statement.number not in self._chances:
            self._chances[statement.number] = self._classified(statement, statement.text)
        return self._chances[statement.number]

    def _classified(self, statement: Statement, text: str) -> Chances:
        if story_parts(text):
            return _STORY
        above = self._brief.statements[statement.parent - 1] if statement.parent else None
        is_heading = above is not self._title and above and (above.form == "heading" or above.text[-1] in ":：")
        return classify(text, above.text if above and is_heading else "", is_item=statement.form == "item")


def _kind(chances: Chances, scope: Scope) -> Kind:
    functional, quality, constraint = chances[:3]
    functional *= 5 if scope.section == "features" else 0.1 if scope.section in ("non_functional", "constraint") else 1
    if scope.functional or functional >= quality + constraint:
        return "functional"
    return "constraint" if constraint * (4 if scope.section == "constraint" else 1) > quality else "non_functional"


def _other(chances: Chances, *, is_sure: bool) -> Verdict:
    sorts: dict[Sort, float] = {"exclusion": chances.exclusion, "question": chances.question, "context": chances.context}
    sort = max(sorts, key=sorts.__getitem__)
    return Verdict(sort, is_sure and sorts[sort] > SURELY_OTHER * sum(sorts.values()), "functional")


def _shifted(chance: float, log_odds: float) -> float:
    raised = chance * math.exp(log_odds)
    return raised / (raised + 1 - chance)
