"""Titles and goals. They leave amounts out, so that a changed limit changes neither."""

import re
from collections.abc import Sequence
from functools import lru_cache

from devloop.text.language import width
from devloop.text.parsing.things import EFFECTS, verbs_in
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import bare, is_chinese, is_filler, lower, plural, sentence, spaced, split_label
from devloop.text.phrases import Words
from devloop_architect.rules.notes import BOUND, Note, amounts

_ROOM = 60
_PARTICLES = ("in", "out", "up")


@lru_cache(maxsize=32_768)
def numberless(text: str) -> str:
    if not (found := amounts(text)):
        return text
    for amount in reversed(found):
        before, after = text[: amount.start], text[amount.end :]
        if is_chinese(text):
            text = _chinese_without(before, after)
        elif before.endswith((" a ", " an ", " the ")) or after.startswith("-"):
            text = before + re.sub(r"^-\w+", "", after).lstrip()
        elif amount.dimension in ("number", "count"):
            text = (before if before.endswith(("after ", "for ")) else BOUND.sub("", before)) + after.lstrip(" -")
        elif after.startswith((" before ", " after ")) or len(BOUND.sub("", before).split()) < 2:
            text = BOUND.sub("", before) + after.lstrip()
        else:
            text = BOUND.sub("", before)
    words = text.split()
    while len(words) > 1 and is_filler(words[-1]) and not (words[-2] in EFFECTS and words[-1] in _PARTICLES):
        words.pop()
    return bare(" ".join(words))


def _chinese_without(before: str, after: str) -> str:
    """What frames an amount goes with it: 在…内, 最多 and the measure word."""
    lead = (before if re.search("[多少].{1,4} ?$", before) else BOUND.sub("", before)).rstrip()
    if re.match(" ?(?:以内|之内|内)", after):
        lead = re.sub("(?<![现正存所实自])[在于]$", "", lead)
    rest = re.sub("^ ?(?:以内|之内|内|以上|以下|的|人|[只个条张件位名本份台辆项篇笔])?", "", after)
    # With nothing counted after it, "最多借" is all that tells the rule from the function.
    return (re.sub("(?:最多|至多|至少|最少)(?=.{1,4}$)", "", lead) if bare(rest) else lead) + rest


def title_of(say: Words, note: Note, feature: str) -> str:
    reading = note.reading
    said = reading.title(feature)
    if re.fullmatch(r"\w+\.[a-z]{1,4}", said):
        said = reading.action
    if not note.is_function and reading.shape == "system" and said != reading.label:
        # "Be available" needs its subject.
        said = split_label(note.asked)[1]
    if said.startswith(("./", "/")):
        return feature
    said = re.sub(r"^have (?:an? )?(?!the |[A-Z]|access|to )", "", said) if reading.shape == "story" else said
    title = headline(numberless(said) or said, _ROOM + 12 if note.builds else _ROOM - 12)
    is_bare = width(title) < 10 if is_chinese(title) else said != reading.label
    if is_bare and note.bounded and (note.is_detail or not note.is_function):
        kind = note.limits[0].dimension
        kind = kind if kind in ("time", "size") else "other" if note.is_function else "share"
        return say("aside", text=title, aside=say(f"limit_{kind}"))
    return title


def in_a_list(title: str) -> str:
    """A name in title case stays as it is."""
    return title if title.rpartition(" ")[2].istitle() and title.count(" ") in (1, 2) else lower(title)


def shared_title(say: Words, notes: Sequence[Note], feature: str) -> str:
    """Gives "Add, edit and delete notes" where it can, else the titles that fit."""
    titles = list(dict.fromkeys(title_of(say, one, feature) for one in notes if one is notes[0] or not one.is_detail))
    if len(titles) == 1:
        return titles[0]
    if len({one.thing for one in notes}) == 1 and notes[0].thing and all(one.deeds for one in notes):
        said = [verb for one in notes for verb in verbs_in(one.reading.action) or [one.reading.verb]]
        # To see and to list are one thing.
        *verbs, last = {EFFECTS.get(verb) == "read" or verb: verb for verb in said}.values()
        if all(said) and len(set(said)) > 1:
            joint, thing = ("和", notes[0].thing) if is_chinese(last) else (" and ", " " + plural(notes[0].thing))
            return headline(say.join(verbs) + joint * bool(verbs) + last + thing, 2 * _ROOM)
    both = say("semicolon").join([titles[0], *map(in_a_list, titles[1:])])
    return both if width(both) <= _ROOM * 1.3 else say("more", listed=titles[0])


def goal_of(say: Words, notes: Sequence[Note]) -> str:
    """Who can do what once the unit is built. Empty where the title says as much."""
    goals = (_goal(say, one) for one in notes if one.reading.actor and not one.is_detail and one.is_function)
    return ("" if say.language == "zh" else " ").join(dict.fromkeys(goals))


def _goal(say: Words, note: Note) -> str:
    reading = note.reading
    action = lower(headline(numberless(reading.action) or reading.action, 2 * _ROOM))
    action = re.sub(r"\bmy\b", "their", re.sub(r"\bme\b", "them", action))
    return sentence(spaced(say("can", actor=plural(reading.actor), action=action)))
