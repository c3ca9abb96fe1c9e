"""Reads a requirement as who does what, when and why."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from devloop_pm.rules.actors import as_person, opening_person, role_name, who_can
from devloop_pm.rules.lexicon import GRAMMAR
from devloop_pm.rules.things import EFFECTS, base_verb, opens_with_verb, verb_and_thing
from devloop_pm.rules.wording import bare, headline, is_chinese, is_filler, lower, singular, split_label

Shape = Literal["story", "action", "system", "order", "fact", "name"]
"""As a …, I want …; a person acts; the product acts; an imperative; any other sentence; no sentence at all."""

# A requirement opens with its point, so the rest of a very long one need not be read.
_READ = 600
_STORY = re.compile(
    r"(?i)as (?:an? |the )?(.{2,60}?),? (?:I|we)(?: (?:want|need|would like|wish|can|should|must|expect)|['’]d like)\b"
    r"|作为(?:一[个名位])?(.{1,16}?)[,，]?\s?我们?(?:希望|想要|想|需要|要|可以|能)"
)
_STORY_TAIL = re.compile(r"(?i)\s*+(?:to )?(?:be able (?:to )?|must |能够|可以|能)?")
_CRITERIA = re.compile(r"(?i)\s?(?:acceptance criteria:|验收标准：)\s?")
_THEN = re.compile(r"[,，](?! and| or|\d)\s?(?:then |则|就)?")
_ONLY = re.compile(r", ([\w ]{3,30}) only\b|仅限(.{2,8})")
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
    def builds(self) -> bool:
        """Whether it asks for the product as a whole."""
        return self.shape == "order" and bool(GRAMMAR["builds"].opens(self.action))

    def title(self, feature: str = "") -> str:
        """A label that only repeats its feature's name would give all of that feature's requirements one title."""
        repeats = feature.startswith(self.label) if feature else self.shape not in ("fact", "name")
        return self.action if repeats or not self.label or self.label.islower() else self.label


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
    body, condition = bare(body.rstrip("?？")) or body, ""
    if story := _STORY.match(body):
        reading = Reading("story", _wanted(story[0], body[story.end() :]) or body, role_name(story[1] or story[2]))
    else:
        condition, body = _split_condition(body)
        if (otherwise := GRAMMAR["otherwise"].find(body)) and otherwise.start():
            body = bare(body[: otherwise.start()]) or body
        reading = _chinese(body) if is_chinese(body) else _english(body)
        if reading.shape == "order" and GRAMMAR["able"].opens(body) and (actor := opening_person(condition)[0]):
            reading = replace(reading, shape="action", actor=actor)
        if not reading.actor and (only := _ONLY.search(body)):
            reading = replace(reading, actor=as_person(only[1] or "") or opening_person(only[2] or "")[0])
    named = GRAMMAR["builds"].after(reading.action) if reading.builds else reading.action
    verb, thing = verb_and_thing(named, fact=reading.builds or reading.shape in ("fact", "name"))
    thing = thing or (singular(lower(label)) if label.count(" ") < 2 and verb else "")
    return replace(reading, label=label, condition=condition, benefit=benefit, verb=verb, thing=thing)


def titles_of(texts: Iterable[str], feature: str) -> list[str]:
    """A few words for each, to go in a running sentence. One that cannot be cut cleanly is left out."""
    titles = (lower(headline(read(text).title(feature), 40)) for text in texts)
    return [title for title in dict.fromkeys(titles) if not title.endswith("…")]


def _wanted(opening: str, rest: str) -> str:
    """What follows "I want" as an action: "links to expire" becomes "have links expire"."""
    action = _STORY_TAIL.sub("", rest, count=1)
    if is_chinese(opening) or rest.startswith(" to ") or opening.endswith(("can", "should", "must")) or not action:
        return lower(action)
    infinitive = re.match(r"((?:\S+ ){1,4}?)to (?:be able to |be )?", action)
    does = infinitive and not re.match(r"an? ", action)
    return "have " + (infinitive[1] + action[infinitive.end() :] if infinitive and does else action)


def _split_condition(text: str) -> tuple[str, str]:
    if not (comma := _THEN.search(text)) or not (main := text[comma.end() :]):
        return "", text
    first = text[: comma.start()]
    sets_scene = (
        first.endswith(("后", "时", "前", "情况下", "状态下")) or first.startswith("对于") or main.startswith("系统")
    )
    if GRAMMAR["condition"].opens(first) or (sets_scene and not GRAMMAR["able"].find(first)):
        return first, main
    return "", text


def _english(text: str) -> Reading:
    if GRAMMAR["ability"].opens(text) or (text.startswith("To ") and opens_with_verb(text[3:])):
        return Reading("order", GRAMMAR["ability"].after(text.removeprefix("To ")) or text)
    text = GRAMMAR["polite"].after(text) or text
    if GRAMMAR["builds"].opens(text):
        # In "an app where members can book", the point is what members do.
        inner = _english(clause[1]) if (clause := re.search(r" (?:where|in which|that|which) (.+)", text)) else None
        return inner if inner and inner.actor else Reading("order", text)
    words = text.split()
    modal = GRAMMAR["able"].find(text)
    if modal and (action := text[modal.end() :].strip()) and (actor := who_can(text[: modal.start()], action)):
        return Reading("action", action, actor)
    for place in range(min(len(words), 6)):
        subject, rest = " ".join(words[:place]), " ".join(words[place:])
        helper = GRAMMAR["modal"].opens(rest)
        rest = GRAMMAR["ability"].after(rest[helper.end() :].strip()) if helper else rest
        if not (action := _from_verb(rest)) or (not place and not helper and _is_subject(words)):
            if helper:
                break
            continue
        if not place or words[place - 1] in GRAMMAR["system"]:
            named = lower(words[place - 1]) if place else ""
            # "Sends a receipt" describes the product, where "Send a receipt" may be anyone's task.
            named = named or (
                "system" if words[0].endswith("s") and words[0].lower() not in EFFECTS and not helper else ""
            )
            shape: Shape = "system" if named else "order"
            return _enabled(action) or Reading(
                shape, action, subject="system" if named.lower() in ("it", "we") else named
            )
        if actor := as_person(subject, guess=bool(helper)):
            return Reading("action", action, actor)
    says = GRAMMAR["modal"].find(text) or GRAMMAR["finite"].find(text) or any(map(_is_finite, words[:5], words[1:-1]))
    return Reading("fact" if says else "name", text)


def _is_finite(before: str, word: str) -> bool:
    """Whether `word` agrees with a subject, as in "the timer stops" and "payments go"."""
    if word in EFFECTS:
        return (before.endswith("s") or before[-1].isdigit()) and not is_filler(before)
    return word.endswith("s") and bool(base_verb(word)) and not is_filler(before)


def _is_subject(words: list[str]) -> bool:
    """Whether a first word that could be a verb is a noun, as in "Search results must load"."""
    first, second = words[0].lower(), "".join(words[1:2])
    if first == "add":
        return False
    if (second in GRAMMAR["controls"] and first in EFFECTS) or second == "of" or second.startswith("/"):
        return True
    if first.endswith("ing") and (
        GRAMMAR["modal"].find(" ".join(words[1:8])) or (len(words) < 5 and not is_filler(second))
    ):
        return True
    if first not in EFFECTS and first.endswith("s") and (second in GRAMMAR["after_plural"]):
        return True
    link = next((word for word in words[1:4] if is_filler(word)), "")
    return bool(GRAMMAR["modal"].opens(link) or GRAMMAR["finite"].opens(link))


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
    if mine := re.match(r"(?:me|us|you) (?:to )?(?=\w)", rest):
        return Reading("action", rest[mine.end() :]) if opens_with_verb(rest[mine.end() :]) else None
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
        if after and (actor or not before) and not GRAMMAR["builds"].opens(text):
            return Reading("action" if actor else "order", after, actor)
    if actor and rest and not re.match("必须|不能|不得", rest):
        return Reading("action", rest.removeprefix("负责") or rest, actor)
    subject = system[0] if (system := GRAMMAR["system"].opens(text)) else ""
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
