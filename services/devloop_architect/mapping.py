"""The module map: which features a change touches, and what is left of the map once units have gone."""

from collections import Counter, defaultdict
from itertools import islice

from devloop.contracts.prd import Feature, Requirement
from devloop.project.graph import graph_of, reachable
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Area
from devloop_architect.survey import Survey


def areas(blueprint: Blueprint, survey: Survey) -> list[Area]:
    """The features that the change touches, and the others of their modules."""
    known, holders = survey.prd.all(Requirement), blueprint.holders()
    touched = {known[key].feature_id for key in survey.touched if key in holders}
    touched |= {one.feature_id for one in survey.news}
    if not touched:
        return []
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for key, unit in holders.items():
        votes[known[key].feature_id][unit.module] += 1
    homes = {feature: counted.most_common(1)[0][0] for feature, counted in votes.items()}
    stirred = {homes[feature] for feature in touched if feature in homes}
    if not any(one.feature_id in touched or homes.get(one.feature_id) in stirred for one in survey.wanted.values()):
        # A module has lost all that it held, and the others' stacks or duties may have gone with it.
        touched |= {one.feature_id for one in islice(survey.wanted.values(), 1)}
    members: dict[str, list[Requirement]] = defaultdict(list)
    for one in survey.wanted.values():
        if one.feature_id in touched or homes.get(one.feature_id) in stirred:
            members[one.feature_id].append(one)
    return [Area(survey.prd.all(Feature)[key], own, homes.get(key, "")) for key, own in members.items()]


def drop_empty(blueprint: Blueprint) -> None:
    """A module goes with its last unit, unless a person wrote it, it was seeded, or one that stays depends on it."""
    needed = {unit.module for unit in blueprint.units.values()}
    needed |= {name for name, module in blueprint.modules.items() if module.edited or module.seeded}
    emptied = {unit.module for unit in blueprint.before.units.values()} - needed
    if blueprint.conventions:
        # A model drew the map, and meant the modules that never had a unit.
        emptied -= {entity.module for entity in blueprint.entities.values()}
        needed |= blueprint.modules.keys() - emptied
    for name, module in blueprint.modules.items():
        if "depends_on" not in module.edited and emptied.intersection(module.depends_on):
            kept = tuple(one for one in module.depends_on if one not in emptied)
            blueprint.modules[name] = module.model_copy(update={"depends_on": kept})
    for name in blueprint.modules.keys() - reachable(graph_of(blueprint.modules), needed):
        del blueprint.modules[name]


def rehouse_entities(blueprint: Blueprint) -> None:
    """An entity follows its module's new name. If the module has gone, it goes to that of its first unit."""
    for name, entity in blueprint.entities.items():
        if entity.module not in blueprint.modules:
            users = (unit for unit in blueprint.units.values() if any(used.name == name for used in unit.contract.data))
            home = blueprint.renamed.get(entity.module) or next((unit.module for unit in users), "")
            blueprint.entities[name] = entity.model_copy(update={"module": home})
