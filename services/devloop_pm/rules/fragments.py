"""Statements that make no sense by themselves, and what they need from their surroundings.

Equal texts are taken for one requirement later on, so whatever a fragment means by its place must be in its words.
"""

import re

from devloop.contracts.base import Language
from devloop.contracts.prd import Kind
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.things import EFFECTS
from devloop.text.parsing.wording import bare, capital, is_chinese, keywords, labelled, split_label
from devloop_pm.rules.kinds import is_drop, is_imposed, kind_of
from devloop_pm.rules.lexicon import say
from devloop_pm.rules.scopes import Scope, section_of


def depends_on(text: str, earlier: str, kind: Kind, *, same_line: bool) -> bool:
    """Whether a sentence only carries on the one before it."""
    reading = read(text)
    # A backlog's line is one story, however many sentences it takes.
    if same_line and read(earlier).shape == "story" and reading.shape in ("fact", "name", "system"):
        return not (is_drop(text, about_product=False) or is_imposed(text))
    if GRAMMAR["refers_back"].opens(text):
        # In "Build a timer. It should ring.", "it" is the product and the wish is a new one.
        wishes = re.match(r"(?i)(?:it|they) (?:should|must|needs?|shall|will|can|also|ha(?:s|ve) to)|它", text)
        return not (
            wishes or GRAMMAR["builds"].opens(GRAMMAR["polite"].after(earlier)) or is_drop(text, about_product=False)
        )
    limits = GRAMMAR["limit"].opens(text) or bare(text).endswith(" only")
    if limits and (reading.shape == "name" or re.search(r"\b(?:this|that|so|it)$|此操作$", bare(text))):
        return True
    if not same_line or kind not in ("non_functional", "constraint") or reading.shape in ("order", "story"):
        return False
    shared = set(keywords(text[:400])) & set(keywords(earlier[:400])) - {"system", "product", "user", "系统", "用户"}
    offers = reading.shape == "action" and re.search(r"\bcan\b|可以", text)
    return len(shared) > 1 and not offers and kind_of(text) == "functional"


def resumed(text: str, earlier: str) -> str:
    """Makes "And can print it" a sentence of its own, with the actor of the one before."""
    rest = GRAMMAR["carries_on"].after(text)
    if rest == text or len(rest) < 4:
        return text
    if GRAMMAR["able"].opens(rest) and (actor := read(earlier).actor):
        named = re.search(rf"(?i){re.escape(actor)}s? ?", earlier)
        return capital(named[0] + rest) if named else rest
    return capital(rest)


def standing(text: str, scope: Scope, language: Language, opening: str = "") -> str:
    """`text` with what it needs from above. A folded list is judged by its `opening`."""
    judged = opening or text
    if scope.section == "out_of_scope":
        excluded = kind_of(text) == "out_of_scope" or section_of(split_label(text)[0])
        return text if excluded else say(language, "not_in_scope", text=text)
    if scope.lead:
        return text
    if scope.subject:
        return labelled(scope.subject, text) if _lacks_subject(judged, scope) else text
    reading = read(judged)
    is_entry = (reading.shape == "name" or reading.implied) and not reading.label and len(judged.split()) < 16
    return labelled(scope.heading, text) if is_entry and not _mentions(judged, scope.heading) else text


def _mentions(text: str, subject: str) -> bool:
    return set(keywords(subject)) <= set(keywords(text[:200]))


def _lacks_subject(text: str, scope: Scope) -> bool:
    if read(text).label:
        return False
    if GRAMMAR["points"].opens(text) or GRAMMAR["here"].find(text[:200]):
        return True
    return _needs_subject(text, scope) and not _mentions(text, scope.subject)


def _needs_subject(text: str, scope: Scope) -> bool:
    reading = read(text)
    if reading.shape == "name" or reading.implied:
        return not (reading.actor or text.startswith(("The ", "Each ", "Every ", "All ")))
    if is_chinese(text):
        if scope.nested and not (reading.actor and GRAMMAR["modal"].find(text)) and reading.shape != "system":
            return True
        opens = GRAMMAR["has_fields"].opens(text) or GRAMMAR["subjectless"].opens(text)
        return bool(opens) or (reading.shape == "order" and not reading.condition)
    if reading.shape != "order":
        return bool(GRAMMAR["subjectless"].opens(text))
    commands = text.partition(" ")[0].lower() in (*EFFECTS, "to") and len(text.split()) > 2
    return scope.nested or not (commands or reading.condition)


def depends_on_place(text: str, kind: Kind) -> bool:
    """Whether the same words would ask for something else under another heading."""
    reading = read(text)
    if GRAMMAR["definite"].find(text[:400]):
        return True
    return kind == "functional" and not reading.actor and (reading.implied or reading.shape != "system")
