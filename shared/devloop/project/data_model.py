"""How the entities of a data model refer to each other, and how revisions have changed them."""

import re
from collections.abc import Container, Mapping, Sequence

from devloop.contracts.design import EntityDefinition, Unit
from devloop.contracts.design_views import EntityDiff
from devloop.project.design import Design, Edition

Entities = Mapping[str, EntityDefinition]


def target_of(field_type: str, entities: Container[str]) -> str | None:
    """The entity that a field's type names, as in `Patient`, `Patient?` or `Patient[]`."""
    name = re.sub(r"\[\]|\?", "", field_type).strip()
    return name if name in entities else None


def referred_to(entity: EntityDefinition, entities: Entities) -> list[str]:
    """The other entities that its fields name."""
    targets = (target_of(field.type, entities) for field in entity.fields)
    return list(dict.fromkeys(name for name in targets if name and name != entity.name))


def entities_of(unit: Unit, design: Design) -> list[EntityDefinition]:
    names = dict.fromkeys(entity.name for entity in unit.contract.data)
    return [design.entities[name] for name in names if name in design.entities]


def entity_before(editions: Sequence[Edition], rev: int, name: str) -> EntityDefinition | None:
    """The entity as it stood before design revision `rev`. None if there was none of that name."""
    for edition in reversed(editions[: rev - 1]):
        if name in edition.change.removed_entities:
            return None
        if found := next((entity for entity in edition.change.entities if entity.name == name), None):
            return found
    return None


def diff_entity(name: str, old: EntityDefinition | None, new: EntityDefinition | None) -> EntityDiff | None:
    """None if the fields, transitions and rules are the same."""
    if old is None or new is None:
        return None if old is new else EntityDiff(name=name, change="added" if new else "removed")
    before, after = entity_lines(old), entity_lines(new)
    added = tuple(line for line in after if line not in before)
    dropped = tuple(line for line in before if line not in after)
    return EntityDiff(name=name, change="changed", added=added, dropped=dropped) if added or dropped else None


def entity_lines(entity: EntityDefinition) -> list[str]:
    """A line for each field, transition and rule."""
    fields = (f"{field.name}: {field.type}{f' ({field.note})' if field.note else ''}" for field in entity.fields)
    transitions = (f"{step.source} → {step.target}: {step.trigger}" for step in entity.transitions)
    return [*fields, *transitions, *entity.rules]
