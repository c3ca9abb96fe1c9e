"""What one remark asks for: an exact edit, a new requirement, nothing, or something that must be asked about."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from devloop.contracts.prd import Requirement
from devloop.text.classifier import Sentence, classify
from devloop.text.clauses import actor_of
from devloop.text.shortlist import canonical
from devloop.text.tokens import tokenize
from devloop_pm.drafts import EditDraft
from devloop_pm.material import Case, Claim
from devloop_pm.rules.edits import operations
from devloop_pm.rules.edits.remark import ENOUGH, Remark
from devloop_pm.rules.lexicon import CUES, SIGNS
from devloop_pm.rules.relations.compare import compare
from devloop_pm.rules.relations.near_copies import nearness

MOST_OFFERED = 3
_POINTS = re.compile(
    r"(?i)^(?:(?!need|want)\w+ )?(?:it|they)\b(?! would|'d)|\b(?:that|this) one\b|^add (?:that|this|it)\b|[那这]条"
    r"|^(?:and )?(?:the )?(?:same|ditto|likewise)\b|也一样|同理"
)
_CHAT = re.compile(r"(?i)\b(?:i|me|we|us|our|my|you|u|it|that|they)\b|[我咱你了吧啊呢哈]|[\U0001f300-\U0001faff]")
_TALK = re.compile(rf"{_CHAT.pattern}|\b(?:will|please)\b|[,:;–—?'’] |'[sl]|[，：]|,\D")
_RULING = frozenset({"only", "never", "can", "unlimited", "without"})
_EDITING = frozenset({"becomes", "now", "instead", "replace", "change", "drop", "exclude", "needless"})


class Meaning(NamedTuple):
    kind: Literal["edit", "requirement", "statement", "talk", "unclear"]
    """A `requirement` is compared with the PRD as it is worded. A `statement` is sorted as a document's would be."""

    edits: Sequence[EditDraft] = ()
    nearest: Sequence[str] = ()
    """The requirements that an unclear one may be about."""

    may_be_new: bool = False
    """If an unclear one is all that was sent, it is taken as a statement."""

    is_formal: bool = False
    """A requirement that is worded as one is never the mere reason for its neighbour."""


def meaning_of(remark: Remark) -> Meaning:
    """Whatever is near a requirement, and not plainly one thing, is unclear: to ask costs less than a wrong edit."""
    if _restates(remark):
        return Meaning("requirement", is_formal=True)
    if edits := operations.redefined(remark) or operations.answered(remark):
        return Meaning("edit", edits)
    if _is_tidy(remark):
        return Meaning("requirement", is_formal=True)
    if _is_exclusion(remark):
        return Meaning("statement")
    if _asks_for_excluded(remark):
        return Meaning("requirement")
    is_refusal = SIGNS["refusal"].find(remark.text)
    edits = operations.reprioritised(remark) or operations.retired(remark) or operations.reworded(remark)
    if edits and not is_refusal:
        return Meaning("edit", edits)
    tells_something = any(CUES[role].find(remark.text) for role in ("goal", "term", "background", "convention"))
    # Talk is dropped without a question, so it must be the surer the nearer it is to a requirement.
    is_near = remark.closeness > (0.3 if has_digits(remark.text) else ENOUGH)
    least = 0.4 if is_refusal else 0.87 if is_near else 0.55
    if remark.alone.none > least:
        return Meaning("statement" if tells_something else "talk")
    if _is_new(remark):
        return Meaning("requirement")
    if tells_something or (not is_refusal and _contradicts(remark)):
        return Meaning("statement")
    nearest = [match.id for match in remark.matches[:MOST_OFFERED] if match.score > 0.2]
    return Meaning("unclear", nearest=nearest, may_be_new=_is_about_nothing_known(remark) and not is_refusal)


def is_wish(text: str) -> bool:
    """Whether it has a word that asks for something."""
    cues = CUES["demands"], CUES["asks_nicely"], SIGNS["addition"]
    return bool(actor_of(text)) or any(cue.find(text) for cue in cues)


