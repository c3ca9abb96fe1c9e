"""Mends what models do to a draft in spite of their prompt."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from devloop.contracts.prd import Requirement
from devloop.text.phrases import shorten
from devloop.text.quantities import find_quantities
from devloop.text.words import search_terms
from devloop_pm.drafts import RelationDraft, StoryDraft
from devloop_pm.engine import Claim

D = TypeVar("D", bound=BaseModel)

WORDS_HELD = 0.8
LONGEST_TITLE = 60
_NUMBER = re.compile(r"(?<![A-Za-z\d.-])\d+(?:\.\d+)?")
_WANT = re.compile(r"(?i)^\s*(I want to |I want |I can |to |我希望|我想要?)")
_BENEFIT = re.compile(r"(?i)^\s*(so that |以便)")


def citing_only(draft: D, given: Collection[str]) -> D:
    """A made-up requirement id is dropped, since a model that is told of it tends to write it again."""

    def checked(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: checked(key, inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [checked("", one) for one in value if name != "requirement_ids" or one in given]
        return value

    return draft.model_validate(checked("", draft.model_dump(mode="json")))


def mended_story(story: StoryDraft, requirements: Mapping[str, Requirement]) -> StoryDraft:
    """A requirement whose conditions the criteria do not hold becomes a criterion itself."""
    said = " ".join(story.criteria)
    cited = (requirements[key].text for key in story.requirement_ids if key in requirements)
    lost = [text for text in cited if not _holds(said, text)]
    # The page adds "I want to" and "so that" itself.
    openings = {"want": _WANT.sub("", story.want), "benefit": _BENEFIT.sub("", story.benefit)}
    return story.model_copy(update={"criteria": [*lost, *story.criteria], **openings})


def restated(one: Requirement) -> StoryDraft:
    """The story of a requirement that a model has twice passed over: its own words, and nothing more."""
    title = shorten(one.text, LONGEST_TITLE)
    return StoryDraft(
        title=title, actor=one.actor, want=one.text, benefit="", requirement_ids=[one.id], criteria=[one.text]
    )


def mended_relation(relation: RelationDraft, claims: Mapping[str, Claim]) -> RelationDraft:
    """Small models call a changed amount an extension or a repeat. That is for a person to decide."""
    if relation.relation not in ("extends", "duplicate") or relation.new not in claims:
        return relation
    new = _amounts(claims[relation.new].text)
    earlier = (
        _amounts(claims[key].text) for key in relation.earlier if key in claims and claims[key].kind != "out_of_scope"
    )
    differs = any(old[unit] != new[unit] for old in earlier for unit in old.keys() & new.keys())
    return relation.model_copy(update={"relation": "conflict"}) if differs else relation


def _amounts(text: str) -> dict[str, set[float]]:
    found: dict[str, set[float]] = defaultdict(set)
    for quantity in find_quantities(text):
        found[quantity.dimension].add(quantity.value)
    return found


def numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(unicodedata.normalize("NFKC", text).replace(",", "")))


def _holds(said: str, text: str) -> bool:
    terms = set(search_terms(text))
    return numbers(text) <= numbers(said) and len(terms.intersection(search_terms(said))) >= WORDS_HELD * len(terms)
