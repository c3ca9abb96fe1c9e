"""Takes units out of the graph. One whose code exists leaves a unit that removes it."""

from collections.abc import Sequence

from devloop.contracts.design import Contract, Unit
from devloop.project.graph import reachable, untangled
from devloop.text.phrases import shorten
from devloop_architect.blueprint import Blueprint


def retire(blueprint: Blueprint, gone: Sequence[Unit]) -> None:
    needs = {unit.id: unit.depends_on for unit in gone}
    for unit in gone:
        del blueprint.units[unit.id]
    for unit in [unit for unit in blueprint.units.values() if not needs.keys().isdisjoint(unit.depends_on)]:
        # It still waits for whatever the retired ones waited for.
        inherited = sorted(reachable(needs, unit.depends_on))
        kept = (key for key in dict.fromkeys([*unit.depends_on, *inherited]) if key not in needs)
        blueprint.change_unit(unit.id, depends_on=tuple(kept))
    built = {
        unit.id: (unit, code) for unit in gone if not unit.removes and (code := blueprint.work.progress(unit.id).built)
    }
    # Code comes out in the reverse of the order in which it went in.
    users: dict[str, list[str]] = {key: [] for key in built}
    for key in built:
        for need in users.keys() & needs[key]:
            users[need].append(key)
    ids: dict[str, str] = {}
    for key, after in untangled(users).items():
        ids[key] = blueprint.next_unit_id()
        _add_removal(blueprint, ids[key], *built[key], tuple(ids[one] for one in after))


def wind_up(blueprint: Blueprint) -> None:
    """A module that holds only removals says so. Once they have passed they go, and it can go too."""
    emptied = blueprint.modules.keys() - {unit.module for unit in blueprint.units.values() if not unit.removes}
    removals = [unit for unit in blueprint.units.values() if unit.module in emptied]
    for name in {unit.module for unit in removals}:
        if "responsibility" not in (module := blueprint.modules[name]).edited and not module.seeded:
            blueprint.modules[name] = module.model_copy(update={"responsibility": blueprint.say("wound_up")})
    unfinished = {unit.module for unit in removals if blueprint.work.progress(unit.id).status != "passed"}
    retire(blueprint, [unit for unit in removals if unit.module not in unfinished])


def _add_removal(blueprint: Blueprint, key: str, unit: Unit, built: Contract, after: tuple[str, ...]) -> None:
    say = blueprint.say
    contract = Contract(
        goal=say("removal_goal", unit=unit.id),
        acceptance_criteria=(
            *(say("removal_criterion", text=one.text) for one in built.requirements),
            say("removal_leaves_rest"),
        ),
        interfaces=tuple(one.model_copy(update={"purpose": say("removal_interface")}) for one in built.interfaces),
        checks=tuple(say("removal_data", name=one.name) for one in built.data),
    )
    title = shorten(say("removal_title", title=unit.title), 120)
    blueprint.add_unit(key, contract, title=title, module=unit.module, depends_on=after, removes=unit.id)
