"""Tests that follow from a requirement's own words, beyond its acceptance criteria."""

import re
from collections.abc import Iterator

from devloop.text.parsing.actors import as_person, opening_person
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.wording import bare, lower, plural, spaced
from devloop.text.phrases import Words
from devloop_architect.rules.lexicon import WORDS
from devloop_architect.rules.notes import Note

_ONLY = re.compile(
    r"(?i)\bonly (?:by |to )?((?:an? |the )?[\w ]{3,30}?)(?: can| may| shall| are| is|[.,]|$)|, ([\w ]{3,30}) only\b"
    r"|(?:仅限|只有|仅|只允许)(.{2,8})"
)
_UNLESS = re.compile(r"(?i)(?:\bunless |\bexcept (?:when |if )?|除非)([^.;。；，]{3,120})")
_MOST_LIMITS = 3


def checks(say: Words, note: Note) -> Iterator[str]:
    text = note.asked
    if note.bounded and note.quality in ("performance", "reliability", "maintainability"):
        yield say("check_measure", limit=text[note.bounded[0][0] : note.bounded[-1][1]])
    else:
        yield from (say("check_limit", limit=text[start:end]) for start, end in note.bounded[:_MOST_LIMITS])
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
