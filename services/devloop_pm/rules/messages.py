"""A short message is talk: a wish may lean on the sentence before it, and one sentence may hold two wishes."""

import re

from devloop.text.classifier import Sentence, classify
from devloop.text.clauses import actor_of
from devloop.text.words import search_terms
from devloop_pm.material import Known
from devloop_pm.rules.lexicon import CUES, SIGNS

ASKS_FOR_PRODUCT = re.compile(r"(?i)(?:build|create|make|write|develop) an? |(?:做|开发|写)一?个")
_POINTS_BACK = re.compile(r"(?i)\b(?:it|them|that|this|those|instead)\b|它|这个|那个|改成|改为")
_JOINT = re.compile(
    r"\s\+\s|[;；]\s?|,? and (?=(?:also )?(?:add|drop|remove|switch)\b(?! \w+$))"
    r"|[,，]\s?(?=(?:另外|同时|再)(?:加|增加)|[^,，]*[≤≥])"
)
_LONGEST = 300


def is_vague(text: str) -> bool:
    """As "Make it better" is, which names nothing to build."""
    return not any(map(str.isalnum, CUES["vague"].without(text[:_LONGEST])))


def shows_a_wish(text: str, known: Known | None) -> bool:
    """By an amount, a demand or a sign of change; or by half the words of a requirement, as an edit of it has."""
    signs = (
        CUES["demands"],
        CUES["convention"],
        *(SIGNS[name] for name in ("change", "addition", "leave", "grant", "ban")),
    )
    if any(map(str.isdigit, text)) or any(sign.find(text[:400]) for sign in signs):
        return True
    if not known:
        return bool(ASKS_FOR_PRODUCT.match(text))
    said = set(search_terms(text[:_LONGEST]))
    nearest = (set(search_terms(near.text)) for near in known.nearest(text)[:3])
    return any(2 * len(terms & said) >= max(len(terms), 4) for terms in nearest)


def leans_on(text: str, earlier: str) -> bool:
    """As "Make it 5." does on the complaint before it. Apart, one has the subject and the other the change."""
    lacks_subject = _POINTS_BACK.search(text) or len(search_terms(text)) <= 3
    return bool(lacks_subject) and len(search_terms(earlier)) > 3 and not actor_of(earlier) and not actor_of(text)


def separate_wishes(text: str) -> list[str]:
    """Its parts, if each is a wish by itself. Else none."""
    parts = [part.strip() for part in _JOINT.split(text)] if len(text) <= _LONGEST else []
    if len(parts) < 2 or any(len(search_terms(part)) < 2 for part in parts):
        return []
    if re.search("[;；]", text) and not actor_of(parts[0]):
        return []
    judged = (classify(Sentence(part)) for part in parts)
    return parts if all(chances.context + chances.question < 0.8 for chances in judged) else []
