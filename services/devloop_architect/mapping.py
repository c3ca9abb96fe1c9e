"""The module map: a home for each new feature, and true words for the modules that a change touches."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from devloop.contracts.design import Module
from devloop.contracts.prd import Feature, Requirement
from devloop.project.graph import graph_of, reachable
from devloop_architect.blueprint import Blueprint
from devloop_architect.drafts import ModuleDraft
from devloop_architect.engine import Area, Engine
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


async def draft(blueprint: Blueprint, engine: Engine, survey: Survey, given: Sequence[Area]) -> None:
    homes = blueprint.homes = {area.feature.id: area.home for area in given}
    holders = blueprint.holders()
    stirred = {holders[key].module for key in survey.touched if key in holders}
    # A new unit may go to another module than its feature's.
    any_may_grow = any(one.kind != "constraint" for one in survey.fresh)
    drafts = (await engine.modules(survey, dict(blueprint.modules), given)).modules
    stacks = Counter(one.stack for one in blueprint.modules.values() if one.seeded)
    usual = max(stacks, key=stacks.__getitem__, default="")
    spelling = {_key(name): name for name in [*(_name(one.name) for one in reversed(drafts)), *blueprint.modules]}
    for one in (one for one in drafts if one.name.strip()):
        name = spelling[_key(one.name)]
        needs = (spelling.get(_key(need), _name(need)) for need in one.depends_on)
        drafted = _module(one, name, tuple(dict.fromkeys(need for need in needs if need and need != name)))
        homes |= {key: name for key in one.features if homes.get(key) == ""}
        if (old := blueprint.modules.get(name)) is None:
            blueprint.modules[name] = drafted.model_copy(update={"stack": drafted.stack or usual})
        elif not old.seeded:
            # Units rest on the dependencies that it has, so it can only gain more.
            news: dict[str, object] = {"stack": drafted.stack} if survey.restacked else {}
            if any_may_grow or name in stirred or name in homes.values():
                news["responsibility"] = drafted.responsibility or old.responsibility
                news["depends_on"] = tuple(dict.fromkeys(old.depends_on + drafted.depends_on))
            blueprint.modules[name] = old.model_copy(
                update={field: news[field] for field in news if field not in old.edited}
            )


def drop_empty(blueprint: Blueprint) -> None:
    """A module goes with its last unit, unless a person wrote it, it was seeded, or one that stays depends on it."""
    needed = {unit.module for unit in blueprint.units.values()}
    needed |= {name for name, module in blueprint.modules.items() if module.edited or module.seeded}
    emptied = {unit.module for unit in blueprint.before.units.values()} - needed
    for name, module in blueprint.modules.items():
        if "depends_on" not in module.edited and emptied.intersection(module.depends_on):
            kept = tuple(one for one in module.depends_on if one not in emptied)
            blueprint.modules[name] = module.model_copy(update={"depends_on": kept})
    for name in blueprint.modules.keys() - reachable(graph_of(blueprint.modules), needed):
        del blueprint.modules[name]


def _module(one: ModuleDraft, name: str, needs: tuple[str, ...]) -> Module:
    return Module(name=name, responsibility=one.responsibility.strip(), stack=one.stack.strip(), depends_on=needs)


def _name(text: str) -> str:
    return " ".join(text.split())[:200]


def _key(text: str) -> str:
    return _name(text).casefold()
