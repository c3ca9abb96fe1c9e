"""The PRD and the design as a model is shown them. Every list has a limit, so no prompt grows with the PRD."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from devloop.agents.journal import LANGUAGES
from devloop.agents.prompt import Material
from devloop.agents.replies import filled
from devloop.agents.shares import sample
from devloop.contracts.design import Adr, EntityDefinition, Insight, Note, Unit
from devloop.contracts.prd import Feature, Requirement, View
from devloop.project.contract import criteria
from devloop.project.prd import Prd
from devloop.text.quantities import find_quantities
from devloop_architect.blueprint import Blueprint
from devloop_architect.model.foundation import field_line, transition_line, usual_stack
from devloop_architect.model.scope import Scope
from devloop_architect.model.units import Share, name_of

MOST_REQUIREMENTS, MOST_RULES, MOST_NEAR = 300, 30, 6
MOST_MODULES, MOST_ENTITIES, MOST_UNITS, MOST_VIEWS = 40, 40, 40, 20
MOST_CLOSE = 2
"""For each requirement to place, the units whose entities are shown in full."""

_BARE_FIELD = re.compile(r"\w+: \w+(\[])?\??")


def about(prd: Prd, **parts: object) -> Material:
    return filled(language=LANGUAGES[prd.language], product=prd.title, summary=prd.summary, **parts)


def line(requirement: Requirement) -> str:
    kind = "" if requirement.kind == "functional" else f"({requirement.kind}) "
    return f"{requirement.id} {kind}{requirement.text}" + (f"\n{requirement.definition}" * bool(requirement.definition))


def for_architecture(blueprint: Blueprint, scope: Scope) -> Material:
    prd, survey = blueprint.prd, scope.survey
    features: dict[str, list[Requirement]] = {}
    for requirement in prd.active(Requirement) if scope.whole else scope.to_place:
        features.setdefault(requirement.feature_id, []).append(requirement)
    shaping = (one for own in features.values() for one in own if one.kind in ("constraint", "non_functional"))
    shown = {one.id for one in (*islice(shaping, MOST_REQUIREMENTS), *sample(features.values(), MOST_REQUIREMENTS))}
    listed = [
        {"id": key, "name": prd.all(Feature)[key].name, "requirements": [line(one) for one in own if one.id in shown]}
        for key, own in features.items()
    ]
    built = [unit for unit in blueprint.units.values() if not unit.removes]
    return about(
        prd,
        features=listed,
        views=_views(prd),
        found_in_code=dict(islice(survey.in_code.items(), MOST_REQUIREMENTS)),
        **(_design(blueprint, scope, ()) if not scope.whole else _modules(blueprint)),
        adrs_in_force=_decisions(blueprint),
        units_that_stay=scope.whole and list(map(_unit_line, built[:MOST_UNITS])),
        **({} if scope.whole else _changes(scope)),
    )


def for_units(blueprint: Blueprint, scope: Scope, share: Share) -> Material:
    """A first design's shares see all of its foundation. A patch sees in full only what it may touch."""
    survey = scope.survey
    if scope.only_amounts_change:
        return _for_amounts(blueprint, scope, share)
    own = [requirement for story in share.stories for requirement in story]
    revised = [blueprint.units[key] for key in share.to_revise]
    holders = blueprint.holders()
    nearest = (survey.nearest(requirement.text, MOST_NEAR) for requirement in own[:MOST_RULES])
    ranked = [_distinct(holders[one.id] for one in found if one.id in holders) for found in nearest]
    near = _distinct(sample(ranked, MOST_UNITS))[:MOST_NEAR]
    closest = _distinct(sample((units[:MOST_CLOSE] for units in ranked), MOST_UNITS))[:MOST_NEAR]
    others: Iterable[Unit] = (unit for unit in chain(near, blueprint.units.values()) if unit.id not in share.to_revise)
    others = (unit for unit in others if not unit.removes)
    placed = set(share.ids)
    # What is dropped may be an input of any unit, or a part of any decision.
    drops = any(old.id not in survey.wanted for old in survey.retired if old.kind != "out_of_scope")
    rules: Iterable[Requirement] = (
        one for one in survey.wanted.values() if one.kind != "functional" and one.id not in placed
    )
    return about(
        blueprint.prd,
        **_design(blueprint, scope, [*revised, *closest, *survey.gone], is_whole=scope.whole),
        views=scope.whole and _views(blueprint.prd),
        adrs_in_force=(scope.whole or drops) and _decisions(blueprint),
        rules=list(map(line, islice(rules, MOST_RULES))),
        other_units=[_unit_line(unit, is_near=drops or unit in near) for unit in _distinct(islice(others, MOST_UNITS))],
        placed_by_others=list(map(line, _nearest_of(scope, share))),
        **({} if scope.whole else _changes(scope)),
        to_revise=[_unit(scope, unit) for unit in revised],
        found_in_code={key: survey.in_code[key] for key in share.ids if key in survey.in_code},
        to_place=[_story(blueprint.prd, story) for story in share.stories],
        give_setup=share.sets_up,
    )


