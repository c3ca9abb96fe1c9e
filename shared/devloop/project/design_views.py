"""A design and the work on it, as callers see them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from devloop.contracts.design import Unit
from devloop.contracts.design_views import Architecture, Mismatch, ModuleMap, TraceRow, UnitView
from devloop.contracts.prd import Requirement, Story
from devloop.contracts.runs import Intervention
from devloop.project.actions import adr_view
from devloop.project.contract import plain, redo
from devloop.project.design import Design
from devloop.project.errors import NotFound
from devloop.project.graph import graph_of, reachable
from devloop.project.prd import Prd
from devloop.project.state import Project
from devloop.project.stories import modules_of
from devloop.project.work import Changed, Work

_MESSAGES = {
    "module_missing": "{about} lists {names}, which the module map no longer has. Assign it again.",
    "no_module": "{about} lists no module.",
    "against_map": "{about} depends on a unit of {names}, which its module does not depend on.",
    "edit_outdated": "The requirements of {about} changed after a person edited its contract. Check the edit.",
    "disputed": "{about} waits for a decision. What it holds back is not designed.",
    "needs_model": "The {about} study was asked for, and needs a model. Use the claude or openai engine.",
}


def unit_views(design: Design, work: Work, units: Iterable[Unit]) -> list[UnitView]:
    changes = dict.fromkeys(design.diff.added, "added") | dict.fromkeys(design.diff.changed, "changed")

    def view(unit: Unit) -> UnitView:
        progress = work.progress(unit.id)
        return UnitView(
            **vars(unit),
            status=progress.status,
            change=changes.get(unit.id, "unchanged"),
            detail=progress.detail,
            flagged_by=progress.flagged_by,
            executor=progress.lease.executor if progress.lease else None,
            evidence=progress.evidence,
            passed_commit=progress.commit,
            redo=redo(progress.built, unit.contract) if progress.built and progress.status != "passed" else None,
        )

    return list(map(view, units))


def architecture(project: Project) -> Architecture:
    design = project.design
    return Architecture(
        design_rev=design.rev,
        prd_rev=design.prd.rev,
        version=design.map_version,
        engine=design.engine,
        modules=tuple(design.modules.values()),
        entities=tuple(design.entities.values()),
        conventions=design.conventions,
        adrs=tuple(adr_view(project.work, adr) for adr in design.adrs.values()),
        insights=tuple(design.insights.values()),
        warnings=tuple(mismatches(design, project.work, project.interventions.values())),
        studies=tuple(design.studies.values()),
    )


def mismatches(design: Design, work: Work, waiting: Iterable[Intervention]) -> Iterator[Mismatch]:
    def found(code: str, about: str, names: Sequence[str] = ()) -> Mismatch:
        message = _MESSAGES[code].format(about=about, names=", ".join(names))
        return Mismatch(code=code, about=about, names=names, message=message)

    modules = graph_of(design.modules)
    may_use = cache(lambda name: reachable(modules, [name]))
    yield from (found("disputed", one.id, one.requirement_ids) for one in waiting if one.reason == "prd_conflict")
    for story in design.prd.active(Story):
        if not (listed := modules_of(work, design, story.id)):
            yield found("no_module", story.id)
        elif missing := [name for name in listed if name not in modules]:
            yield found("module_missing", story.id, missing)
    for unit in design.units.values():
        if unit.needs_review:
            yield found("edit_outdated", unit.id, unit.requirement_ids)
        used = {design.units[key].module for key in unit.depends_on}
        if not unit.removes and (foreign := sorted(used - may_use(unit.module))):
            yield found("against_map", unit.id, foreign)
    for study in design.studies.values():
        if study.verdict == "enabled" and (study.unread or not study.done):
            yield found("needs_model", study.method)


def trace(prd: Prd, design: Design, work: Work, requirements: Iterable[Requirement]) -> list[TraceRow]:
    def row(one: Requirement) -> TraceRow:
        unit = design.holders.get(one.id)
        designed = unit and plain(design.prd.all(Requirement)[one.id].text) == plain(one.text)
        status = work.progress(unit.id).status if unit and designed else "undesigned"
        changed = work.changed.get(unit.id if unit else "", Changed())
        return TraceRow(
            requirement_id=one.id,
            text=one.text,
            kind=one.kind,
            source=one.source,
            story_ids=tuple(story.id for story in prd.stories_of.get(one.id, ())),
            module_ids=(unit.module,) if unit else (),
            unit_ids=(unit.id,) if unit else (),
            status="out_of_scope" if one.kind == "out_of_scope" else status,
            code=changed.files,
            code_omitted=changed.more,
        )

    return list(map(row, requirements))


def design_at(project: Project, rev: int) -> Design:
    if not 1 <= rev <= project.design.rev:
        raise NotFound(f"There is no design revision {rev}.", remedy=f"The latest is {project.design.rev}.")
    prd, design = Prd(), Design()
    for publication in project.publications[: project.editions[rev - 1].change.prd_rev]:
        prd = prd.after(publication.revision.change)
    for edition in project.editions[:rev]:
        design = design.after(edition.change, prd)
    return design


def module_map(project: Project, version: int | None) -> ModuleMap:
    versions = [one for one in project.editions if one.change.modules or one.change.removed_modules]
    version = len(versions) if version is None else version
    if not 1 <= version <= len(versions):
        remedy = f"The latest is {len(versions)}." if versions else "Accept the handoff first."
        raise NotFound(f"The module map has no version {version}.", remedy=remedy)
    edition = versions[version - 1]
    design = project.design if version == len(versions) else design_at(project, edition.change.rev)
    return ModuleMap(
        version=version,
        design_rev=edition.change.rev,
        origin=edition.change.origin,
        ts=edition.ts,
        modules=tuple(design.modules.values()),
    )
