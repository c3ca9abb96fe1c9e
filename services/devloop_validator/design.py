"""Rules about a design. A fault here names the step that can mend it, if a model could have caused it."""

from collections import Counter
from collections.abc import Iterator

from devloop.contracts import events
from devloop.contracts.design import DesignChange, Unit
from devloop.contracts.prd import Requirement, Story
from devloop.contracts.runs import Issue
from devloop.project import graph
from devloop.project.agreement import definition_clashes, entity_faults, route_clashes
from devloop.project.contract import contract_hash, criteria, held, plain
from devloop.project.design import Design
from devloop.project.jobs import OVERTAKEN
from devloop.project.outdated import Outdated
from devloop.project.work import Work


def check_design(
    before: Design, design: Design, change: DesignChange, request: events.DesignRequest
) -> Iterator[Issue]:
    if faults := list(_sound_map(design, change)):
        # Such a map is proposed without units, so whatever else is missing says nothing.
        yield from faults
        return
    if change.rev != before.rev + 1 or change.prd_rev != design.prd.rev:
        yield Issue(rule="next_revision", message=f"It must be revision {before.rev + 1}, of PRD {design.prd.rev}.")
    yield from _requirements_reach_units(design)
    yield from _sound_units(before, design, change)
    yield from _units_agree(design, change)
    yield from _no_dangling_id(design, change)
    yield from _only_what_changed(before, design, change, request)


def check_built(before: Design, design: Design, work: Work, change: DesignChange) -> Iterator[Issue]:
    """Asked at the moment of publishing, since a unit may pass until then."""
    taken_out = {unit.removes for unit in change.units}
    for key in change.removed_units:
        if work.progress(key).built and key not in taken_out and not before.units[key].removes:
            yield Issue(rule=OVERTAKEN, message=f"{key} has passed, and no unit removes its code.")
    if _is_redraft(before, design):
        for key in (key for key in _needlessly_reset(before, design, change) if work.progress(key).has_code):
            yield Issue(rule=OVERTAKEN, message=f"{key} has code, and its requirements stand.")


def _sound_map(design: Design, change: DesignChange) -> Iterator[Issue]:
    for fault in graph.faults(graph.graph_of(design.modules)):
        yield Issue(rule=fault.rule, message=fault.message, step="modules")
    for name in change.homeless:
        yield Issue(rule="feature_has_module", message=f"{name} is in no module's features.", step="modules")
    for message in entity_faults(design.entities, design.modules):
        yield Issue(rule="sound_data_model", message=message, step="modules")


def _requirements_reach_units(design: Design) -> Iterator[Issue]:
    wanted = {one.id: one for one in design.prd.active(Requirement) if one.kind != "out_of_scope"}
    times = Counter(key for unit in design.units.values() for key in unit.requirement_ids)
    for key in (key for key in wanted if key not in times):
        yield Issue(rule="requirement_reaches_unit", message=f"{key} is in no unit.", step="units", about=key)
    for key, count in times.items():
        if key not in wanted or count > 1:
            yield Issue(rule="requirement_held_once", message=f"{key} is retired, or is in {count} units.")
    for unit in design.units.values():
        own = [wanted[key] for key in unit.requirement_ids if key in wanted]
        copied = unit.contract.requirements, unit.contract.acceptance_criteria
        if not unit.removes and copied != (held(own), criteria(own, design.prd.stories_of)):
            yield Issue(rule="contract_is_current", message=f"{unit.id} does not hold the PRD's text and criteria.")


