"""Which new unit waits for which. The graph stays acyclic, and agrees with the module map."""

from collections.abc import Iterator, Sequence
from functools import cache

from devloop.project.graph import graph_of, untangled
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
    removals, open_removals = {unit.id for unit in old if unit.removes}, blueprint.open_removals()
    first = {module: key for key, module in reversed(module_of.items()) if key not in removals}
    # Taken before any link is added, or one unit's need would hold up its whole module.
    under = graph_of(blueprint.modules)
    may_use = cache(blueprint.link)
    wanted = {key: [holder[need] for need in one.needs if need in holder] for key, one in new.items()}
    needs = {
        key: [u for u in wanted[key] if u != key and may_use(one.module, module_of[u])] for key, one in new.items()
    }
    for key, one in new.items():
        # With nothing more exact to wait for, a unit waits until the modules under its own have begun.
        needs[key] = needs[key] or [first[name] for name in under[one.module] if name in first]
        needs[key] += (removal for removal, module in open_removals.items() if module == one.module)
    ids: dict[str, str] = {}
    for key, kept in untangled(needs).items():
        ids[key] = blueprint.next_unit_id()
        yield ids[key], new[key], tuple(ids.get(need, need) for need in kept)
