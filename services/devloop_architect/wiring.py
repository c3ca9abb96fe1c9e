"""Which new unit waits for which. The graph stays acyclic, and agrees with the module map."""

from collections.abc import Iterator, Sequence
from functools import cache

from devloop.project.graph import graph_of, reachable, untangled
from devloop_architect.blueprint import Blueprint
from devloop_architect.drafts import UnitDraft
from devloop_architect.survey import Survey


def wire(
    blueprint: Blueprint, survey: Survey, drafts: Sequence[UnitDraft]
) -> Iterator[tuple[str, UnitDraft, tuple[str, ...]]]:
    """Each draft after those that it needs, with its id and theirs. No earlier unit gains a dependency."""
    old = list(blueprint.units.values())
    new = {f"new {place}": one for place, one in enumerate(drafts)}
    module_of = {unit.id: unit.module for unit in old} | {key: one.module for key, one in new.items()}
    holder = {key: unit.id for unit in (*old, *survey.kept) for key in unit.requirement_ids}
    holder |= {cited: key for key, one in new.items() for cited in one.requirement_ids}
    removals = {unit.id: unit.module for unit in old if unit.removes}
    first = {module: key for key, module in reversed(module_of.items()) if key not in removals}
    open_removals = [key for key in removals if blueprint.work.progress(key).status != "passed"]
    # Taken before any link is added, or one unit's need would hold up its whole module.
    under = graph_of(blueprint.modules)
    may_use = cache(lambda user, used: _link(blueprint, user, used))
    wanted = {key: [holder[need] for need in one.needs if need in holder] for key, one in new.items()}
    needs = {
        key: [u for u in wanted[key] if u != key and may_use(one.module, module_of[u])] for key, one in new.items()
    }
    for key, one in new.items():
        # With nothing more exact to wait for, a unit waits until the modules under its own have begun.
        needs[key] = needs[key] or [first[name] for name in under[one.module] if name in first]
        # Or the removal could take the new code out with the old.
        needs[key] += (removal for removal in open_removals if removals[removal] == one.module)
    ids: dict[str, str] = {}
    for key, kept in untangled(needs).items():
        ids[key] = blueprint.next_unit_id()
        yield ids[key], new[key], tuple(ids.get(need, need) for need in kept)


def _link(blueprint: Blueprint, user: str, used: str) -> bool:
    """Whether a unit of one module may need a unit of the other. The map gains the dependency if it can bear it."""
    modules, module = graph_of(blueprint.modules), blueprint.modules[user]
    if used in reachable(modules, [user]):
        return True
    if "depends_on" in module.edited or user in reachable(modules, [used]):
        return False
    blueprint.modules[user] = module.model_copy(update={"depends_on": (*module.depends_on, used)})
    return True
