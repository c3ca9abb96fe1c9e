"""A person's edit to the module map or to a unit. No engine has a say in it."""

from devloop.contracts import events
from devloop.contracts.design import Contract, Module, Unit
from devloop.text.shortlist import Shortlist
from devloop_architect.blueprint import Blueprint

_BLANK = Module(name="", responsibility="", stack="", depends_on=())


def apply(blueprint: Blueprint, request: events.DesignRequest) -> None:
    if isinstance(request, events.ModuleMapEdited):
        _replace_map(blueprint, request)
    elif isinstance(request, events.UnitEdited):
        _edit_unit(blueprint, request)


def _replace_map(blueprint: Blueprint, request: events.ModuleMapEdited) -> None:
    """A story keeps the name of a module that has gone, until a person assigns it again. A unit needs a home now."""
    before, renamed = blueprint.before, {old: one.name for one in request.modules for old in one.replaces}
    blueprint.modules, blueprint.renamed = {}, {old: new for old, new in renamed.items() if old != new}
    listed = {entry.name for entry in request.modules}
    claimed = {path for entry in request.modules for path in entry.paths or ()}
    for entry in request.modules:
        olds = [before.modules[name] for name in (entry.name, *entry.replaces) if name in before.modules]
        old = next(iter(olds), _BLANK)
        inherited = [path for one in olds for path in one.paths if path not in claimed or path in (entry.paths or ())]
        paths = tuple(dict.fromkeys(inherited if entry.paths is None else entry.paths))
        # A dependency that only follows a renamed or removed module is no word of the person's.
        followed = {renamed.get(name, name) for name in old.depends_on} & listed - {entry.name}
        written = [name for name in ("name", "responsibility", "stack") if getattr(entry, name) != getattr(old, name)]
        written += ["depends_on"] * (set(entry.depends_on) != followed)
        written += ["paths"] * (set(paths) != set(inherited))
        fields = entry.model_dump(exclude={"replaces"}) | {"depends_on": tuple(dict.fromkeys(entry.depends_on))}
        fields |= {"paths": paths, "seeded": any(one.seeded for one in olds)}
        blueprint.modules[entry.name] = Module(**fields, edited=tuple(dict.fromkeys([*old.edited, *written])))
    for key, names in before.assignments.items() if renamed else ():
        blueprint.assignments[key] = tuple(dict.fromkeys(renamed.get(name, name) for name in names))
    if orphans := [unit for unit in before.units.values() if unit.module not in blueprint.modules]:
        homes = _homes(blueprint)
        for unit in orphans:
            blueprint.change_unit(unit.id, module=renamed.get(unit.module) or _nearest(blueprint, homes, unit))


def _homes(blueprint: Blueprint) -> Shortlist:
    homes = Shortlist()
    for module in blueprint.modules.values():
        homes.add(module.name, f"{module.name} {module.responsibility}")
    for unit in (unit for unit in blueprint.units.values() if unit.module in blueprint.modules):
        homes.add(unit.module, unit.title)
    return homes


def _nearest(blueprint: Blueprint, homes: Shortlist, unit: Unit) -> str:
    old = blueprint.before.modules[unit.module]
    added = [name for name in blueprint.modules if name not in blueprint.before.modules]
    twins = (name for name in added if blueprint.modules[name].responsibility == old.responsibility)
    alike = homes.nearest(f"{old.name} {unit.title}", 1)
    return next(
        name for name in (*twins, *alike, *added, *old.depends_on, *blueprint.modules) if name in blueprint.modules
    )


def _edit_unit(blueprint: Blueprint, request: events.UnitEdited) -> None:
    unit = blueprint.units[request.unit_id]
    given = {name: value for name, value in request.fields if value is not None}
    terms = {name: value for name, value in given.items() if name in Contract.model_fields}
    fields = {name: value for name, value in given.items() if name not in terms}
    fields |= {"edited": tuple(dict.fromkeys([*unit.edited, *given])), "needs_review": unit.needs_review and not terms}
    blueprint.change_unit(unit.id, unit.contract.model_copy(update=terms), edited_in=blueprint.rev, **fields)
    if "module" in given:
        holders = blueprint.holders()
        for story in (story for key in unit.requirement_ids for story in blueprint.prd.stories_of.get(key, ())):
            blueprint.assign(story, holders)
        for insight in blueprint.before.insights.values():
            if insight.kind == "unanswered" and set(insight.requirement_ids) <= set(unit.requirement_ids):
                del blueprint.insights[insight.id]
