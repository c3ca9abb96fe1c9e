"""Mends what models do in spite of their prompts, where code can do so with certainty."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence

from devloop.contracts.prd import Requirement
from devloop.contracts.statements import Statement
from devloop.text.words import search_terms
from devloop_pm.drafts import PlanDraft, RequirementDraft, StoryDraft

WORDS_HELD = 0.8
_NAMES_A_PRIORITY = re.compile(r"(?i)\bP[0-4]\b|priorit|\b(must|should|could|nice.to)[- ]have\b|优先|\| ")
_NUMBER = re.compile(r"(?<![A-Za-z\d.-])\d+(?:\.\d+)?")
_WANT = re.compile(r"(?i)^\s*(I want to |I want |to |我希望|我想要?)")
_BENEFIT = re.compile(r"(?i)^\s*(so that |以便)")


def mended_plan(plan: PlanDraft, statements: Sequence[Statement]) -> PlanDraft:
    """Drops priorities that nobody gave, and repeats that are none. A lost number brings back the person's words."""
    context = {number for one in plan.context for number in one.statements}
    rated = {one.number for one in statements if _NAMES_A_PRIORITY.search(one.text)}
    rated |= {one.number for one in statements if one.parent in rated}
    garbled = _garbled(plan, statements)
    restored: set[int] = set()

    def mended(drafts: Sequence[RequirementDraft]) -> list[RequirementDraft]:
        kept = []
        for draft in drafts:
            lost = [number for number in draft.statements if number in garbled and not draft.inferred]
            if lost and restored.issuperset(draft.statements):
                continue
            changes: dict[str, object] = {
                "repeats": [one for one in draft.repeats if one not in context and one not in draft.statements],
                "priority": draft.priority if rated.intersection(draft.statements) else "unset",
            }
            if lost:
                cited = sorted(number for number in set(draft.statements) if 1 <= number <= len(statements))
                restored.update(cited)
                changes["text"] = " ".join(statements[number - 1].text for number in cited)
            kept.append(draft.model_copy(update=changes))
        return kept

    features = [one.model_copy(update={"requirements": mended(one.requirements)}) for one in plan.features]
    return plan.model_copy(update={"features": features})


def mended_story(story: StoryDraft, requirements: Mapping[str, Requirement]) -> StoryDraft:
    """A requirement whose conditions the criteria do not hold becomes a criterion itself."""
    said = " ".join(story.criteria)
    cited = (requirements[key].text for key in story.requirement_ids if key in requirements)
    lost = [text for text in cited if not _holds(said, text)]
    # The page adds "I want to" and "so that" itself.
    openings = {"want": _WANT.sub("", story.want), "benefit": _BENEFIT.sub("", story.benefit)}
    return story.model_copy(update={"criteria": [*lost, *story.criteria], **openings})


def _holds(said: str, text: str) -> bool:
    terms = set(search_terms(text))
    return _numbers(text) <= _numbers(said) and len(terms.intersection(search_terms(said))) >= WORDS_HELD * len(terms)


def _garbled(plan: PlanDraft, statements: Sequence[Statement]) -> set[int]:
    """The statements with a number that none of their requirements has. A row or a heading has numbers of its own."""
    kept: dict[int, set[str]] = defaultdict(set)
    for draft in (one for feature in plan.features for one in feature.requirements if not one.inferred):
        for number in draft.statements:
            kept[number] |= _numbers(draft.text)
    said = (statements[number - 1] for number in kept if 1 <= number <= len(statements))
    return {one.number for one in said if one.form in ("sentence", "item") and _numbers(one.text) - kept[one.number]}


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(unicodedata.normalize("NFKC", text).replace(",", "")))
