"""Who does what in a Chinese clause."""

import re

from devloop.text.parsing.actors import as_person, opening_person
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.reading import Reading
from devloop.text.parsing.things import opens_with_verb


def read_chinese(text: str) -> Reading:
    text = GRAMMAR["polite"].after(re.sub(r"^我们?是[^，]{2,30}，(?=想|要|需要)", "", text)) or text
    actor, rest = opening_person(text)
    if able := GRAMMAR["able"].find(text):
        before, after = text[: able.start()], text[able.end() :].strip()
        actor = actor or as_person(before, guess=True) or opening_person(re.split("[,，]", before)[-1])[0]
        actor = actor or as_person(before.rpartition("的")[2], guess=True)
        if after and (actor or not before) and not GRAMMAR["builds"].opens(text):
            return Reading("action" if actor else "order", after, actor)
    if actor and rest and not re.match(".{0,4}(?:必须|不能|不得)", rest):
        return Reading("action", rest.removeprefix("负责") or rest, actor)
    subject = system[0] if (system := GRAMMAR["system"].opens(text)) and text[system.end() :][:1] != "的" else ""
    rest = re.sub(r"^[就则]?(?:应该|应当|需要|必须|应|需|要|会|将)", "", text[len(subject) :]) if subject else text
    if GRAMMAR["enables"].opens(rest) and (allowed := GRAMMAR["enables"].after(rest)):
        actor, action = opening_person(allowed)
        return Reading("action" if actor else "order", action or allowed, actor)
    if subject and rest:
        return Reading("system", rest, subject=subject)
    if (
        opens_with_verb(text)
        or GRAMMAR["builds"].opens(text)
        or GRAMMAR["adds"].opens(text)
        or GRAMMAR["before_verb"].opens(text)
    ):
        return Reading("order", text)
    return Reading("name" if len(text) <= 8 and not GRAMMAR["modal"].find(text) else "fact", text, actor)