def _sound_units(before: Design, design: Design, change: DesignChange) -> Iterator[Issue]:
    yield from (Issue(rule=one.rule, message=one.message) for one in graph.faults(graph.graph_of(design.units)))
    for unit in design.units.values():
        if unit.module not in design.modules:
            yield Issue(rule="unit_has_module", message=f"{unit.id} is in {unit.module}, which the map lacks.")
    for unit in change.units:
        if unit.contract_hash != contract_hash(unit.contract):
            yield Issue(rule="hash_is_true", message=f"The hash of {unit.id} is not that of its contract.")
        if not (unit.title.strip() and (unit.contract.acceptance_criteria or (unit.sets_up and unit.contract.checks))):
            yield Issue(rule="nothing_blank", message=f"{unit.id} has no title, or no acceptance criterion.")
    fresh = {f"U-{number:03}" for number in range(before.units_made + 1, design.units_made + 1)}
    for key in sorted(set(design.diff.added) - fresh):
        yield Issue(rule="id_never_reused", message=f"{key} is not the next unused id.")


def _units_agree(design: Design, change: DesignChange) -> Iterator[Issue]:
    written = {*design.diff.added, *design.diff.changed} if change.engine != "rules" else set()
    new = [unit for unit in change.units if unit.id in written]
    clashes = {
        "entity_defined_once": definition_clashes(
            design.entities, design.units, (u for u in new if "data" not in u.edited)
        ),
        "route_offered_once": route_clashes(design.units, (unit for unit in new if "interfaces" not in unit.edited)),
    }
    for rule, found in clashes.items() if new else ():
        for unit, message in found:
            yield Issue(rule=rule, message=message, step="units", about=next(iter(unit.requirement_ids), None))


def _no_dangling_id(design: Design, change: DesignChange) -> Iterator[Issue]:
    known = design.prd.all(Requirement).keys()
    for record in (*change.adrs, *change.insights):
        if not known >= set(record.requirement_ids):
            yield Issue(rule="no_dangling_id", message=f"{record.id} cites a requirement that does not exist.")
    for story in design.prd.active(Story):
        if story.id not in design.assignments:
            yield Issue(rule="story_is_assigned", message=f"{story.id} was assigned to no module.")


def _only_what_changed(
    before: Design, design: Design, change: DesignChange, request: events.DesignRequest
) -> Iterator[Issue]:
    """Finished work is reopened only by a change to the PRD, and what a person wrote only by a person."""
    edited = request.unit_id if isinstance(request, events.UnitEdited) else None
    for key in () if _is_redraft(before, design) else set(_needlessly_reset(before, design, change)) - {edited}:
        yield Issue(rule="unchanged_unit_stands", message=f"{key} would be reset or go, though its requirements stand.")
    for key in set(design.diff.changed) - {edited}:
        old, new = before.units[key], design.units[key]
        for field in old.edited:
            if field != "depends_on" and _field(old, field) != _field(new, field):
                yield Issue(rule="edit_is_kept", message=f"{key} would lose the {field} that a person wrote.")
    if not isinstance(request, events.ModuleMapEdited):
        for name, module in before.modules.items():
            if any(getattr(design.modules.get(name), field, None) != getattr(module, field) for field in module.edited):
                yield Issue(rule="edit_is_kept", message=f"{name} would change, and a person wrote it.")


def _needlessly_reset(before: Design, design: Design, change: DesignChange) -> Iterator[str]:
    same = [key for key in design.diff.changed if _asked(before.units[key]) == _asked(design.units[key])]
    if same:
        outdated = Outdated(before.prd, design.prd)
        altered = {*change.removed_entities, *(one.name for one in change.entities if not _is_redraft(before, design))}
        for unit in (before.units[key] for key in same):
            uses_altered = any(used.name in altered for used in unit.contract.data)
            if not (uses_altered or outdated.concerns(unit, change.removed_units)):
                yield unit.id
    for key in change.removed_units:
        if any(requirement in design.holders for requirement in before.units[key].requirement_ids):
            yield key


def _is_redraft(before: Design, design: Design) -> bool:
    return design.prd.redrafted_in > before.prd.rev


def _asked(unit: Unit) -> tuple[set[str], set[str]]:
    contract = unit.contract
    return {plain(one.text + one.definition) for one in contract.requirements}, set(
        map(plain, contract.acceptance_criteria)
    )


def _field(unit: Unit, name: str) -> object:
    return getattr(unit if name in Unit.model_fields else unit.contract, name)
