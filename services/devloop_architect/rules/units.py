"""Units: one for each story or lone requirement that none holds, and new contracts where requirements changed."""

from collections.abc import Mapping, Sequence
from functools import cache

from devloop.contracts.design import Contract, Unit
from devloop.contracts.prd import Requirement
from devloop.project.contract import contract_hash, criteria, held
from devloop.project.graph import untangled
from devloop.project.stories import grouped_by_story
from devloop.text.clauses import story_parts, title_of
from devloop.text.phrases import Words, shorten
from devloop_architect.blueprint import Blueprint
from devloop_architect.rules.dependencies import Dependencies
from devloop_architect.rules.interfaces import interfaces
from devloop_architect.rules.technology import is_setup
from devloop_architect.survey import Survey

_LONGEST_GOAL = 300
_EDITABLE = ("goal", "interfaces", "data", "checks", "notes")


def revise_units(say: Words, blueprint: Blueprint, survey: Survey) -> None:
    """A unit keeps its id, its place in the graph and whatever a person wrote. The rest is quoted afresh."""
    dependencies = Dependencies(survey)
    for unit in survey.stale:
        if not (requirements := survey.requirements(unit.requirement_ids)):
            blueprint.change_unit(unit.id, survey.brought_up_to_date(unit))
            continue
        title, contract = _draft(say, survey, requirements)
        written: dict[str, object] = {name: getattr(unit.contract, name) for name in _EDITABLE if name in unit.edited}
        contract = (_as_built(blueprint, unit, contract) or contract).model_copy(update=written)
        title = unit.title if "title" in unit.edited else title
        obeys = tuple(dict.fromkeys([*unit.obeys, *dependencies.definitions(requirements)]))
        blueprint.change_unit(unit.id, contract, title=title, obeys=obeys, needs_review=bool(written))


def add_units(say: Words, blueprint: Blueprint, survey: Survey, homes: Mapping[str, str]) -> None:
    """Each is numbered after those that it needs. No earlier unit gains a dependency."""
    if not survey.fresh:
        return
    holders, dependencies = blueprint.holders(), Dependencies(survey)
    setups = [requirement.id for requirement in survey.wanted.values() if is_setup(requirement)]
    old_setups = [unit.id for unit in blueprint.units.values() if unit.sets_up]
    old_setups += (holders[key].id for key in setups if key in holders)
    groups = _groups(survey, [] if old_setups else setups)
    # Until it has an id, a new unit goes by that of its first requirement.
    unit_of = {key: unit.id for key, unit in holders.items()} | {own.id: key for key in groups for own in groups[key]}
    module_of = {unit.id: unit.module for unit in blueprint.units.values()} | dict(homes)
    first_in = {homes[key]: key for key in reversed(groups) if groups[key][0].kind == "functional"}
    setup, removals, may_use = old_setups or setups, blueprint.open_removals(), cache(blueprint.link)
    obeys, needs = {key: dependencies.definitions(group) for key, group in groups.items()}, {}
    for key, group in groups.items():
        wanted = [unit_of[need] for own in group for need in (*dependencies.needs(own), *obeys[key])]
        if group[0].kind != "functional" and homes[key] in first_in:
            wanted.append(first_in[homes[key]])
        wanted = [] if [key] == setup[:1] else [*setup[:1], *wanted]
        needs[key] = [need for need in wanted if need != key and may_use(homes[key], module_of[need])]
        needs[key] += (removal for removal, module in removals.items() if module == homes[key])
    ids: dict[str, str] = {}
    for key, kept in untangled(needs).items():
        ids[key], (title, contract) = blueprint.next_unit_id(), _draft(say, survey, groups[key])
        depends_on = tuple(ids.get(need, need) for need in kept)
        blueprint.add_unit(ids[key], contract, title=title, module=homes[key], depends_on=depends_on, obeys=obeys[key])


def _groups(survey: Survey, setups: Sequence[str]) -> dict[str, list[Requirement]]:
    """By their first ids: the set-up, the functions, then the qualities, which need something to measure.

    A story's requirements stay together. Apart, each unit would hold its criteria, and one change would reset all.
    """
    groups = {setups[0]: survey.requirements(setups)} if setups else {}
    taken = set(setups)
    rest = sorted((own for own in survey.fresh if own.id not in taken), key=lambda own: own.kind != "functional")
    return groups | {group[0].id: group for group in grouped_by_story(survey.prd, rest)}


def _draft(say: Words, survey: Survey, requirements: Sequence[Requirement]) -> tuple[str, Contract]:
    """The unit's title and contract."""
    first, *others = (requirement.text for requirement in requirements)
    if others and all(map(is_setup, requirements)):
        title, goal = say("setup"), say("setup_goal")
    elif others:
        title = say("and_others", title=title_of(first), count=len(others))
        goal = say("semicolon").join(title_of(text, _LONGEST_GOAL) for text in (first, *others))
    else:
        # A story's title is its want, which leaves out who wants it.
        is_short_story = story_parts(first) and len(first) <= _LONGEST_GOAL
        title, goal = title_of(first), first if is_short_story else title_of(first, _LONGEST_GOAL)
    return shorten(" ".join(title.split()), _LONGEST_GOAL), Contract(
        goal=goal,
        requirements=held(requirements),
        acceptance_criteria=criteria(requirements, survey.prd.stories_of),
        interfaces=tuple({found.signature: found for own in requirements for found in interfaces(own)}.values()),
    )


def _as_built(blueprint: Blueprint, unit: Unit, contract: Contract) -> Contract | None:
    """The contract that last passed, if a change was taken back. Another release or engine may have worded it."""
    if not (built := blueprint.work.progress(unit.id).built):
        return None
    restored = built.model_copy(
        update={name: getattr(contract, name) for name in ("requirements", "acceptance_criteria")}
    )
    return restored if contract_hash(restored) == contract_hash(built) else None
