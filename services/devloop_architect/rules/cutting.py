"""Units: new ones for the requirements that none holds, and new contracts for those whose requirements changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from devloop.agents.shares import packed
from devloop.contracts.design import Contract, Unit
from devloop.contracts.prd import Requirement
from devloop.project.contract import criteria, held
from devloop.text.phrases import shorten
from devloop.text.quantities import without_amounts
from devloop_architect.blueprint import Blueprint
from devloop_architect.drafts import UnitDraft
from devloop_architect.engine import Modules
from devloop_architect.rules import units
from devloop_architect.rules.ordering import Ordering
from devloop_architect.rules.product import Product
from devloop_architect.rules.wiring import wire
from devloop_architect.survey import Survey

LARGEST_BATCH = 12
LONGEST_TITLE = 120
_DRAFTED = ("goal", "interfaces", "data", "checks")


class Batch(NamedTuple):
    """Requirements that no unit holds, and the module of their features. A story's are never in two batches."""

    module: str
    requirements: Sequence[Requirement]


def cut(blueprint: Blueprint, survey: Survey, ordering: Ordering) -> None:
    modules = dict(blueprint.modules)
    for unit in survey.stale:
        if unit.requirement_ids:
            _revise(blueprint, survey, unit, _revised(survey, ordering.placing.product, unit))
        else:
            blueprint.change_unit(unit.id, survey.brought_up_to_date(unit))
    batches = _batches(survey, blueprint.homes)
    sound = (_sound(survey, modules, batch, units.units(ordering, batch.requirements)) for batch in batches)
    _add(blueprint, survey, [draft for drafts in sound for draft in drafts])


def _revised(survey: Survey, product: Product, unit: Unit) -> UnitDraft:
    was, now = unit.contract.requirements, survey.requirements(unit.requirement_ids)
    draft = units.unit(product, list(map(product.note, now)), unit.module)
    if [without_amounts(one.text) for one in was] != [without_amounts(one.text) for one in now]:
        return draft
    # The PM sketches a changed requirement again, and a new number must not bring a new screen with it.
    offered = {without_amounts(one.signature) for one in unit.contract.interfaces}
    kept = [one for one in draft.interfaces if without_amounts(one.signature) in offered]
    return draft.model_copy(update={"interfaces": kept})


def _batches(survey: Survey, homes: Mapping[str, str]) -> Iterator[Batch]:
    pieces: dict[str, list[list[Requirement]]] = defaultdict(list)
    for ids in _by_story(survey, ([one.id] for one in survey.fresh)):
        piece = survey.requirements(key for group in ids for key in group)
        pieces[homes[piece[0].feature_id]].append(piece)
    return (Batch(module, batch) for module, own in pieces.items() for batch in packed(own, LARGEST_BATCH))


def _by_story(survey: Survey, groups: Iterable[list[str]]) -> list[list[list[str]]]:
    """Groups that share a story, together. Apart, both would hold its criteria, and one change would reset two."""
    joined: list[list[list[str]]] = []
    places: dict[str, int] = {}
    for group in groups:
        stories = [story.id for key in group for story in survey.prd.stories_of.get(key, ())]
        place = next((places[key] for key in stories if key in places), len(joined))
        if place == len(joined):
            joined.append([])
        joined[place].append(group)
        places |= dict.fromkeys(stories, place)
    return joined


def _sound(survey: Survey, modules: Modules, batch: Batch, drafts: Sequence[UnitDraft]) -> Iterator[UnitDraft]:
    """Each requirement goes to the first draft that cites it. One that none cites is the validator's to find."""
    free = {one.id for one in batch.requirements}
    claimed: dict[str, UnitDraft] = {}
    groups = []
    for one in drafts:
        if ids := [key for key in dict.fromkeys(one.requirement_ids) if key in free]:
            free.difference_update(ids)
            claimed[ids[0]] = one
            groups.append(ids)
    for joined in _by_story(survey, groups):
        first, *_ = parts = [claimed[ids[0]] for ids in joined]
        lists = ("interfaces", "data", "checks", "needs")
        merged = {name: list(dict.fromkeys(entry for one in parts for entry in getattr(one, name))) for name in lists}
        module = first.module if first.module in modules else batch.module
        ids = [key for group in joined for key in group]
        yield first.model_copy(update={**merged, "module": module, "requirement_ids": ids})


def _add(blueprint: Blueprint, survey: Survey, drafts: Sequence[UnitDraft]) -> None:
    for key, one, needs in wire(blueprint, survey, drafts):
        contract = _contract(survey, one.requirement_ids, one)
        blueprint.add_unit(key, contract, title=_title(survey, one), module=one.module, depends_on=needs)


def _revise(blueprint: Blueprint, survey: Survey, unit: Unit, new: UnitDraft) -> None:
    """It keeps its id, its place in the graph and whatever a person wrote."""
    written: dict[str, object] = {
        name: getattr(unit.contract, name) for name in (*_DRAFTED, "notes") if name in unit.edited
    }
    new = new.model_copy(update={"requirement_ids": list(unit.requirement_ids)})
    contract = _contract(survey, unit.requirement_ids, new).model_copy(update=written)
    title = unit.title if "title" in unit.edited else _title(survey, new)
    blueprint.change_unit(unit.id, contract, title=title, needs_review=bool(written))


def _contract(survey: Survey, ids: Iterable[str], one: UnitDraft) -> Contract:
    requirements = survey.requirements(ids)
    return Contract(
        goal=one.goal.strip() or _title(survey, one),
        requirements=held(requirements),
        acceptance_criteria=criteria(requirements, survey.prd.stories_of),
        interfaces=tuple(dict.fromkeys(entry for entry in one.interfaces if entry.signature.strip())),
        data=tuple(dict.fromkeys(entry for entry in one.data if entry.name.strip())),
        checks=tuple(dict.fromkeys(filter(str.strip, one.checks))),
    )


def _title(survey: Survey, one: UnitDraft) -> str:
    return shorten(" ".join((one.title.strip() or survey.wanted[one.requirement_ids[0]].text).split()), LONGEST_TITLE)
