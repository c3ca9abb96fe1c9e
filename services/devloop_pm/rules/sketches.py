"""What one requirement puts on a screen: a thing and its verbs become forms, lists and buttons."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from devloop.contracts.base import Language
from devloop.contracts.prd import ElementKind
from devloop.text.parsing.fields import criteria_of_search, fields_in
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR, THINGS
from devloop.text.parsing.things import Deed, as_written, deeds_in, is_delegated, thing_asked_for, verbs_in
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import capital, is_chinese, lower, plural, spaced
from devloop_pm.rules.lexicon import say

_CONTROL = re.compile(
    r"(?i)(?:an? )?(?:(\w+(?: \w+)?)(?<!\ba)(?<!\bthe) button (?:to|that|for) |link to (?:the )?(\w+))"
)
_LINK = re.compile(r" (?:\w+ly )?(to|for|with|on|about) ")
_CAPTION = 28


class Sketch(NamedTuple):
    kind: ElementKind
    label: str
    items: Sequence[str] = ()


def blocks(text: str, screen: str, language: Language) -> Iterator[Sketch]:
    reading = read(text)
    fields = fields_in(text)
    if reading.builds or is_delegated(reading.action) or (not fields and re.match(".{0,8}不能", reading.action)):
        return
    if (
        reading.shape == "order"
        and reading.condition
        and reading.verb in ("show", "display")
        and ":" not in reading.action
    ):
        return
    if reading.shape == "name" and (control := _CONTROL.match(reading.action)):
        yield Sketch("buttons", say(language, "actions"), [capital(control[1] or f"go to {control[2]}")])
    elif reading.shape == "order" and (added := thing_asked_for(reading.action)):
        yield Sketch("buttons", say(language, "actions"), [headline(added, _CAPTION)])
    elif reading.shape in ("fact", "name") or (reading.shape == "system" and "展示：" in text):
        if fields and THINGS["form"].find(text):
            yield Sketch("form", screen, fields)
        elif fields:
            yield Sketch(
                "table" if THINGS["many"].find(text[:40]) else "detail",
                _things(reading.thing, language) or screen,
                fields,
            )
    else:
        deeds = [deed for deed in deeds_in(reading.action) if reading.shape != "system" or deed.effect == "read"]
        # "Submit a claim, giving its date and amount" is one form.
        if len(deeds) == 2 and deeds[1].verb in ("填写", "fill", "enter") and deeds[0].effect == "create":
            deeds = deeds[:1]
        for deed in deeds:
            own = fields if len({one.phrase for one in deeds}) == 1 else fields_in(deed.phrase)
            yield from _for_deed(deed, own, screen, language)


def _for_deed(deed: Deed, fields: list[str], screen: str, language: Language) -> Iterator[Sketch]:
    things = _things(deed.thing, language) or screen
    caption = _caption(deed)
    match deed.effect:
        case "sign_in" if not caption.endswith(" out"):
            yield Sketch(
                "form", caption, fields or [capital(one[0]) for one in THINGS["credential"].find_all(deed.phrase)]
            )
        case "search":
            label = say(language, "search_for", thing=lower(things) if deed.thing else "").strip()
            yield Sketch("search", label, criteria_of_search(deed.phrase))
            yield Sketch("list", things)
        case "create" | "upload" | "edit" if fields or (
            _is_direct(deed) and not re.search(r" to (?:a|the|my|their) |^scan|^扫", deed.phrase)
        ):
            yield Sketch("form", caption, fields)
        case "read" if THINGS["chart"].find(deed.phrase[:60]):
            yield Sketch("chart", things, fields)
        case "read" if THINGS["media"].find(deed.thing):
            yield Sketch("media", capital(deed.thing))
        case "read" if THINGS["many"].find(deed.phrase[:60]) or (
            things.isascii() and things.lower() in deed.phrase.lower()
        ):
            yield Sketch("table" if fields else "list", things, fields)
        case "read":
            yield Sketch("detail", capital(deed.thing) or screen, fields)
        case "manage":
            yield Sketch("table" if fields else "list", things, fields)
            yield Sketch("buttons", say(language, "actions"), say(language, "manage_buttons").split(", "))
        case effect if effect and deed.verb not in THINGS["no_button"] and _is_direct(deed):
            yield Sketch("buttons", say(language, "actions"), [caption])


def _things(thing: str, language: Language) -> str:
    return capital(thing if language == "zh" else plural(thing))


def _caption(deed: Deed) -> str:
    if deed.effect == "sign_in":
        return capital(deed.verb)
    if is_chinese(deed.verb):
        moved = re.search(deed.verb + r"[\u3400-\u9fff]{2,4}$", deed.phrase) if deed.phrase[0] in "把将" else None
        thing = deed.thing + "信息" * (deed.thing + "信息" in deed.phrase)
        # In "转发给厨师" the cook is not what is forwarded.
        thing = (
            ""
            if any(deed.verb + link in deed.phrase for link in "给到至或") and not deed.phrase.startswith(("把", "将"))
            else thing
        )
        return moved[0] if moved else spaced(deed.verb + thing.removeprefix(deed.verb))
    link = _LINK.match(deed.phrase, len(deed.verb)) if deed.phrase.startswith(deed.verb) else None
    return capital(" ".join(filter(None, [deed.verb, link and deed.thing and link[1], as_written(deed)])))


def _is_direct(deed: Deed) -> bool:
    """Whether the verb is what a person does, and not a word further inside a Chinese clause."""
    if not is_chinese(deed.verb):
        return True
    opens = (
        deed.phrase.startswith(deed.verb)
        or GRAMMAR["before_verb"].opens(deed.phrase)
        or deed.verb in verbs_in(deed.phrase)
    )
    tail = deed.phrase.partition(deed.verb)[2]
    return bool(opens or headline(deed.phrase).startswith(deed.verb)) and not tail.startswith(("的", "或者", "结束"))
