"""What a context package says of other units."""

from devloop.contracts.context import Dependency, Neighbour
from devloop.contracts.design import Unit
from devloop.project.design import Design
from devloop.project.work import Changed, Work

REPORT_CHARACTERS = 2_000
MOST_FILES = 20


def dependencies(design: Design, work: Work, unit: Unit) -> tuple[list[Dependency], list[Dependency]]:
    """The direct ones with the set-up unit, and the indirect ones, nearest first."""
    direct = list(dict.fromkeys([*unit.depends_on, *_set_up_before(design, unit)]))
    found, seen = list(direct), {unit.id, *direct}
    for key in found:
        further = [other for other in design.units[key].depends_on if other not in seen]
        seen.update(further)
        found += further
    described = [_dependency(design.units[key], work) for key in found]
    return described[: len(direct)], described[len(direct) :]


def dependents(design: Design, unit: Unit) -> list[Neighbour]:
    """With a data model, what they offer and store asks nothing of this unit, so they are only named."""
    return [
        _neighbour(other).model_copy(update={"interfaces": (), "data": ()} if design.entities else {})
        for other in design.units.values()
        if unit.id in other.depends_on and not other.removes
    ]


def _set_up_before(design: Design, unit: Unit) -> list[str]:
    """The id of the unit that sets the project up, if the design has one and it is not this unit."""
    roots = [other for other in design.units.values() if not (other.depends_on or other.removes)]
    # After a redraft, units of the earlier design may come before it.
    set_up = min(roots, key=lambda root: bool(root.requirement_ids), default=unit)
    return [set_up.id] if design.conventions and set_up.id != unit.id else []


def _neighbour(unit: Unit) -> Neighbour:
    offers = {"interfaces": unit.contract.interfaces, "data": unit.contract.data}
    return Neighbour(id=unit.id, title=unit.title, module=unit.module, **offers)


def _dependency(unit: Unit, work: Work) -> Dependency:
    progress, changed = work.progress(unit.id), work.changed.get(unit.id, Changed())
    if progress.status != "passed":
        return Dependency(**dict(_neighbour(unit)), status=progress.status)
    paths = [file.path for file in sorted(changed.files, key=lambda file: file.kind == "test")]
    report = progress.detail.strip()
    return Dependency(
        **dict(_neighbour(unit)),
        status="passed",
        report=report[:REPORT_CHARACTERS] + "…" * (len(report) > REPORT_CHARACTERS),
        commit=progress.commit,
        files=paths[:MOST_FILES],
        files_omitted=len(paths[MOST_FILES:]) + changed.more,
    )
