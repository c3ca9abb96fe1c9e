"""What each sentence is: the classifier's chances, weighed with its place and its neighbours."""

import re
from typing import NamedTuple

from devloop.contracts.prd import Kind
from devloop.contracts.statements import Sort, Statement
from devloop.text.classifier import Chances, Sentence, classify, classify_together
from devloop.text.clauses import actor_of, is_role, split_label, story_parts
from devloop.text.word_lists import first_in
from devloop_pm.material import Brief
from devloop_pm.rules.lexicon import CUES, SIGNS, TECHNOLOGIES
from devloop_pm.rules.messages import ASKS_FOR_PRODUCT, echoes_prd, is_vague
from devloop_pm.rules.scopes import CONTEXT, Scope

SURELY_WANTED, SURELY_NOT_WANTED, SURELY_OTHER, SURELY_EXCLUDED = 0.6, 0.15, 0.6, 0.8
LONGEST_MESSAGE, LONGEST_REQUEST = 8, 3
"""In statements: feedback that is talk and no document, and a first brief that only asks for something."""

_SLIGHT, _MOSTLY = 0.1, 0.75
_DOUBTED_IN = {"note": 0.15, "background": 0.2, "scenario": 0.5, "goal": 0.5, "persona": 0.6}
_DEMANDED = 4
"""How much the odds of a requirement rise with "must" or "Members can", or in a list under a feature's name."""
_LISTS_NEEDS = ("features", "non_functional", "constraint", "acceptance")
_SIGNS_OF_A_WISH = ("change", "addition", "leave", "grant", "ban")
_DIGIT = re.compile(r"\d")
_BINDS = re.compile(r"(?i)(?<!\bi )(?<!\bwe )(?<!\byou )\b(?:must|shall)\b(?! (?:have )?been?\b)|(?<![我你们])必须")
_ENABLES = re.compile(r"(?i)\b(?:can|able to|ability to|allows?|lets?)\b|可以|能够")
_STORY = Chances(1, 0, 0, 0, 0, 0)
_FUNCTIONAL_ID = re.compile(r"[\[【]?FR[-_]?\d")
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
        prose = [said for said in brief.statements if said.form in ("sentence", "item") and not story_parts(said.text)]
        judged = classify_together([self._sentence(said, said.text) for said in prose] * (not self.is_message))
        self._chances = dict(zip((said.number for said in prose), judged, strict=False))
        wanted = sum(chances.requirement for chances in self._chances.values())
        self._only_lists_needs = all(said.form == "item" for said in prose) and wanted > _MOSTLY * len(prose)

    def of(self, statement: Statement, scope: Scope, text: str = "") -> Verdict:
        """`text` is given where more than the statement's own words are judged."""
        chances, text = None if text else self._chances.get(statement.number), text or statement.text
        chances = chances or (_STORY if story_parts(text) else classify(self._sentence(statement, text)))
        kind = _kind(chances, scope, text)
        if sort := self._brief.sorted_as.get(statement.number):
            return Verdict(sort, True, kind)
        if scope.section == "out_of_scope":
            if statement.form == "sentence" and chances.requirement > SURELY_WANTED:
                return Verdict("exclusion", False, kind)
            is_named = statement.form != "sentence" or chances.context + chances.question < 0.5
            return Verdict("exclusion", True, kind) if is_named else _other(chances, is_sure=chances.context > 0.9)
        if chances is _STORY or statement.form == "row" or _NUMBERED.match(text):
            return Verdict("requirement", True, kind)
        demands = bool(actor_of(text) or CUES["demands"].find(text[:400]))
        if scope.section in CONTEXT:
            return _among_context(text, chances, scope, kind, demands=demands)
        if CUES["convention"].find(text[:400]) and first_in(TECHNOLOGIES, text[:400]):
            return Verdict("requirement", True, "constraint")
        is_listed = statement.form == "item" and bool(scope.section or scope.lead or scope.nested)
        if (is_listed or actor_of(text)) and not CUES["excludes"].find(text[:400]):
            # Bare names fill lists of features and of exclusions alike, and here the heading or the verb says which.
            chances = chances._replace(functional=chances.functional + chances.exclusion, exclusion=0)
        if self.is_message and (verdict := self._in_message(text, chances, kind)):
            return verdict
        if CUES["drops"].find(text[:400]) or (chances.exclusion > SURELY_EXCLUDED and _rules_out(text)):
            return Verdict("exclusion", True, kind)
        among_needs = self._only_lists_needs or (is_listed and scope.section in _LISTS_NEEDS)
        may_exclude = not self._only_lists_needs or chances.exclusion >= 3 * _SLIGHT
        if among_needs and not (text.endswith(("?", "？")) or (may_exclude and _rules_out(text))):
            return Verdict("requirement", True, kind)
        is_filed = statement.form == "item" and bool(scope.feature or scope.section)
        odds = chances.requirement * (_DEMANDED if demands or is_filed else 1)
        wanted = odds / (odds + 1 - chances.requirement)
        if wanted > SURELY_WANTED and chances.exclusion < _SLIGHT and chances.question < 3 * _SLIGHT:
            return Verdict("requirement", True, kind)
        if chances.requirement > max(chances[3:]):
            return Verdict("requirement", False, kind)
        return _other(chances, is_sure=wanted < SURELY_NOT_WANTED or chances.question > 0.9)

    def _in_message(self, text: str, chances: Chances, kind: Kind) -> Verdict | None:
        """A few words typed to DevLoop nearly always ask for something, and give a model little to go on."""
        if is_vague(text):
            return Verdict("context", True, kind)
        says_when = CUES["runs_later"].find(text)
        if CUES["drops"].find(text) or (CUES["may_drop"].opens(text) and not says_when) or chances.exclusion > 0.7:
            return Verdict("exclusion", True, kind)
        if text.endswith(("?", "？")):
            return Verdict("requirement", True, kind) if CUES["asks_nicely"].find(text) else None
        if _BINDS.search(text):
            return Verdict("requirement", True, kind)
        if self._shows_a_wish(text):
            most_context = 0.85 if len(self._brief.statements) <= LONGEST_REQUEST else 0.7
        else:
            most_context = 0.35 if self._brief.known else 0.5
        return Verdict("requirement", True, kind) if chances.context < most_context and chances.question < 0.7 else None

    def _shows_a_wish(self, text: str) -> bool:
        """The PRD is searched last, since that costs most."""
        if _DIGIT.search(text) or CUES["convention"].find(text) or CUES["demands"].find(text):
            return True
        if any(SIGNS[sign].find(text[:400]) for sign in _SIGNS_OF_A_WISH):
            return True
        return echoes_prd(text, self._brief.known) if self._brief.known else bool(ASKS_FOR_PRODUCT.match(text))

    def _sentence(self, statement: Statement, text: str) -> Sentence:
        above = self._brief.statements[statement.parent - 1] if statement.parent else None
        is_heading = above is not self._title and above and (above.form == "heading" or above.text[-1] in ":：")
        return Sentence(text, above.text if above and is_heading else "", statement.form == "item")


