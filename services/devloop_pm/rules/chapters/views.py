"""Wireframes: a thing and its verbs become forms, lists and buttons, or operations."""

import re
from collections.abc import Iterable, Iterator, Sequence

from devloop.contracts.base import Language
from devloop.contracts.prd import Element, ElementKind, Requirement, View
from devloop_pm import drafts
from devloop_pm.engine import Outline
from devloop_pm.rules.chapters.background import ask
from devloop_pm.rules.grammar import Reading, read
from devloop_pm.rules.lexicon import GRAMMAR, THINGS, say
from devloop_pm.rules.things import EFFECTS, criteria_of_search, fields_in
from devloop_pm.rules.wording import capital, headline, is_chinese, listed, lower, plural, slug, spaced

_MOST_ELEMENTS, _MOST_OPERATIONS, _MOST_ITEMS, _MOST_READ = 8, 20, 12, 200
_FROM_THE_TOP: Sequence[ElementKind] = (
    "nav",
    "search",
    "chart",
    "media",
    "form",
    "table",
    "list",
    "detail",
    "buttons",
    "operation",
)
_ROUTES = {
    "create": "POST /{}",
    "upload": "POST /{}",
    "read": "GET /{}",
    "search": "GET /{}?q=",
    "edit": "PATCH /{}/{{id}}",
    "delete": "DELETE /{}/{{id}}",
    "manage": "PUT /{}/{{id}}",
}
_WRITTEN = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE) /[\w/{}:-]*|(?:\./|\$ )\w[^,;`]{3,80}")
_OPTION = re.compile(r"(?<![\w-])--?[a-z][\w-]*")

Sketch = tuple[ElementKind, str, Sequence[str]]


def view(outline: Outline, planned: View) -> drafts.ViewDraft:
    language = outline.brief.language
    held = [outline.requirements[key] for key in planned.requirement_ids if key in outline.requirements]
    functions = [one for one in held if one.kind == "functional"][:_MOST_READ]
    if planned.kind == "screen":
        elements = _merged((one, sketch) for one in functions for sketch in _blocks(one.text, language))
        buttons = [one for one in elements if one.kind == "buttons"]
        elements = [one for one in elements if one.kind != "buttons"][: _MOST_ELEMENTS - 1] + buttons
        elements.sort(key=lambda one: _FROM_THE_TOP.index(one.kind))
    else:
        sketches = ((one, sketch) for one in functions for sketch in _operations(one.text, planned, outline.title))
        elements = _merged(sketches)[:_MOST_OPERATIONS]
    titles = list(dict.fromkeys(headline(read(one.text).title, 36) for one in functions or held[:_MOST_ITEMS]))
    if not elements:
        kind: ElementKind = "detail" if planned.kind == "screen" else "operation"
        keys = tuple(one.id for one in functions or held[:_MOST_ITEMS])
        elements = [Element(kind=kind, label=planned.name, items=tuple(titles[:6]), requirement_ids=keys)]
    blank = [one.label for one in elements if one.kind == "form" and not one.items]
    return drafts.ViewDraft(
        purpose=planned.purpose or say(language, "purpose", actions=listed(map(lower, titles), 3) or planned.name),
        elements=elements,
        questions=ask(outline, "ask_fields", form=blank[0]) if blank else [],
    )


def _merged(sketches: Iterable[tuple[Requirement, Sketch]]) -> list[Element]:
    found: dict[tuple[ElementKind, str], tuple[dict[str, None], dict[str, None]]] = {}
    for requirement, (kind, label, more) in sketches:
        items, keys = found.setdefault((kind, label), ({}, {}))
        items |= dict.fromkeys(more)
        keys[requirement.id] = None
    return [
        Element(kind=kind, label=label, items=tuple(items)[:_MOST_ITEMS], requirement_ids=tuple(keys))
        for (kind, label), (items, keys) in found.items()
    ]


def _blocks(text: str, language: Language) -> Iterator[Sketch]:
    reading = read(text)
    fields = fields_in(text)
    things = capital(plural(reading.thing)) or headline(reading.title, 28)
    if GRAMMAR["builds"].opens(reading.action):
        return
    if reading.shape in ("fact", "name", "system") and EFFECTS.get(reading.verb) != "read":
        if fields:
            yield "form" if THINGS["form"].find(text) else "detail", headline(reading.title, 28), fields
        return
    for verb in reading.verbs:
        caption = _caption(verb, reading)
        match EFFECTS.get(verb.partition(" ")[0]):
            case "sign_in" if verb not in ("log out", "sign out"):
                yield "form", caption, fields or [capital(one[0]) for one in THINGS["credential"].find_all(text)]
            case "search":
                yield (
                    "search",
                    say(language, "search_for", thing=plural(reading.thing)).strip(),
                    criteria_of_search(text),
                )
                yield "list", things, ()
            case "create" | "upload" if not re.search(r" to (?:a|the|my|their) ", reading.action):
                yield "form", caption, fields
            case "edit" if fields or len(reading.verbs) == 1:
                yield "form", caption, fields
            case "read" if THINGS["chart"].find(reading.action[:60]):
                yield "chart", headline(reading.thing or things, 28), fields
            case "read" if THINGS["media"].find(reading.action[:40]):
                yield "media", headline(reading.thing or things, 28), ()
            case "read":
                many = THINGS["many"].find(text[:80]) or plural(reading.thing) in text.lower() and not is_chinese(text)
                yield (
                    ("table" if fields else "list") if many else "detail",
                    things if many else capital(reading.thing) or things,
                    fields,
                )
            case "manage":
                yield "table" if fields else "list", things, fields
                yield "buttons", say(language, "actions"), say(language, "manage_buttons").split(", ")
            case _ if verb and verb not in THINGS["no_button"] and not reading.condition:
                yield "buttons", say(language, "actions"), [caption]


def _caption(verb: str, reading: Reading) -> str:
    return spaced(verb + reading.thing) if is_chinese(verb) else capital(f"{verb} {reading.thing}".strip())


def _operations(text: str, planned: View, title: str) -> Iterator[Sketch]:
    reading = read(text)
    options = _OPTION.findall(text[:1200])
    program = (
        slug(title).replace("-", "")[:16]
        if " " not in title
        else "".join(word[0] for word in slug(title).split("-") if word)
    )
    if written := _WRITTEN.search(text[:600]):
        yield "operation", written[0].removeprefix("$ ").strip(" ."), options or fields_in(text)
    elif planned.kind == "cli" and len(options) > 1:
        yield "operation", f"{program or 'app'} [OPTIONS]", options
    elif reading.shape not in ("fact", "name") and not GRAMMAR["builds"].opens(reading.action):
        for verb in reading.verbs:
            effect = EFFECTS.get(verb.partition(" ")[0], "")
            if not effect or verb in THINGS["no_button"] or not (reading.thing or effect == "sign_in"):
                continue
            noun = slug(reading.thing) or reading.thing
            action = slug(verb) or (verb if effect == "other" else effect)
            if planned.kind == "cli":
                label = f"{program or 'app'} {action} {noun.upper().replace('-', '_')}".strip()
            elif planned.slug == "library":
                label = f"{action}-{noun}".strip("-").replace("-", "_") + "()"
            else:
                route = "POST /" + action if effect == "sign_in" else _ROUTES.get(effect, "POST /{}/{{id}}/" + action)
                label = route.format(plural(noun))
            yield "operation", label, options or fields_in(text) or criteria_of_search(text) * (effect == "search")
