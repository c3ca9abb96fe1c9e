"""A story for each function. Only a requirement that was written as a story has an actor, a want and a benefit."""

import re

from devloop.contracts.prd import Requirement
from devloop.text.clauses import story_parts, title_of
from devloop_pm.drafts import StoryDraft

_CRITERIA = re.compile(r"(?i)\s*(?:acceptance criteria|验收标准)[:：]\s*")


def needs_story(requirement: Requirement) -> bool:
    return requirement.kind == "functional" or bool(requirement.criteria or story_parts(requirement.text))


def story_of(requirement: Requirement) -> StoryDraft:
    """Its criteria are those that the person wrote, or else the requirement itself."""
    main, *written = _CRITERIA.split(requirement.text, maxsplit=1)
    listed = [main, *re.split("; |；", written[0])] if written else [main]
    actor, want, benefit = story_parts(main) or ("", "", "")
    return StoryDraft(
        title=title_of(main or requirement.text),
        actor=actor,
        want=want,
        benefit=benefit,
        requirement_ids=[requirement.id],
        criteria=list(dict.fromkeys(filter(None, requirement.criteria or listed))) or [requirement.text],
    )
