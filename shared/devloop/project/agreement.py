"""The rules of a data model, and of the units that share it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from devloop.contracts.design import Unit
from devloop.project.data_model import Entities
from devloop.project.graph import graph_of, reachable

PLAIN_TYPES = (
    *("id", "string", "text", "int", "decimal", "bool"),
    *("date", "time", "datetime", "duration", "json", "bytes", "file"),
)
_ENUM = re.compile(r"enum\((.+)\)")
_ROUTE = re.compile(r"(GET|POST|PUT|PATCH|DELETE) (/[^\s?(]*)")
_PARAMETER = re.compile(r"\{[^/]*\}|<[^/]*>|(?<=/):\w+")


def bare_type(written: str) -> str:
    """Without the marks of a list and of a missing value."""
    return written.removesuffix("?").removesuffix("[]")


def entity_faults(entities: Entities, modules: Collection[str]) -> Iterator[str]:
    spellings = Counter(name.casefold().replace("_", "") for name in entities)
    for name, entity in entities.items():
        if spellings[name.casefold().replace("_", "")] > 1:
            yield f"The entity {name} is defined more than once."
        if entity.module and entity.module not in modules:
            yield f"The entity {name} is in {entity.module}, which is no module."
        if not entity.fields:
            yield f"The entity {name} has no fields."
        for field, times in Counter(field.name for field in entity.fields).items():
            if times > 1:
                yield f"{name}.{field} is defined more than once."
        types = {field.name: bare_type(field.type) for field in entity.fields}
        for field, kind in types.items():
            if kind not in PLAIN_TYPES and kind not in entities and not _ENUM.fullmatch(kind):
                yield f"{name}.{field} has the type {kind}, which is no entity, enum(a|b) or {', '.join(PLAIN_TYPES)}."
        states = {
            state.strip() for kind in types.values() if (enum := _ENUM.fullmatch(kind)) for state in enum[1].split("|")
        }
        for transition in entity.transitions:
            if not states >= {transition.source, transition.target}:
                yield f"{name} has no enum field with both states of {transition.source} -> {transition.target}."


def definition_clashes(
    entities: Entities, units: Mapping[str, Unit], new: Iterable[Unit]
) -> Iterator[tuple[Unit, str]]:
    """The `new` units that define an entity otherwise than the data model does, or than another unit."""
    types: dict[tuple[str, str], tuple[str, str]] = {}
    for holder in () if entities else units.values():
        for name, field, kind in _typed_fields(holder):
            types.setdefault((name, field), (kind, holder.id))
    for entity in entities.values():
        types |= {(entity.name, field.name): (field.type, "the data model") for field in entity.fields}
    for unit in new:
        for used in (used for used in unit.contract.data if entities and used.name not in entities):
            yield unit, f"{unit.id} uses the entity {used.name}, which the data model lacks."
        for name, field, kind in _typed_fields(unit):
            settled, where = types.get((name, field), ("missing", "the data model"))
            if kind != settled:
                yield unit, f"{name}.{field} is {kind} in {unit.id}, and {settled} in {where}."


def route_clashes(units: Mapping[str, Unit], new: Iterable[Unit]) -> Iterator[tuple[Unit, str]]:
    """Two units may offer one route only if one of them builds on the other."""
    offered: dict[str, list[Unit]] = {}
    for holder in (unit for unit in units.values() if not unit.removes):
        for route in _routes(holder):
            offered.setdefault(route, []).append(holder)
    needs = graph_of(units)
    for unit in (unit for unit in new if not unit.removes):
        for route in _routes(unit):
            first = offered[route][0]
            if first.id not in reachable(needs, [unit.id]) and unit.id not in reachable(needs, [first.id]):
                yield unit, f"“{unit.title}” and “{first.title}” both offer {route}. To extend a route, need its unit."


def _typed_fields(unit: Unit) -> Iterator[tuple[str, str, str]]:
    for used in unit.contract.data:
        for field, colon, kind in (line.partition(":") for line in used.fields):
            if colon:
                yield used.name, field.strip(), kind.strip()


def _routes(unit: Unit) -> list[str]:
    found = (_ROUTE.match(operation.signature) for operation in unit.contract.interfaces)
    return list(dict.fromkeys(f"{route[1]} {_PARAMETER.sub('{}', route[2])}" for route in found if route))