def _rules_out(text: str) -> bool:
    """Whether it has a word that could leave something out. A ban, such as "Never log a password", is work."""
    return bool(CUES["excludes"].find(text[:400])) and not SIGNS["ban"].find(text[:400])


def _among_context(text: str, chances: Chances, scope: Scope, kind: Kind, *, demands: bool) -> Verdict:
    """The person's own heading says that it is context. A need may still have strayed there."""
    if demands and chances.requirement > SURELY_WANTED and scope.section not in ("example", "reference"):
        return Verdict("requirement", scope.section != "goal", kind)
    excluded = chances.exclusion if _rules_out(text) else 0
    is_measure = scope.section == "goal" and ("%" in text or "％" in text)
    is_portrait = scope.section == "persona" and is_role(split_label(text)[0])
    if chances.requirement + excluded > _DOUBTED_IN.get(scope.section, 1) and not (is_measure or is_portrait):
        return Verdict("requirement" if chances.requirement > excluded else "exclusion", False, kind)
    return Verdict("question" if chances.question > SURELY_OTHER else "context", True, kind)


def _kind(chances: Chances, scope: Scope, text: str) -> Kind:
    functional, quality, constraint = chances[:3]
    constraint *= _DEMANDED if CUES["convention"].find(text[:400]) else 1
    functional *= 3 if _ENABLES.search(text) and not _DIGIT.search(text) else 1
    functional *= 5 if scope.section == "features" else 0.1 if scope.section in ("non_functional", "constraint") else 1
    if scope.functional or _FUNCTIONAL_ID.match(text) or functional >= quality + constraint:
        return "functional"
    return "constraint" if constraint * (4 if scope.section == "constraint" else 1) > quality else "non_functional"


def _other(chances: Chances, *, is_sure: bool) -> Verdict:
    sorts: dict[Sort, float] = {
        "exclusion": chances.exclusion,
        "question": chances.question,
        "context": chances.context,
    }
    sort = max(sorts, key=sorts.__getitem__)
    return Verdict(
        sort, is_sure and sort != "exclusion" and sorts[sort] > SURELY_OTHER * sum(sorts.values()), "functional"
    )
