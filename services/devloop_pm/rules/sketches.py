"""What one requirement puts in a view: a thing and its verbs become forms, lists and buttons, or operations."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from devloop.contracts.base import Language
from devloop.contracts.prd import ElementKind, View
from devloop_pm.rules.grammar import read
from devloop_pm.rules.lexicon import THINGS, say
from devloop_pm.rules.things import Deed, criteria_of_search, deeds_in, fields_in, thing_asked_for
from devloop_pm.rules.wording import capital, headline, is_chinese, lower, plural, slug, spaced

_ROUTES = {
    "create": "POST /{}",
    "upload": "POST /{}",
    "read": "GET /{}",
    "search": "GET /{}?q=",
    "edit": "PATCH /{}/{{id}}",
    "delete": "DELETE /{}/{{id}}",
    "manage": "PUT /{}/{{id}}",
}
_WRITTEN = re.compile(
    r"\b(?:GET|POST|PUT|PATCH|DELETE) /[\w/{}:-]*|(?<![\w.])\./\w[^,;`]{3,80}|(?<=\$ )\w[^,;`]{3,80}", re.ASCII
)
_OPTION = re.compile(r"(?<![\w-])(?!-jar)--?[a-z][\w-]*")
_CAPTION = 28


class Sketch(NamedTuple):
    kind: ElementKind
    label: str
    items: Sequence[str] = ()


def blocks(text: str, screen: str, language: Language) -> Iterator[Sketch]:
    reading = read(text)
    fields = fields_in(text)
    if reading.builds:
        return
    if reading.shape == "order" and (added := thing_asked_for(reading.action)):
        yield Sketch("buttons", say(language, "actions"), [headline(added, _CAPTION)])
    elif reading.shape in ("fact", "name"):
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
        case "create" | "upload" | "edit" if fields or not re.search(r" to (?:a|the|my|their) |^scan|^扫", deed.phrase):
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
        case effect if effect and deed.verb not in THINGS["no_button"]:
            yield Sketch("buttons", say(language, "actions"), [caption])


def _things(thing: str, language: Language) -> str:
    return capital(thing if language == "zh" else plural(thing))


def _caption(deed: Deed) -> str:
    if deed.effect == "sign_in":
        return capital(deed.verb)
    if is_chinese(deed.verb):
        moved = re.search(deed.verb + r"[\u3400-\u9fff]{2,4}$", deed.phrase) if deed.phrase[0] in "把将" else None
        return moved[0] if moved else spaced(deed.verb + deed.thing.removeprefix(deed.verb))
    return capital(f"{deed.verb} {plural(deed.thing) if plural(deed.thing) in deed.phrase else deed.thing}".strip())


def written_operations(text: str, program: str) -> Iterator[Sketch]:
    options = _OPTION.findall(text[:1200])
    if written := _WRITTEN.search(text[:600]):
        yield Sketch("operation", written[0].rstrip(" ."), options or fields_in(text[written.end() :]))
    elif options:
        yield Sketch("operation", f"{program} [OPTIONS]", options)


def operations(text: str, view: View, program: str) -> Iterator[Sketch]:
    reading = read(text)
    for deed in deeds_in(reading.action) if reading.shape not in ("fact", "name") and not reading.builds else ():
        if not deed.effect or deed.verb in THINGS["no_button"] or not (deed.thing or deed.effect == "sign_in"):
            continue
        noun = slug(deed.thing) or deed.thing
        action = slug(deed.verb) or (deed.verb if deed.effect == "other" else deed.effect)
        if view.kind == "cli":
            label = f"{program} {action} {noun.upper().replace('-', '_')}".strip()
        elif view.slug == "library":
            label = f"{action}-{noun}".strip("-").replace("-", "_") + "()"
        elif deed.effect == "sign_in":
            label = f"POST /{action}"
        else:
            label = (
                _ROUTES[deed.effect].format(plural(noun))
                if deed.effect in _ROUTES
                else f"POST /{plural(noun)}/{{id}}/{action}"
            )
        yield Sketch(
            "operation", label, criteria_of_search(deed.phrase) if deed.effect == "search" else fields_in(deed.phrase)
        )


def program_name(title: str, texts: Sequence[str]) -> str:
    if typed := re.search(r"(?<![\w.])\./\w+", " ".join(text[:600] for text in texts)):
        return typed[0]
    return slug(title).replace("-", "" if " " not in title else " ").partition(" ")[0][:16] or "app"
