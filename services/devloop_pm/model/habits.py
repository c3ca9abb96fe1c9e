"""Mends what models do to a story in spite of their prompt."""

import re
import unicodedata
from collections.abc import Mapping

from devloop.contracts.prd import Requirement
from devloop.text.words import search_terms
from devloop_pm.drafts import StoryDraft

WORDS_HELD = 0.8
_NUMBER = re.compile(r"(?<![A-Za-z\d.-])\d+(?:\.\d+)?")
_WANT = re.compile(r"(?i)^\s*(I want to |I want |I can |to |我希望|我想要?)")
_BENEFIT = re.compile(r"(?i)^\s*(so that |以便)")


def mended_story(story: StoryDraft, requirements: Mapping[str, Requirement]) -> StoryDraft:
    """A requirement whose conditions the criteria do not hold becomes a criterion itself."""
    said = " ".join(story.criteria)
    cited = (requirements[key].text for key in story.requirement_ids if key in requirements)
    lost = [text for text in cited if not _holds(said, text)]
    # The page adds "I want to" and "so that" itself.
    openings = {"want": _WANT.sub("", story.want), "benefit": _BENEFIT.sub("", story.benefit)}
    return story.model_copy(update={"criteria": [*lost, *story.criteria], **openings})


def numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(unicodedata.normalize("NFKC", text).replace(",", "")))


def _holds(said: str, text: str) -> bool:
    terms = set(search_terms(text))
    return numbers(text) <= numbers(said) and len(terms.intersection(search_terms(said))) >= WORDS_HELD * len(terms)