def _for_amounts(blueprint: Blueprint, scope: Scope, share: Share) -> Material:
    """The units to revise, and each line of the design with a number. Of their entities, all but bare fields."""
    revised = [blueprint.units[key] for key in share.to_revise]
    used = {entity.name for unit in revised for entity in unit.contract.data}
    left = {name for name, _, _ in scope.leftovers(blueprint)}

    def shown(entity: EntityDefinition) -> Material | None:
        def bears(text: str) -> bool:
            return _has_number(text) or (entity.name in used and not _BARE_FIELD.fullmatch(text))

        lines = filled(
            purpose=_has_number(entity.purpose) and entity.purpose,
            **{name: list(filter(bears, own)) for name, own in _entity_lists(entity).items()},
        )
        return {"name": entity.name, **lines} if lines else None

    entities = sorted(blueprint.entities.values(), key=lambda entity: entity.name not in used | left)
    bearing = filter(None, map(shown, entities))
    modules = (module for module in blueprint.modules.values() if _has_number(module.responsibility))
    conventions = blueprint.conventions.model_dump(include={"layout", "api"}) if blueprint.conventions else {}
    return filled(
        language=LANGUAGES[blueprint.prd.language],
        modules=[module.model_dump(include={"name", "responsibility"}) for module in islice(modules, MOST_MODULES)],
        entities=list(islice(bearing, MOST_ENTITIES)),
        conventions="conventions" in left and conventions,
        **_changes(scope),
        to_revise=[_unit(scope, unit) for unit in revised],
    )


def _has_number(text: str) -> bool:
    return bool(find_quantities(text.replace("_", " ")))


def _nearest_of(scope: Scope, share: Share) -> list[Requirement]:
    earlier = {one.id: one for one in share.earlier if one.kind == "functional"}
    if len(earlier) <= 2 * MOST_UNITS:
        return list(earlier.values())
    ranked = (scope.survey.nearest(story[0].text, MOST_NEAR) for story in share.stories)
    near = (one.id for one in sample(ranked, MOST_REQUIREMENTS) if one.id in earlier)
    return [earlier[key] for key in islice(dict.fromkeys([*islice(near, MOST_UNITS), *earlier]), 2 * MOST_UNITS)]


def _design(blueprint: Blueprint, scope: Scope, units: Iterable[Unit], *, is_whole: bool = False) -> dict[str, object]:
    used = dict.fromkeys(entity.name for unit in units for entity in unit.contract.data)
    used |= dict.fromkeys(name for name, _, _ in scope.leftovers(blueprint))
    names = (name for name in dict.fromkeys([*used, *blueprint.entities]) if name in blueprint.entities)
    entities = [blueprint.entities[name] for name in islice(names, MOST_ENTITIES * (3 if is_whole else 1))]
    # The commands follow the stack, which only a constraint or a quality can change.
    asked = (*scope.to_place, *scope.survey.retired)
    lists = None if scope.whole or any(one.kind != "functional" for one in asked) else {"layout", "api"}
    conventions = blueprint.conventions.model_dump(include=lists) if blueprint.conventions else {}
    return filled(
        **_modules(blueprint),
        entities=[_entity(entity) for entity in entities if is_whole or entity.name in used],
        other_entities=not is_whole and [_entity_line(entity) for entity in entities if entity.name not in used],
        conventions=conventions,
    )


