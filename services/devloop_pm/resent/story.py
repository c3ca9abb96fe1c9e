"""Merges a story that a document spells out with what a person has since written in it."""

import re
from collections.abc import Iterable

from devloop.contracts.prd import STORY_FIELDS, Criterion, Requirement, Story
from devloop.project.prd import Prd
from devloop.tree.openspec.imports import imported
from devloop_pm.resent.pairing import ALIKE, likeness
from devloop_pm.resent.three_way import merge_lists, merge_words
from devloop_pm.rules.chapters.stories import story_of

_NOT_WORDS = re.compile(r"\W+")


def with_edits_of(prd: Prd, current: Story, old: Requirement, new: Story) -> Story:
    """`new` is the story of the new version, and `old` the requirement that `current` was written for."""
    told = imported(old.text, old.source.quote)
    title, stated = (told.title, told.criteria) if told else (old.title, old.criteria)
    base = story_of(old).model_dump(include=set(STORY_FIELDS)) | ({"title": title} if title else {})
    edited = {name: _merged(text, getattr(current, name), getattr(new, name)) for name, text in base.items()}
    ours = [given.text for given in current.criteria if given.basis == "confirmed" or given.text in stated]
    theirs = [given.text for given in new.criteria]
    stated = stated or _sent_before(prd, old, (*ours, *theirs))
    merged = merge_lists(stated, ours, theirs) or theirs
    # Both sides took the same criterion away, so each may have put its own in that place.
    is_disputed = any(text not in ours and text not in theirs for text in stated) and set(merged) != set(theirs)
    criteria = tuple(Criterion(text=text, basis="confirmed") for text in merged)
    return new.model_copy(update=edited | {"criteria": criteria, "needs_review": is_disputed or current.needs_review})


def _merged(base: str, ours: str, theirs: str) -> str:
    """A person's words stand, unless they are the document's with a few changed."""
    if ours == base:
        return theirs
    return (likeness(base, ours) >= ALIKE and merge_words(base, ours, theirs)) or ours


def _sent_before(prd: Prd, requirement: Requirement, criteria: Iterable[str]) -> tuple[str, ...]:
    """Those that its document last had. A requirement forgets them when a person rewords it."""
    for sent in reversed(list(prd.inputs.values())):
        own = (entry.statement.text for entry in sent.ledger if requirement.id in entry.requirement_ids)
        if sent.call_id != requirement.source.call_id and (
            said := _NOT_WORDS.sub("", "".join(own).replace("<br>", ""))
        ):
            return tuple(text for text in criteria if _NOT_WORDS.sub("", text) in said)
    return ()
