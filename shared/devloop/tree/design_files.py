"""What a design adds to a project's folder."""

from dataclasses import replace
from functools import partial

from pydantic_core import to_json

from devloop.project.design import Edition
from devloop.project.design_views import unit_views
from devloop.project.state import Project
from devloop.sdd.book import archived_units
from devloop.sdd.sheet import mark_of
from devloop.sdd.site import Drawn, revision_identity, sdd_files


def snapshot(project: Project) -> Project:
    """A copy from which a thread can draw the design while the project moves on."""
    return replace(
        project,
        work=project.work.snapshot(),
        editions=project.editions.copy(),
        publications=project.publications.copy(),
        interventions=project.interventions.copy(),
        design_queue=project.design_queue.copy(),
    )


def design_files(project: Project) -> dict[str, Drawn | bytes]:
    files = {f"sdd/{path}": file for path, file in sdd_files(project).items()} | unit_history(project)
    if (design := project.design).rev:
        modules = pretty({"version": design.map_version, "modules": list(design.modules.values())})
        return files | {"units.json": _units(project), "module-map.json": modules}
    return files


def unit_history(project: Project) -> dict[str, Drawn]:
    return {
        path: Drawn(partial(mark_of, revision_identity(edition)), partial(_archived, edition, key))
        for edition in project.editions
        for key, path in archived_units(edition).items()
    }


def pretty(value: dict[str, object]) -> bytes:
    return to_json(value, indent=2) + b"\n"


def _archived(edition: Edition, key: str) -> bytes:
    return pretty({**vars(edition.replaced[key]), "replaced_in": edition.change.rev, "replaced_at": edition.ts})


def _units(project: Project) -> Drawn:
    design, work = project.design, project.work

    def mark() -> str:
        # Within a revision, the contract that last passed changes only by becoming the unit's own.
        states = {
            key: vars(one)
            | {"built": one.built == design.units[key].contract, "lease": one.lease and one.lease.executor}
            for key, one in work.units.items()
        }
        return mark_of([revision_identity(project.editions[-1]), states])

    def draw() -> bytes:
        units = unit_views(design, work, design.units.values())
        return pretty({"design_rev": design.rev, "prd_rev": design.prd.rev, "units": units})

    return Drawn(mark, draw)
