"""Reads a requirement as who does what, when and why."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from devloop_pm.rules.actors import as_person, opening_person, role_name
from devloop_pm.rules.lexicon import GRAMMAR
from devloop_pm.rules.things import base_verb, opens_with_verb, verb_and_thing, verbs_in
from devloop_pm.rules.wording import bare, is_chinese, lower, split_label

Shape = Literal["story", "action", "system", "order", "fact", "name"]
"""As a …, I want …; a person acts; the product acts; an imperative; any other sentence; no sentence at all."""

# A requirement opens with its point, so the rest of a very long one need not be read.
_READ = 600
_STORY = re.compile(
    r"(?i)as (?:an? |the )?(.{2,60}?),? (?:I|we)(?: (?:want|need|would like|wish|can|should|must|expect)|['’]d like)\b"
    r"|作为(?:一[个名位])?(.{1,16}?)[,，]?\s?我们?(?:希望|想要|想|需要|要|可以|能)"
)
_STORY_TAIL = re.compile(r"(?i)\s*+(?:to )?(?:be able to |must |能够|可以|能)?")
_CRITERIA = re.compile(r"(?i)\s?(?:acceptance criteria:|验收标准：)\s?")
_TO = re.compile(r"(?i) (?:with )?(?:the ability )?to ")


@dataclass(frozen=True, slots=True)
class Reading:
    shape: Shape
    action: str
    """What is done, from its verb on. For a fact or a name, all of it."""
    actor: str = ""
    subject: str = ""
    """What the sentence calls the product, where the product acts."""
    label: str = ""
    condition: str = ""
    benefit: str = ""
    verb: str = ""
    thing: str = ""

    @property
    def verbs(self) -> list[str]:
        return verbs_in(self.action) or [self.verb]

    @property
    def title(self) -> str:
        return self.label or self.action


def split_criteria(text: str) -> tuple[str, str]:
    """A requirement, and the acceptance criteria that were written after it."""
    main, *criteria = _CRITERIA.split(text, maxsplit=1)
    return (main, criteria[0]) if main and criteria else (text, "")


@lru_cache(maxsize=32_768)
def read(text: str) -> Reading:
    label, body = split_label(split_criteria(text)[0][:_READ])
    body = re.split(r"(?<=[a-z]{3})\. (?=[A-Z])|。", body, maxsplit=1)[0] or body
    benefit = ""
    if (why := GRAMMAR["benefit"].find(body)) and why.start() > 4:
        body, benefit = body[: why.start()], bare(body[why.end() :])
    body, condition = bare(body) or body, ""
    if story := _STORY.match(body):
        wanted = _STORY_TAIL.sub("", body[story.end() :], count=1)
        reading = Reading("story", wanted or body, role_name(story[1] or story[2]))
    else:
        if GRAMMAR["condition"].opens(body) and (comma := re.search(r"[,，](?! and| or|\d)\s?(?:then |则|就)?", body)):
            condition, body = body[: comma.start()], body[comma.end() :] or body
        reading = _chinese(body) if is_chinese(body) else _english(body)
    verb, thing = verb_and_thing(reading.action, fact=reading.shape in ("fact", "name"))
    return replace(reading, label=label, condition=condition, benefit=benefit, verb=verb, thing=thing)


def _english(text: str) -> Reading:
    if GRAMMAR["ability"].opens(text):
        return Reading("order", GRAMMAR["ability"].after(text))
    text = GRAMMAR["polite"].after(text) or text
    words = text.split()
    modal = GRAMMAR["able"].find(text)
    if modal and (actor := as_person(text[: modal.start()], guess=not text[modal.end() :].startswith(" be "))):
        return Reading("action", text[modal.end() :].strip() or text, actor)
    for place in range(min(len(words), 6)):
        subject, rest = " ".join(words[:place]), " ".join(words[place:])
        helper = GRAMMAR["modal"].opens(rest)
        rest = GRAMMAR["ability"].after(rest[helper.end() :].strip()) if helper else rest
        if not (action := _from_verb(rest)) or (not place and not helper and _is_subject(words)):
            if helper:
                break
            continue
        if not place or words[place - 1] in GRAMMAR["system"]:
            named = words[place - 1].lower() if place else ""
            shape: Shape = "system" if place else "order"
            return _enabled(action) or Reading(shape, action, subject="system" if named in ("it", "we") else named)
        if actor := as_person(subject, guess=bool(helper)):
            return Reading("action", action, actor)
    says = GRAMMAR["modal"].find(text) or GRAMMAR["finite"].find(text) or any(map(_is_finite, words[1:5], words[2:6]))
    return Reading("fact" if says else "name", text)


def _is_finite(word: str, following: str) -> bool:
    return word.endswith("s") and bool(base_verb(word)) and following not in ("of", "and", "for", "or")


def _is_subject(words: list[str]) -> bool:
    """Whether a first word that could be a verb is a noun, as in "Search results must load"."""
    for word in words[1:4]:
        if word in GRAMMAR["links"] or word in GRAMMAR["determiners"]:
            return bool(GRAMMAR["modal"].opens(word) or GRAMMAR["finite"].opens(word)) or word == "of"
    return False


def _from_verb(text: str) -> str:
    """`text` with its opening verb in the plain form; empty if it opens with none."""
    first, _, rest = text.partition(" ")
    if first.endswith("ly") and not base_verb(first) and (verb := base_verb(rest.partition(" ")[0])):
        return f"{lower(first)} {verb} {rest.partition(' ')[2]}".strip()
    verb = base_verb(first.rstrip(","))
    return f"{verb}{',' * first.endswith(',')} {rest}".strip() if verb else ""


def _enabled(action: str) -> Reading | None:
    """The person in "allow users to …" or "let a user …"."""
    if not GRAMMAR["enables"].opens(action):
        return None
    rest = GRAMMAR["enables"].after(action)
    if (to := _TO.search(rest)) and (actor := as_person(rest[: to.start()], guess=True)):
        return Reading("action", rest[to.end() :], actor)
    words = rest.split()
    for place in range(1, min(len(words), 4)):
        if base_verb(words[place]) and (actor := as_person(" ".join(words[:place]), guess=True)):
            return Reading("action", " ".join(words[place:]), actor)
    return None


def _chinese(text: str) -> Reading:
    text = GRAMMAR["polite"].after(text) or text
    actor, rest = opening_person(text)
    if able := GRAMMAR["able"].find(text):
        before, after = text[: able.start()], text[able.end() :].strip()
        actor = actor or as_person(before, guess=True) or opening_person(re.split("[,，]", before)[-1])[0]
        if after and (actor or not before):
            return Reading("action" if actor else "order", after, actor)
    if actor and rest:
        return Reading("action", rest, actor)
    subject = system[0] if (system := GRAMMAR["system"].opens(text)) else ""
    rest = re.sub(r"^(?:应该|应当|需要|必须|应|需|要|会|将)", "", text[len(subject) :]) if subject else text
    if GRAMMAR["enables"].opens(rest) and (allowed := GRAMMAR["enables"].after(rest)):
        actor, action = opening_person(allowed)
        return Reading("action" if actor else "order", action or allowed, actor)
    if subject and rest:
        return Reading("system", rest, subject=subject)
    if opens_with_verb(text) or GRAMMAR["builds"].opens(text) or GRAMMAR["adds"].opens(text) or text[0] in "对通按把":
        return Reading("order", text)
    return Reading("name" if len(text) <= 8 and not GRAMMAR["modal"].find(text) else "fact", text)
