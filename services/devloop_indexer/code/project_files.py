"""Glossaries, units and criteria, from a person's file or from a folder that `devloop draft` made."""

import re
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from devloop.project.errors import Invalid, NotFound
from devloop_indexer.code.reading import Unread, decode
from devloop_indexer.code.search.terms import CHINESE

_BULLET = re.compile(r"^\s*(?:(?:[-*+•]|\d+[.)])\s+|\d+、)?(?:\[[ xX]\]\s+)?")
_ENGLISH = re.compile(r"[A-Za-z][A-Za-z\d_ -]*[A-Za-z\d]")
_GLOSSARY = 'Write a term a line, as in `手机号 = phone, mobile`, or JSON such as {"手机号": ["phone"]}.'
_DRAFTED = "Name a folder that `devloop draft` made, once its design is done."


class Requirement(Struct):
    id: str
    text: str


class Contract(Struct):
    goal: str
    requirements: list[Requirement] = []
    acceptance_criteria: list[str] = []


class Unit(Struct):
    id: str
    title: str
    contract: Contract


class _Units(Struct):
    units: list[Unit]


def read_glossary(path: Path) -> dict[str, list[str]]:
    if path.is_dir():
        return _drafted_glossary(path)
    text = _text(path)
    if text.lstrip().startswith("{"):
        try:
            read = msgspec.json.decode(text, type=dict[str, str | list[str]])
        except msgspec.DecodeError as error:
            raise Invalid(f"{path} is no glossary: {error}.", remedy=_GLOSSARY) from None
        return {term: [names] if isinstance(names, str) else names for term, names in read.items()}
    glossary: dict[str, list[str]] = defaultdict(list)
    for number, line in _lines(text):
        term, *names = (name.strip().strip("\"'[]") for name in re.split(r"[=＝:：,，、;；\t]", line))
        if not term or not any(names):
            raise Invalid(f"Line {number} of {path} is not a term with its meanings.", remedy=_GLOSSARY)
        glossary[term] += filter(None, names)
    if not glossary:
        raise Invalid(f"{path} holds no terms.", remedy=_GLOSSARY)
    return dict(glossary)


def read_criteria(path: Path) -> list[str]:
    """A JSON list, or one a line, with or without Markdown's bullets."""
    text = _text(path)
    remedy = "Write a criterion a line, or a JSON list of strings."
    try:
        is_json = path.suffix.lower() == ".json" or re.match(r'\s*\[\s*["\]{]', text)
        criteria = msgspec.json.decode(text, type=list[str]) if is_json else [line for _, line in _lines(text)]
    except msgspec.DecodeError as error:
        raise Invalid(f"{path} is no list of criteria: {error}.", remedy=remedy) from None
    if not (criteria := [each.strip() for each in criteria if each.strip()]):
        raise Invalid(f"{path} holds no criteria.", remedy=remedy)
    return criteria


def project_file(project: Path, name: str) -> Path:
    if not (project / name).is_file():
        raise NotFound(f"{project} has no {name}.", remedy=_DRAFTED)
    return project / name


def read_units(project: Path) -> list[Unit]:
    file = project_file(project, "units.json")
    try:
        return msgspec.json.decode(_text(file), type=_Units).units
    except msgspec.DecodeError as error:
        raise Invalid(f"{file} is no list of units: {error}.", remedy=_DRAFTED) from None


def read_requirements(project: Path) -> list[tuple[str, str]]:
    return [(each.id, each.text) for unit in read_units(project) for each in unit.contract.requirements]


def read_unit(project: Path, unit_id: str) -> Unit:
    units = read_units(project)
    for unit in units:
        if unit.id.casefold() == unit_id.casefold():
            return unit
    known = ", ".join(unit.id for unit in units[:10]) + ", …" * (len(units) > 10)
    raise NotFound(f"{project} has no unit {unit_id}.", remedy=f"It has {known or 'none'}.")


def glossary_of(definitions: dict[str, str]) -> dict[str, list[str]]:
    """From a PRD's terms and their definitions: `工单（Ticket）`, or a definition that has the English in it."""
    glossary = {}
    for name, definition in definitions.items():
        term, *names = [part.strip() for part in re.split(r"[()（）/]", name) if part.strip()] or [name]
        if CHINESE.search(term):
            names += [found for found in _ENGLISH.findall(definition) if len(found.split()) <= 4]
        elif len(definition) <= (12 if CHINESE.search(definition) else 40):
            names.append(definition.strip("。. "))
        if any(names):
            glossary[term] = names
    return glossary


def _drafted_glossary(project: Path) -> dict[str, list[str]]:
    from selectolax.lexbor import LexborHTMLParser

    pages = sorted((project / "prd/product").glob("glossary*.html"), key=lambda page: (len(page.name), page.name))
    if not pages:
        raise NotFound(f"{project} has no PRD.", remedy="Name a folder that `devloop draft` made, or a glossary file.")
    # A page keeps every revision of an entry, the latest last.
    rows = {
        row.attributes["data-item"]: row for page in pages for row in LexborHTMLParser(_text(page)).css("[data-item]")
    }
    cells = ((row.attributes.get("data-search"), row.css("td")) for row in rows.values())
    return glossary_of({name: found[1].text() for name, found in cells if name and len(found) > 1})


def _lines(text: str) -> list[tuple[int, str]]:
    stripped = ((number, _BULLET.sub("", line).strip()) for number, line in enumerate(text.split("\n"), 1))
    return [(number, line) for number, line in stripped if line.strip("-*_") and not line.startswith("#")]


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except Unread as why:
        raise Invalid(f"{path} is {why}.", remedy="Save it as plain text.") from None
