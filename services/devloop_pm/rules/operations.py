"""What one requirement puts in the sketch of an API, a library or a command line."""

import re
from collections.abc import Iterator, Sequence

from devloop.contracts.prd import View
from devloop_pm.rules.fields import criteria_of_search, fields_in
from devloop_pm.rules.grammar import read
from devloop_pm.rules.lexicon import THINGS
from devloop_pm.rules.sketches import Sketch, as_written
from devloop_pm.rules.things import Deed, deeds_in
from devloop_pm.rules.wording import plural, slug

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
            label = f"{action}-{slug(_library_object(deed)) or noun}".strip("-").replace("-", "_") + "()"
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


def _library_object(deed: Deed) -> str:
    """Gives "recipes" in "list saved recipes", and "times" in "sum prep and oven times"."""
    joined = re.search(rf"{re.escape(deed.thing)} and \w+ (\w+s)\b", deed.phrase)
    return joined[1] if joined else re.sub(r"^\w+ed ", "", as_written(deed))


def program_name(title: str, texts: Sequence[str]) -> str:
    if typed := re.search(r"(?<![\w.])\./\w+", " ".join(text[:600] for text in texts)):
        return typed[0]
    return slug(title).replace("-", "" if " " not in title else " ").partition(" ")[0][:16] or "app"
