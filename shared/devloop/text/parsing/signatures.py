"""The routes, commands or functions that a requirement spells out or implies."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from devloop.contracts.prd import View
from devloop.text.parsing.fields import criteria_of_search, fields_in
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import THINGS
from devloop.text.parsing.things import Deed, as_written, deeds_in
from devloop.text.parsing.wording import plural, slug

Style = Literal["api", "cli", "library"]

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


class Signature(NamedTuple):
    label: str
    parameters: Sequence[str]


def written_operations(text: str, program: str) -> Iterator[Signature]:
    options = _OPTION.findall(text[:1200])
    if written := _WRITTEN.search(text[:600]):
        yield Signature(written[0].rstrip(" ."), options or fields_in(text[written.end() :]))
    elif options:
        yield Signature(f"{program} [OPTIONS]", options)


def operations(text: str, style: Style, program: str) -> Iterator[Signature]:
    reading = read(text)
    deeds = deeds_in(reading.action) if reading.shape not in ("fact", "name") and not reading.builds else ()
    return (operation(deed, style, program) for deed in deeds if is_operation(deed))


def is_operation(deed: Deed) -> bool:
    return bool(deed.effect and deed.verb not in THINGS["no_button"] and (deed.thing or deed.effect == "sign_in"))


def operation(deed: Deed, style: Style, program: str) -> Signature:
    noun = slug(deed.thing) or deed.thing
    action = slug(deed.verb) or (deed.verb if deed.effect == "other" else deed.effect)
    if style == "cli":
        label = f"{program} {action} {noun.upper().replace('-', '_')}".strip()
    elif style == "library":
        label = f"{action}-{slug(_library_object(deed)) or noun}".strip("-").replace("-", "_") + "()"
    elif deed.effect == "sign_in":
        label = f"POST /{action}"
    elif deed.effect in _ROUTES:
        label = _ROUTES[deed.effect].format(plural(noun))
    else:
        label = f"POST /{plural(noun)}/{{id}}/{action}"
    return Signature(label, criteria_of_search(deed.phrase) if deed.effect == "search" else fields_in(deed.phrase))


def style_of(view: View) -> Style:
    return "cli" if view.kind == "cli" else "library" if view.slug == "library" else "api"


def _library_object(deed: Deed) -> str:
    """Gives "recipes" in "list saved recipes", and "times" in "sum prep and oven times"."""
    joined = re.search(rf"{re.escape(deed.thing)} and \w+ (\w+s)\b", deed.phrase)
    return joined[1] if joined else re.sub(r"^\w+ed ", "", as_written(deed))


def program_name(title: str, texts: Sequence[str]) -> str:
    if typed := re.search(r"(?<![\w.])\./\w+", " ".join(text[:600] for text in texts)):
        return typed[0]
    return slug(title).replace("-", "" if " " not in title else " ").partition(" ")[0][:16] or "app"
