"""What each sentence is: the classifier's chances, weighed with its place and its neighbours."""

import re
from typing import NamedTuple

from devloop.contracts.prd import Kind
from devloop.contracts.statements import Sort, Statement
from devloop.text.classifier import Chances, Sentence, classify, classify_together, topics_of
from devloop.text.clauses import actor_of, is_role, split_label, story_parts
from devloop_pm.material import Brief
from devloop_pm.rules.lexicon import CUES, SIGNS
from devloop_pm.rules.messages import is_vague, shows_a_wish
from devloop_pm.rules.scopes import CONTEXT, Scope, section_of

SURELY_WANTED, SURELY_NOT_WANTED, SURELY_OTHER, SURELY_EXCLUDED, CERTAIN = 0.5, 0.15, 0.6, 0.8, 0.9
LONGEST_MESSAGE, LONGEST_REQUEST = 8, 3
"""In statements: feedback that is talk and no document, and a first brief that only asks for something."""
FEWEST_CHAPTERS = 8
"""A document with so many headings, one of them for its features, has put things where they belong."""

_SLIGHT, _MOSTLY = 0.1, 0.75
_FILED = 4
"""How much the odds of a requirement rise with "must" or "Members can", or under a feature's name."""
_LISTS_NEEDS = ("features", "non_functional", "constraint", "acceptance")
_STORY = Chances(1, 0, 0, 0, 0, 0)
_NUMBERED = re.compile(r"[\[【]?(?:(FR)|NFR|REQ|US|UC)[-_]?\d")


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
        headings = [said.text for said in brief.statements if said.form == "heading"]
        self._is_orderly = len(headings) >= FEWEST_CHAPTERS and "features" in map(section_of, headings)

    def of(self, statement: Statement, scope: Scope, text: str = "") -> Verdict:
        """`text` is given where more than the statement's own words are judged."""
        chances, text = None if text else self._chances.get(statement.number), text or statement.text
        chances = chances or (_STORY if story_parts(text) else classify(self._sentence(statement, text)))
        kind = self._kind(chances, scope, text, self._elaborated(statement))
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
            return self._among_context(text, chances, scope, kind, demands=demands)
        is_filed = statement.form == "item" and bool(scope.feature or scope.section or scope.lead or scope.nested)
        is_listed = is_filed and bool(scope.section or scope.lead or scope.nested)
        if (is_listed or actor_of(text)) and not CUES["excludes"].find(text[:400]):
            # Bare names fill lists of features and of exclusions alike, and here the heading or the verb says which.
            chances = chances._replace(functional=chances.functional + chances.exclusion, exclusion=0)
        if self.is_message and (verdict := self._in_message(text, chances, kind)):
            return verdict
        if chances.exclusion > SURELY_EXCLUDED and _rules_out(text):
            return Verdict("exclusion", True, kind)
        among_needs = self._only_lists_needs or (is_listed and scope.section in _LISTS_NEEDS)
        if among_needs and not (text.endswith(("?", "？")) or (chances.exclusion > _SLIGHT and _rules_out(text))):
            return Verdict("requirement", True, kind)
        is_described = self._is_orderly and scope.section == "features" and bool(scope.feature)
        return _by_odds(chances, kind, (_FILED if demands or is_filed else 1) * (_FILED if is_described else 1))

    def _in_message(self, text: str, chances: Chances, kind: Kind) -> Verdict | None:
        """A few words typed to DevLoop nearly always ask for something, and give a model little to go on."""
        if is_vague(text):
            return Verdict("context", True, kind)
        if chances.exclusion > SURELY_OTHER or CUES["drops"].find(text):
            return Verdict("exclusion", True, kind)
        if text.endswith(("?", "？")):
            return (
                Verdict("requirement", True, kind)
                if CUES["asks_nicely"].find(text)
                else _other(chances, is_sure=chances.requirement < 0.3)
            )
        most_context = 0.85 if len(self._brief.statements) <= LONGEST_REQUEST else 0.7
        # The PRD is searched last, since that costs most.
        is_wish = chances.context < 0.35 or (chances.context < most_context and shows_a_wish(text, self._brief.known))
        return Verdict("requirement", True, kind) if is_wish and chances.question < 0.7 else None

    def _among_context(self, text: str, chances: Chances, scope: Scope, kind: Kind, *, demands: bool) -> Verdict:
        """The person's own heading says that it is context. A need may still have strayed there."""
        is_measure = scope.section == "goal" and ("%" in text or "％" in text)
        is_portrait = scope.section == "persona" and is_role(split_label(text)[0])
        least = 0.3 if actor_of(text) else SURELY_OTHER
        if demands and chances.requirement > least and scope.section not in ("example", "reference"):
            return Verdict("requirement", scope.section != "goal" or not self._is_orderly, kind)
        is_trusted = (self._is_orderly or scope.section in ("example", "term")) and not scope.is_guess
        if not (is_trusted or is_measure or is_portrait):
            excluded = chances.exclusion if _rules_out(text) else 0
            if chances.requirement + excluded > (SURELY_NOT_WANTED if scope.section == "note" else 0.3):
                is_sure = chances.requirement > 0.8 and scope.section != "persona" and not self._is_orderly
                return Verdict("requirement" if chances.requirement > excluded else "exclusion", is_sure, kind)
        return Verdict("question" if chances.question > SURELY_OTHER else "context", True, kind)

    def _kind(self, chances: Chances, scope: Scope, text: str, earlier: Chances | None) -> Kind:
        functional, quality, constraint = chances[:3]
        # A function that is filed as a quality loses its story, which is the worse mistake.
        functional *= 1.5 * (earlier.functional / sum(earlier[1:3]) if earlier else 1) ** 0.7
        if scope.section in ("non_functional", "constraint"):
            functional *= 0.1
        elif scope.section == "features" or (scope.feature and self._is_orderly):
            functional *= 12 if scope.section and scope.feature else 4
        if scope.functional or ((found := _NUMBERED.match(text)) and found[1]) or functional >= quality + constraint:
            return "functional"
        return "constraint" if constraint * (4 if scope.section == "constraint" else 1) > quality else "non_functional"

    def _elaborated(self, statement: Statement) -> Chances | None:
        """Those of the sentence before it in a message, if they share a line and a word, and so probably a kind."""
        earlier = self._brief.statements[statement.number - 2]
        if not self.is_message or statement.number == 1 or "\n" in self._brief.text[earlier.end : statement.start]:
            return None
        return classify(Sentence(earlier.text)) if topics_of(earlier.text) & topics_of(statement.text) else None

    def _sentence(self, statement: Statement, text: str) -> Sentence:
        above = self._brief.statements[statement.parent - 1] if statement.parent else None
        is_heading = above is not self._title and above and (above.form == "heading" or above.text[-1] in ":：")
        return Sentence(text, above.text if above and is_heading else "", statement.form == "item")


def _rules_out(text: str) -> bool:
    """Whether it has a word that could leave something out. A ban, such as "Never log a password", is work."""
    return bool(CUES["excludes"].find(text[:400])) and not SIGNS["ban"].find(text[:400])


def _by_odds(chances: Chances, kind: Kind, factor: float) -> Verdict:
    wanted = (odds := factor * chances.requirement) / (odds + 1 - chances.requirement)
    if wanted > SURELY_WANTED and chances.exclusion < _SLIGHT and chances.question < 0.3:
        return Verdict("requirement", True, kind)
    if chances.requirement > max(chances[3:]):
        return Verdict("requirement", False, kind)
    return _other(chances, is_sure=wanted < SURELY_NOT_WANTED or chances.question > CERTAIN)


def _other(chances: Chances, *, is_sure: bool) -> Verdict:
    sorts: tuple[Sort, ...] = ("exclusion", "question", "context")
    chance, sort = max(zip(chances[3:], sorts, strict=True))
    return Verdict(sort, is_sure and sort != "exclusion" and chance > SURELY_OTHER * sum(chances[3:]), "functional")
