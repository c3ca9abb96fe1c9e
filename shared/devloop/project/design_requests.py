"""The rules for what people ask of a design."""

from collections import Counter
from collections.abc import Sequence

from devloop.contracts import events
from devloop.contracts.design import Unit
from devloop.contracts.design_commands import ModuleEntry
from devloop.project import graph
from devloop.project.design import Design
from devloop.project.errors import NotFound, Refused, Superseded, Unsound
from devloop.project.pending import is_design_due
from devloop.project.requests import check_answer, check_room
from devloop.project.state import Project


def receive(project: Project, request: events.DesignRequest) -> events.DesignRequest:
    if isinstance(request, events.ModuleMapEdited):
        check_map(request.modules)
    check_room(project, request.call_id)
    if not project.prd_rev:
        raise Refused("There is no PRD to design for.", remedy="Send a brief first.")
    if request.answers:
        check_answer(project, request.answers, None)
    check_edit(project.design, request)
    is_edit = isinstance(request, events.ModuleMapEdited | events.UnitEdited)
    if is_edit and project.design_queue and project.design_queue[0].phase == "waiting":
        raise Refused("The design waits for a draft.", remedy="Have it answered or cancel its run, and edit then.")
    return request


def request_patch(project: Project, call_id: str) -> events.DesignRequested:
    if not is_design_due(project):
        raise Superseded("No patch is due.")
    return events.DesignRequested(call_id=call_id, origin=project.publications[-1].revision.change.origin)


def check_map(modules: Sequence[ModuleEntry]) -> None:
    names = [name for one in modules for name in dict.fromkeys([one.name, *one.replaces])]
    for name, times in Counter(names).items():
        if times > 1:
            raise Unsound(f"The map names {name} {times} times.", remedy="Name each module once.", path=(name,))
    holders: dict[str, str] = {}
    for one in modules:
        for path in one.paths or ():
            if (holder := holders.setdefault(path, one.name)) != one.name:
                cause = f"{holder} and {one.name} both claim {path}."
                raise Unsound(cause, remedy="Leave it to one of them.", path=(holder, one.name))
    _check_graph({one.name: one.depends_on for one in modules})


def check_edit(design: Design, request: events.DesignRequest) -> None:
    """Asked when the edit arrives, and again at its turn, since runs ahead of it may have changed the design."""
    if isinstance(request, events.ModuleMapEdited):
        if request.base_version not in (None, design.map_version):
            cause = f"The module map is at version {design.map_version}, not {request.base_version}."
            raise Refused(cause, remedy="Read it again, and edit that.")
        for module in request.modules:
            for old in (old for old in module.replaces if old not in design.modules):
                cause = f"{module.name} replaces {old}, which does not exist."
                raise Unsound(cause, remedy="Name a module of the current map.", path=(module.name, old))
    elif isinstance(request, events.UnitEdited):
        unit, fields = current_unit(design, request.unit_id, request.contract_hash), request.fields
        unhashed = (name for name in ("title", "module", "depends_on") if name in unit.edited)
        lost = [name for name in unhashed if getattr(fields, name) not in (None, getattr(unit, name))]
        if lost and request.base_rev < unit.edited_in:
            cause = f"Someone set the {lost[0]} of {unit.id} by design revision {unit.edited_in}."
            raise Refused(cause, remedy=f"Read it again. To replace theirs, add base_rev: {design.rev}.")
        if fields.module and fields.module not in design.modules:
            cause = f"The module map has no {fields.module}."
            raise Unsound(cause, remedy="Name a module of GET /architecture.", path=(unit.id, fields.module))
        if fields.depends_on is not None:
            _check_graph(graph.graph_of(design.units) | {unit.id: fields.depends_on})


def unit_of(design: Design, key: str) -> Unit:
    if key not in design.units:
        raise NotFound(f"The design has no unit {key[:80]}.", remedy="List the units; a removed one is in the history.")
    return design.units[key]


def current_unit(design: Design, key: str, contract_hash: str) -> Unit:
    if (unit := unit_of(design, key)).contract_hash != contract_hash:
        cause = f"That is not the hash of the contract that {key} has had since design revision {unit.rev}."
        raise Refused(cause, remedy="Read the unit again, and work from its contract.")
    return unit


def _check_graph(dependencies: graph.Graph) -> None:
    for fault in graph.faults(dependencies):
        remedy = "Drop one of those dependencies." if fault.rule == "no_cycle" else "Add it, or drop the dependency."
        raise Unsound(fault.message, remedy=remedy, path=fault.path)