def _changes(scope: Scope) -> dict[str, object]:
    survey = scope.survey
    return filled(
        changed=[
            filled(id=old.id, was=old.text, now=line(new) if (new := survey.wanted.get(old.id)) else "dropped")
            for old in survey.retired[:MOST_REQUIREMENTS]
            if old.kind != "out_of_scope"
        ],
        units_that_go=[_unit_line(unit, is_near=True) for unit in survey.gone[:MOST_UNITS]],
        records_in_doubt=list(map(_note, scope.notes[:MOST_RULES])),
    )


def _modules(blueprint: Blueprint) -> dict[str, object]:
    usual = usual_stack(blueprint)
    listed = [
        filled(
            name=module.name,
            responsibility=module.responsibility,
            stack=module.stack != usual and module.stack,
            depends_on=module.depends_on,
            paths=module.paths[:MOST_NEAR],
        )
        for module in islice(blueprint.modules.values(), MOST_MODULES)
    ]
    return {"stack": usual, "modules": listed}


def _entity_line(entity: EntityDefinition) -> str:
    return f"{entity.name}({', '.join(field.name for field in entity.fields)})"


def _entity(entity: EntityDefinition) -> Material:
    return filled(**entity.model_dump(include={"name", "module", "purpose"}), **_entity_lists(entity))


def _entity_lists(entity: EntityDefinition) -> dict[str, list[str]]:
    transitions = list(map(transition_line, entity.transitions))
    return {"fields": list(map(field_line, entity.fields)), "transitions": transitions, "rules": list(entity.rules)}


def _story(prd: Prd, requirements: Sequence[Requirement]) -> Material:
    texts = {requirement.text for requirement in requirements}
    told = [text for text in criteria(requirements, prd.stories_of) if text not in texts]
    return filled(requirements=list(map(line, requirements)), criteria=told)


def _unit(scope: Scope, unit: Unit) -> Material:
    contract, was = unit.contract, scope.before.units[unit.id].contract
    return filled(
        id=unit.id,
        requirements=list(map(line, scope.survey.requirements(unit.requirement_ids))),
        new_criteria=[text for text in contract.acceptance_criteria if text not in was.acceptance_criteria],
        title=unit.title,
        module=unit.module,
        goal=contract.goal,
        interfaces=[filled(**dict(operation)) for operation in contract.interfaces],
        entities=[entity.name for entity in contract.data],
        checks=contract.checks,
        obeys=unit.obeys,
        written_by_a_person=unit.edited,
    )


def _unit_line(unit: Unit, *, is_near: bool = True) -> str:
    """A unit that is far from the work shows only the beginning of each signature."""
    offered = (one.signature if is_near else name_of(one.signature) for one in unit.contract.interfaces)
    return f"{unit.id} {unit.title} ({', '.join([unit.module, *unit.requirement_ids])}) {'; '.join(offered)}".rstrip()


def _note(note: Note) -> str:
    if isinstance(note, Adr):
        return f"{note.id} {note.title}. {note.context} {note.decision} {note.consequences}"
    return f"{note.id} {note.text}" if isinstance(note, Insight) else note.id


def _decisions(blueprint: Blueprint) -> list[str]:
    return [f"{adr.id} {adr.decision}" for adr in blueprint.adrs.values() if not adr.superseded][-MOST_RULES:]


def _views(prd: Prd) -> list[str]:
    views = islice(prd.active(View), MOST_VIEWS)
    return [f"{view.name} ({view.kind}): {', '.join(element.label for element in view.elements)}" for view in views]


def _distinct(units: Iterable[Unit]) -> list[Unit]:
    return list({unit.id: unit for unit in units}.values())
