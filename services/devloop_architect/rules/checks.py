"""Tests that follow from a requirement's own words, beyond its acceptance criteria."""

import re
from collections.abc import Iterator

from devloop.text.parsing.actors import as_person, opening_person
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.wording import bare, is_chinese, lower, plural, spaced
from devloop.text.phrases import Words
from devloop_architect.rules.lexicon import WORDS
from devloop_architect.rules.notes import Note
from devloop_architect.rules.titles import BOUND

_ONLY = re.compile(
    r"(?i)\bonly (?:by |to )?((?:an? |the )?[\w ]{3,30}?)(?: can| may| shall| are| is|[.,]|$)|, ([\w ]{3,30}) only\b"
    r"|(?:仅限|只有|仅|只允许)(.{2,8})"
)
_UNLESS = re.compile(r"(?i)(?:\bunless |\bexcept (?:when |if )?|除非)([^.;。；，]{3,120})")
_COUNTED = re.compile(r" (?:[a-z]+ ){0,2}?[a-z]+s\b")
_MOST_LIMITS = 3


def checks(say: Words, note: Note) -> Iterator[str]:
    text = note.asked
    for limit in list(_limits(note))[:_MOST_LIMITS]:
        measured = note.quality in ("performance", "reliability", "maintainability")
        yield say("check_measure" if measured else "check_limit", limit=limit)
    if role := restricted_to(note):
        yield spaced(say("check_role", role=lower(plural(role))))
    if note.thing and note.reading.actor and WORDS["own"].find(text):
        yield say("check_own", thing=note.thing)
    if case := _UNLESS.search(text):
        yield say("check_unless", case=bare(case[1]))
    if note.reading.condition and GRAMMAR["otherwise"].find(text):
        yield say("check_otherwise", condition=note.reading.condition)
    if WORDS["audited"].find(text):
        yield say("check_audit")
    if WORDS["unique"].find(text) and note.is_function and not note.reading.builds:
        yield say("check_unique")


def restricted_to(note: Note) -> str:
    if not (only := _ONLY.search(note.asked)):
        return ""
    return opening_person(only[3])[0] if only[3] else as_person(only[1] or only[2], guess=True)


def _limits(note: Note) -> Iterator[str]:
    """Each amount that has a bound, as it was written. A version or an example has none."""
    text = note.asked
    for amount in note.limits:
        start, end = amount.start, amount.end
        if amount.dimension == "number" and not is_chinese(text) and (counted := _COUNTED.match(text, end)):
            end = counted.end()
        before = BOUND.search(text[:start])
        after = WORDS["bound_after"].opens(rest := text[end:].lstrip())
        if before or after or (not note.is_function and amount.dimension != "number"):
            yield text[before.start() if before else start : len(text) - len(rest) + after.end() if after else end]
