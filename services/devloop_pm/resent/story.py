"""Merges a story that a document spells out with what a person has since written in it."""

from devloop.contracts.prd import Criterion, Requirement, Story
from devloop.tree.openspec.imports import imported
from devloop_pm.resent.three_way import merge_lists
from devloop_pm.rules.chapters.stories import story_of


def with_edits_of(current: Story, old: Requirement, new: Story) -> Story:
    """`new` is the story of the new version, and `old` the requirement that `current` was written for."""
    told = imported(old.text, old.source.quote)
    title, stated = (told.title, told.criteria) if told else (old.title, old.criteria)
    base = story_of(old).model_dump(include={"title", "actor", "want", "benefit"}) | ({"title": title} if title else {})
    edited = {name: getattr(current, name) for name, text in base.items() if getattr(current, name) != text}
    ours = [
        criterion.text for criterion in current.criteria if criterion.basis == "confirmed" or criterion.text in stated
    ]
    theirs = [criterion.text for criterion in new.criteria]
    merged = merge_lists(stated, ours, theirs) or theirs
    # Both sides took the same criterion away, so each may have put its own in that place.
    is_disputed = any(text not in ours and text not in theirs for text in stated) and set(merged) != set(theirs)
    criteria = tuple(Criterion(text=text, basis="confirmed") for text in merged)
    return new.model_copy(update=edited | {"criteria": criteria, "needs_review": is_disputed})
