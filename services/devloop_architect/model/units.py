"""Puts a model's units into the design, and finds their faults."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from devloop.agents.replies import filled, repeated, unknown
from devloop.contracts.design import Contract, Entity, Operation, Unit
from devloop.contracts.prd import Requirement
from devloop.project import graph
from devloop.project.agreement import route_clashes
from devloop_architect.blueprint import Blueprint
from devloop_architect.model import replies
from devloop_architect.model.scope import SET_UP, Scope

_DETAIL = re.compile(r"(?: \{| ?\(| ?->| -).*")


@dataclass(frozen=True)
class Share:
    """The work of one reply."""

    stories: Sequence[Sequence[Requirement]]
    to_revise: Collection[str] = ()
    sets_up: bool = False
    earlier: Sequence[Requirement] = ()
    """Those that other replies place at the same time, and that its units may need."""
    is_patch: bool = False
    """It is the only reply, so it may also amend any unit whose entities it alters."""

    @property
    def ids(self) -> list[str]:
        return [requirement.id for story in self.stories for requirement in story]


def faults(blueprint: Blueprint, scope: Scope, share: Share, reply: replies.Units) -> Iterator[str]:
    """The blueprint is a copy, which is changed."""
    if found := [*_placing_faults(blueprint, share, reply), *_naming_faults(blueprint, scope, share, reply)]:
        yield from found
        return
    labels = {unit.id for unit in reply.units}
    holders = {key: unit.id for unit in reply.units for key in unit.requirements}
    needs = {unit.id: [holders.get(need, need) for need in unit.needs] for unit in reply.units}
    needs = {key: [*unit.depends_on, *needs.get(key, ())] for key, unit in blueprint.units.items()} | {
        label: own for label, own in needs.items() if label not in blueprint.units
    }
    tried = {label: [need for need in own if need in needs and need != label] for label, own in needs.items()}
    if cycles := [fault.message for fault in graph.faults(tried)]:
        yield from cycles
        return
    before = dict(blueprint.units)
    apply(blueprint, scope, [reply])
    written = [unit for key, unit in blueprint.units.items() if key in labels or key not in before]
    yield from (message for _, message in route_clashes(blueprint.units, written))
    for unit in (unit for unit in written if unit.id in before and unit.rev < blueprint.rev):
        # What it obeys is no part of its contract, so by itself that would have nothing built.
        if gained := [key for key in unit.obeys if key not in before[unit.id].obeys and key in share.ids]:
            yield f"{unit.id} now obeys {', '.join(gained)}. Say in its `checks` what it must then do."


def apply(blueprint: Blueprint, scope: Scope, written: Sequence[replies.Units]) -> None:
    """Each new unit gets its id after those that it needs."""
    drafts = {
        unit.id if unit.id in blueprint.units or unit.id == SET_UP else f"{place} {unit.id}": (place, unit)
        for place, reply in enumerate(written)
        for unit in reply.units
    }
    holders = {key: unit.id for key, unit in blueprint.holders().items()}
    holders |= {key: label for label, (_, unit) in drafts.items() for key in unit.requirements}
    set_up = next((key for key, unit in blueprint.units.items() if unit.sets_up), SET_UP if SET_UP in drafts else None)
    removals = blueprint.open_removals()

    def needs_of(label: str, place: int, unit: replies.Unit) -> list[str]:
        named = (set_up if need == SET_UP else holders.get(need, need) for need in unit.needs)
        known = (
            next((n for n in (f"{place} {need}", need) if n in drafts or n in blueprint.units), None) for need in named
        )
        needs = [need for need in known if need and need != label]
        if label in blueprint.units:
            return [*blueprint.units[label].depends_on, *needs]
        needs = needs or [set_up] * (set_up not in (None, label))  # type: ignore[list-item]
        return [*needs, *(key for key, module in removals.items() if module == unit.module)]

    ids: dict[str, str] = {}
    for label, needs in graph.untangled({label: needs_of(label, *draft) for label, draft in drafts.items()}).items():
        unit, depends_on = drafts[label][1], tuple(ids.get(need, need) for need in needs)
        if label not in blueprint.units:
            former = (scope.former.get(key) for key in (label, *unit.requirements))
            ids[label] = (
                next((key for key in former if key and key not in blueprint.units), None) or blueprint.next_unit_id()
            )
            _add_blank(blueprint, ids[label], sets_up=label == SET_UP)
        _write(blueprint, scope, ids.get(label, label), unit, depends_on)
    for key in drafts:
        unit_ = blueprint.units[ids.get(key, key)]
        for need in unit_.depends_on:
            blueprint.link(unit_.module, blueprint.units[need].module)


def _add_blank(blueprint: Blueprint, key: str, *, sets_up: bool) -> None:
    blueprint.add_unit(key, Contract(goal=""), title="", module="", depends_on=(), sets_up=sets_up)


def _write(blueprint: Blueprint, scope: Scope, key: str, reply: replies.Unit, depends_on: tuple[str, ...]) -> None:
    """What the reply leaves out stays, and so does what a person wrote."""
    old = blueprint.units[key]
    if key == reply.id and key not in scope.to_revise:
        reply = _amended(old, reply)
    given = {
        **filled(title=reply.title, module=reply.module, goal=reply.goal),
        "depends_on": depends_on,
        "obeys": reply.obeys,
        "checks": reply.checks,
    }
    if reply.interfaces is not None:
        given["interfaces"] = tuple(Operation(**dict(interface)) for interface in reply.interfaces)
    if reply.entities is not None:
        given["data"] = tuple(Entity(name=name, fields=()) for name in reply.entities)
    fields = {name: value for name, value in given.items() if value is not None and name not in old.edited}
    terms = {name: fields.pop(name) for name in fields.keys() & Contract.model_fields.keys()}
    ids = tuple(dict.fromkeys((*old.requirement_ids, *reply.requirements)))
    contract = scope.survey.brought_up_to_date(old.model_copy(update={"requirement_ids": ids}))
    blueprint.change_unit(key, contract.model_copy(update=terms), **fields)
    if (was := blueprint.before.units.get(key)) and was.contract_hash == blueprint.units[key].contract_hash:
        blueprint.change_unit(key, rev=was.rev)


def _amended(old: Unit, reply: replies.Unit) -> replies.Unit:
    """The model has not seen all of the unit, so what it gives is added, or replaces its namesake."""
    offered = [replies.Interface(**dict(operation)) for operation in old.contract.interfaces]
    places = {name_of(interface.signature): place for place, interface in enumerate(offered)}
    for new in reply.interfaces or ():
        if (place := places.get(name_of(new.signature))) is None:
            offered.append(new)
        else:
            offered[place] = replies.Interface(signature=new.signature, purpose=new.purpose or offered[place].purpose)
    obeys = tuple(dict.fromkeys((*old.obeys, *(reply.obeys or ()))))
    checks = tuple(dict.fromkeys((*old.contract.checks, *(reply.checks or ()))))
    return reply.model_copy(update={"interfaces": tuple(offered), "checks": checks, "obeys": obeys})


def name_of(signature: str) -> str:
    """Without its inputs and its result."""
    return _DETAIL.sub("", signature)


def _placing_faults(blueprint: Blueprint, share: Share, reply: replies.Units) -> Iterator[str]:
    held = {key: unit.id for key, unit in blueprint.holders().items()}
    placed = [(key, unit.id) for unit in reply.units for key in unit.requirements if held.get(key) != unit.id]
    homes, own = dict(placed), set(share.ids)
    if missing := [key for key in share.ids if key not in homes]:
        yield f"No unit has {', '.join(missing)} among its `requirements`."
    for key, times in Counter(key for key, _ in placed).items():
        if key not in own:
            yield f"{homes[key]} holds {key}, which is not among those to place. A unit can `obey` or `need` it."
        elif times > 1:
            yield f"{key} is in {times} units. One holds it, and the others `obey` it."
    for ids in ([requirement.id for requirement in story] for story in share.stories):
        if len({homes[key] for key in ids if key in homes}) > 1:
            yield f"{', '.join(ids)} share their criteria, so one unit must hold them all."
    if share.sets_up != any(unit.id == SET_UP for unit in reply.units):
        yield f"Give the unit {SET_UP}." if share.sets_up else f"Give no unit {SET_UP}: that is not this draft's work."


def _naming_faults(blueprint: Blueprint, scope: Scope, share: Share, reply: replies.Units) -> Iterator[str]:
    yield from repeated("unit", (unit.id for unit in reply.units))
    may_need = {*blueprint.units, *blueprint.holders(), *share.ids, *(unit.id for unit in reply.units), SET_UP}
    may_need |= {requirement.id for requirement in share.earlier}
    for unit in reply.units:
        if unit.id in blueprint.units and unit.id not in share.to_revise:
            if not (share.is_patch and blueprint.uses_altered_entity(blueprint.units[unit.id])):
                yield f"{unit.id} is not open to change. Put new work in a new unit, such as N1, that needs it."
            elif unit != replies.Unit(id=unit.id, interfaces=unit.interfaces, checks=unit.checks, obeys=unit.obeys):
                yield f"{unit.id} is not in `to_revise`, so give only its `interfaces`, `checks` or `obeys`."
        elif unit.id not in blueprint.units:
            yield from _new_unit_faults(unit)
        yield from unknown(f"The module of {unit.id}", filter(None, [unit.module]), blueprint.modules, "on the map")
        if blueprint.entities or blueprint.conventions:
            yield from unknown(f"`entities` of {unit.id}", unit.entities or (), blueprint.entities, "in the data model")
        yield from unknown(f"`obeys` of {unit.id}", unit.obeys or (), scope.survey.wanted, "a requirement in scope")
        yield from unknown(f"`needs` of {unit.id}", unit.needs, may_need, "a unit or requirement that it can wait for")


def _new_unit_faults(unit: replies.Unit) -> Iterator[str]:
    wanted = ("title", "module", "goal", "checks" if unit.id == SET_UP else "requirements")
    if missing := [name for name in wanted if not getattr(unit, name)]:
        yield f"{unit.id} is new, so it needs {', '.join(missing)}."
