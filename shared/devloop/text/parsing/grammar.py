"""Reads a requirement as who does what, when and why."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from devloop.text.parsing.actors import as_person, opening_person, role_name
from devloop.text.parsing.chinese import read_chinese
from devloop.text.parsing.english import read_english
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.reading import Reading
from devloop.text.parsing.things import verb_and_thing
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import SENTENCE_END, bare, is_chinese, lower, singular, split_label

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


def split_criteria(text: str) -> tuple[str, str]:
    """A requirement, and the acceptance criteria that were written after it."""
    main, *criteria = _CRITERIA.split(text, maxsplit=1) if ":" in text or "：" in text else [text]
    return (main, criteria[0]) if main and criteria else (text, "")


@lru_cache(maxsize=32_768)
def read(text: str) -> Reading:
    label, body = split_label(split_criteria(text)[0][:_READ])
    body = SENTENCE_END.split(body, maxsplit=1)[0] or body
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
        reading = read_chinese(body) if is_chinese(body) else read_english(body)
        if reading.shape == "order" and GRAMMAR["able"].opens(body) and (actor := opening_person(condition)[0]):
            reading = replace(reading, shape="action", actor=actor)
        if not reading.actor and (only := _ONLY.search(body)):
            reading = replace(reading, actor=as_person(only[1] or "") or opening_person(only[2] or "")[0])
    if reading.builds:
        verb, thing = verb_and_thing(GRAMMAR["builds"].after(reading.action), fact=True)
    else:
        verb, thing = verb_and_thing(reading.action, fact=reading.shape in ("fact", "name"))
    thing = thing or (singular(lower(label)) if label.count(" ") < 2 and verb else "")
    return replace(reading, label=label, condition=condition, benefit=benefit, verb=verb, thing=thing)


def titles_of(texts: Iterable[str], feature: str, most: int) -> list[str]:
    """A few words for each, to go in a running sentence. One that cannot be cut cleanly is left out."""
    titles: list[str] = []
    for text in texts:
        title = lower(headline(read(text).title(feature), 40))
        if title not in titles and not title.endswith("…"):
            titles.append(title)
        if len(titles) == most:
            break
    return titles


def _wanted(opening: str, rest: str) -> str:
    """What follows "I want" as an action: "links to expire" becomes "have links expire"."""
    action = _STORY_TAIL.sub("", rest, count=1)
    if action.startswith("have ") and not re.match(r"have (?:an? |to |access|\w+ access)", action):
        return re.sub(r"^(have (?:the )?[A-Z]\w+ (?:\w+ )?)to (?:be able to )?", r"\1", action)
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
    opens = GRAMMAR["condition"].opens(first) or (GRAMMAR["occasion"].opens(first) and len(first) < 90)
    if opens or (sets_scene and not GRAMMAR["able"].find(first)):
        return first, main
    return "", text
