"""What a model has to do in one run: which requirements need a unit, and which units and records are in doubt."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from devloop.contracts.design import EntityDefinition, Note
from devloop.contracts.prd import Requirement
from devloop.project import graph
from devloop.project.actions import action_id
from devloop.project.outdated import Outdated, drafted_lines
from devloop.project.stories import grouped_by_story
from devloop.text.amounts import written_in
from devloop.text.quantities import without_amounts
from devloop_architect import records, retiring
from devloop_architect.blueprint import Blueprint
from devloop_architect.model.foundation import field_line, transition_line
from devloop_architect.survey import Survey

SET_UP = "SETUP"
"""The id by which a reply gives, or needs, the unit that sets the project up."""


class Scope:
    def __init__(self, blueprint: Blueprint, survey: Survey) -> None:
        """It also takes out of the blueprint what is to be drawn again."""
        self.survey, self.before = survey, blueprint.before
        self.whole = not self.before.rev or survey.is_redraft
        self.outdated = Outdated(self.before.prd, survey.prd)
        self._gone = {unit.id for unit in survey.gone}
        for unit in survey.stale:
            review = not {"goal", "interfaces", "data", "checks", "notes"}.isdisjoint(unit.edited)
            blueprint.change_unit(unit.id, survey.brought_up_to_date(unit), needs_review=review)
        retiring.retire(blueprint, survey.gone)
        self.former: dict[str, str] = {}
        """In a redraft: requirement id → the unit that held it, whose id its new unit takes."""

        if survey.is_redraft:
            self._clear(blueprint)
        holders = blueprint.holders()
        self.to_place = [requirement for key, requirement in survey.wanted.items() if key not in holders]
        self.stale = {unit.id for unit in survey.stale if unit.id in blueprint.units}
        self.to_revise = [key for key in blueprint.units if key in self.stale or self._is_doubted(key)]

    @cached_property
    def stories(self) -> list[list[Requirement]]:
        """The requirements to place, with those that share a story together."""
        return grouped_by_story(self.survey.prd, self.to_place)

    @cached_property
    def notes(self) -> list[Note]:
        """The ADRs and insights that cite a changed requirement or quote a lost amount."""
        adrs = (adr for adr in self.before.adrs.values() if not adr.superseded)
        return [
            note
            for note in (*adrs, *self.before.insights.values())
            if not self.survey.touched.isdisjoint(note.requirement_ids) or self._lost_in(_note_lines(note))
        ]

    @property
    def needs_draft(self) -> bool:
        changed = any(old.kind != "out_of_scope" for old in self.survey.retired)
        return bool(self.to_place or self.to_revise or self._gone or changed)

    @property
    def only_amounts_change(self) -> bool:
        survey = self.survey
        pairs = ((old, survey.wanted.get(old.id)) for old in survey.retired)
        alike = all(new and without_amounts(new.text) == without_amounts(old.text) for old, new in pairs)
        return alike and bool(survey.retired) and not (self.whole or self.to_place or self._gone)

    def leftovers(self, blueprint: Blueprint) -> Iterator[tuple[str, str, list[str]]]:
        """What still quotes a lost amount: its name, its text, and the amounts."""
        conventions = blueprint.conventions
        adrs = (adr for adr in blueprint.adrs.values() if not adr.superseded)
        lines = {
            **{key: drafted_lines(unit) for key, unit in blueprint.units.items() if not unit.removes},
            **{name: entity_lines(entity) for name, entity in blueprint.entities.items()},
            **{note.id: _note_lines(note) for note in (*adrs, *blueprint.insights.values())},
            **{name: [one.responsibility] for name, one in blueprint.modules.items() if not one.edited},
            "conventions": [*conventions.layout, *conventions.api] if conventions else [],
        }
        for name, own in lines.items() if self.outdated.amounts else ():
            yield from ((name, line, held) for line in own if (held := self._lost_in([line])))

    def removed_fields(self, blueprint: Blueprint) -> Iterator[tuple[str, str, list[str]]]:
        """Each signature that still names a field which has left the data model: its unit, its text, and the fields."""
        removed = _field_names(self.before.entities.values()) - _field_names(blueprint.entities.values())
        units = (unit for unit in blueprint.units.values() if not (unit.removes or "interfaces" in unit.edited))
        for unit in filter(blueprint.uses_altered_entity, units) if removed else ():
            for operation in unit.contract.interfaces:
                if named := sorted(removed.intersection(re.findall(r"\w+", operation.signature))):
                    yield unit.id, operation.signature, named

    def _lost_in(self, lines: Iterable[str]) -> list[str]:
        return written_in(lines, self.outdated.amounts)

    def _is_doubted(self, key: str) -> bool:
        unit = self.before.units.get(key)
        return unit is not None and not (unit.removes or self.whole) and self.outdated.concerns(unit, self._gone)

    def _clear(self, blueprint: Blueprint) -> None:
        """Leaves only what people wrote or accepted, and the units that have code with those that they need."""
        work, units = blueprint.work, blueprint.units
        fixed = (key for key, unit in units.items() if unit.edited or unit.removes or work.progress(key).has_code)
        kept = graph.reachable(graph.graph_of(units), fixed)
        for unit in [unit for key, unit in units.items() if key not in kept]:
            self.former |= dict.fromkeys((*unit.requirement_ids, *[SET_UP] * unit.sets_up), unit.id)
            del units[unit.id]
        pinned = {name for name, module in blueprint.modules.items() if module.edited or module.seeded}
        pinned |= {unit.module for unit in units.values() if "module" in unit.edited}
        pinned = graph.reachable(graph.graph_of(blueprint.modules), pinned)
        blueprint.modules = {name: module for name, module in blueprint.modules.items() if name in pinned}
        blueprint.entities, blueprint.conventions, blueprint.insights = {}, None, {}
        for key, adr in self.before.adrs.items():
            action = work.actions.get(action_id(adr))
            if not (adr.superseded or key in work.accepted_adrs or (action and action.decided_by)):
                records.supersede(blueprint, key)


def entity_lines(entity: EntityDefinition) -> list[str]:
    return [entity.purpose, *map(field_line, entity.fields), *map(transition_line, entity.transitions), *entity.rules]


def _field_names(entities: Iterable[EntityDefinition]) -> set[str]:
    return {field.name for entity in entities for field in entity.fields}


def _note_lines(note: Note) -> list[str]:
    return [getattr(note, name, "") for name in ("title", "context", "decision", "consequences", "text")]