def _restates(remark: Remark) -> bool:
    near = (remark.candidates[match.id] for match in remark.matches[:MOST_OFFERED])
    said = canonical(remark.text)
    return remark.intent.none < 0.9 and any(said == canonical(old) or nearness(remark.text, old) for old in near)


def _is_tidy(remark: Remark) -> bool:
    """Whether it is worded as a requirement is, with no sign of talk or of an edit."""
    text, alone = remark.text, remark.alone
    if (
        remark.named
        or not text[0].isalpha()
        or text[0].islower()
        or not text.endswith((".", "。"))
        or _TALK.search(text)
    ):
        return False
    is_order = any(token.kind in _EDITING for token in tokenize(text)) or (
        SIGNS["change"].find(text) and alone.add < 0.5
    )
    if is_order or alone.priority + alone.retire + alone.unclear > 0.6:
        return False
    # Where both classifiers lean the same way, neither need be sure.
    least = 0.5 if alone.add > 0.5 else 0.7
    return alone.add > 0.15 and alone.none < 0.5 and classify(Sentence(text)).requirement > least


def _is_exclusion(remark: Remark) -> bool:
    """Whether it plainly rules out a subject, which may be that of several requirements or of none."""
    text = remark.text
    if remark.named or remark.about or not (CUES["drops"].find(text) or CUES["may_drop"].opens(text)):
        return False
    tied = [match for match in remark.matches if match.score > max(0.75 * remark.closeness, 0.3)]
    is_scope = any(token.kind == "exclude" for token in tokenize(text)) and not re.search("[,，]", text)
    return remark.intent.none < 0.5 and not _POINTS.search(text) and (is_scope or len(tied) > 1)


def _asks_for_excluded(remark: Remark) -> bool:
    is_excluded = remark.closeness > ENOUGH and remark.is_excluded(remark.matches[0].id)
    return is_excluded and remark.intent.none + remark.intent.retire < 0.7


def _is_new(remark: Remark) -> bool:
    """The nearer it is to a requirement, the surer it must be. A loose sentence with an amount may be an edit."""
    is_about_term = any(remark.text.casefold().startswith(term.name.casefold()) for term in remark.terms)
    is_near = remark.rewording and remark.rewording.score > 1.5
    may_reword = (is_near or (has_digits(remark.text) and not is_wish(remark.text))) and remark.alone.add < 0.95
    if remark.named or is_about_term or may_reword or _POINTS.search(remark.text):
        return False
    return remark.intent.add > min(0.7 + 0.1 * remark.closeness, 0.95) - 0.2 * is_wish(remark.text)


def has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _contradicts(remark: Remark) -> bool:
    """Whether it sets a rule of its own, or rules something out, against a requirement."""
    cues = {token.kind for token in tokenize(remark.text)}
    is_vague = remark.alone.none > 0.5 or remark.alone.unclear > 0.15 or _POINTS.search(remark.text)
    if is_vague or remark.rewording or has_digits(remark.text) or cues.isdisjoint(_RULING):
        return False
    earlier = [Claim(key, text, remark.prd.all(Requirement)[key].kind) for key, text in remark.candidates.items()]
    relations = compare(remark.prd.language, [Case(Claim("", remark.text, "functional"), earlier)]).relations
    return any(relation.relation == "conflict" and len(relation.earlier) == 1 for relation in relations)


def _is_about_nothing_known(remark: Remark) -> bool:
    """As a few plain words such as "Export to CSV" are."""
    may_reword = remark.rewording and remark.rewording.score > 1.2
    if (
        remark.closeness > 0.75
        or may_reword
        or remark.about
        or _POINTS.search(remark.text)
        or _CHAT.search(remark.text)
    ):
        return False
    return max(remark.alone._replace(add=0)) < 0.5 and remark.intent.unclear < 0.2
