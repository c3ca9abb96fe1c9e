"""Chooses what goes into a unit's context package."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from devloop.bus.connection import Bus
from devloop.contracts.context import Answer, ContextPackage, Decision
from devloop.contracts.design import Unit
from devloop.contracts.design_views import EntityDiff
from devloop.contracts.prd import Persona, Requirement, Term, View
from devloop.project.actions import adr_view
from devloop.project.contract import held, lines
from devloop.project.data_model import diff_entity, entities_of, entity_before, referred_to
from devloop.project.design import Design
from devloop.project.design_views import unit_views
from devloop.project.prd import Prd
from devloop.project.state import Project
from devloop.text.size import estimate_tokens
from devloop.text.words import search_terms
from devloop_gateway.linked import CLAIM_SECONDS, files_of_unit
from devloop_gateway.queue.context_file import entry_markdown, heading, markdown
from devloop_gateway.queue.context_units import dependencies, dependents

T = TypeVar("T")

# Past this many of one kind, an agent would not read them, whatever the budget.
MOST_OF_A_KIND = 40
LONGEST_REPORT = 2_000
MOST_USERS = 8
NEAREST_QUALITIES = 8


async def context_package(
    bus: Bus, project: Project, unit: Unit, budget: int, patience: float = CLAIM_SECONDS
) -> ContextPackage:
    design, key, progress = project.design, project.key, project.work.progress(unit.id)
    (view,), prd = unit_views(design, project.work, [unit]), design.prd
    nearest = _ranker(unit)
    adrs = [adr_view(project.work, one) for one in design.adrs.values()]
    current, stated = project.prd.standing(Requirement), {*unit.requirement_ids, *unit.obeys}
    others = [other for other in current.values() if other.kind != "functional" and other.id not in stated]
    entities = {entity.name: entity for entity in entities_of(unit, design)}
    own = set(unit.requirement_ids)
    direct, indirect = dependencies(design, project.work, unit)
    core = ContextPackage(
        product=prd.title,
        summary=project.prd.summary,
        users=_users(prd)[:MOST_USERS],
        unit_id=unit.id,
        title=unit.title,
        module=design.modules[unit.module],
        contract=unit.contract,
        contract_hash=unit.contract_hash,
        redo=view.redo,
        design_conventions=design.conventions,
        entities=tuple(entities.values()),
        entity_changes=_entity_changes(project, unit),
        obeys=held(current[key] for key in unit.obeys if key in current and key not in unit.requirement_ids),
        qualities=held(_qualities(project, unit, nearest(others, lambda other: other.text))),
    )
    said = " ".join(
        [*(asked.text for asked in unit.contract.requirements), *unit.contract.acceptance_criteria]
    ).casefold()
    asked = progress.answers and progress.answers[-1][0] == progress.detail
    report = "" if progress.status == "passed" or asked else progress.detail
    memories = await bus.memory.all(key.cid)
    files = await files_of_unit(bus, project, unit.id, patience)
    offered: dict[str, Sequence[object]] = {
        "answers": [
            Answer(question=question, answer=await bus.blobs.text_of(key, answer))
            for question, answer in reversed(progress.answers)
        ],
        "last_report": [report[-LONGEST_REPORT:]] if report else [],
        "constraints": nearest((one.text for one in others if one.kind == "constraint"), str),
        "related_entities": [design.entities[name] for name in _related(design, unit) if name not in entities],
        "dependencies": direct,
        "files": files or (),
        "screens": list(_screens(prd, unit)),
        "insights": [note.text for note in design.insights.values() if not own.isdisjoint(note.requirement_ids)],
        "decisions": nearest(
            (Decision(**dict(one)) for one in adrs if one.status in ("proposed", "accepted")), lambda one: one.decision
        ),
        # What this project said itself is among its constraints, and may have changed since.
        "conventions": nearest((one.text for one in memories if key.pid not in one.projects), str),
        "terms": [
            f"{one.name}: {one.definition}"
            for one in prd.active(Term)
            if one.definition and not one.outdated and one.name.casefold() in said
        ],
        "indirect_dependencies": indirect,
        "dependents": dependents(design, unit),
        "out_of_scope": nearest((one.text for one in others if one.kind == "out_of_scope"), str),
    }
    return _filled(core.model_copy(update={"files_missing": files is None}), offered, budget)


def _users(prd: Prd) -> list[str]:
    told = ((persona.name, "" if persona.outdated else persona.description) for persona in prd.active(Persona))
    personas = [": ".join(filter(None, pair)) for pair in told]
    return personas or list(dict.fromkeys(asked.actor for asked in prd.active(Requirement) if asked.actor))


def _screens(prd: Prd, unit: Unit) -> Iterator[str]:
    for view in (view for view in prd.active(View) if view.kind == "screen" and not view.outdated):
        for element in (element for element in view.elements if set(element.requirement_ids) & {*unit.requirement_ids}):
            items = f": {', '.join(element.items)}" if element.items else ""
            yield f"{view.name}, {element.kind} “{element.label}”{items}"


def _related(design: Design, unit: Unit) -> list[str]:
    """The entities that its own refer to, that its contract mentions, or that its direct dependencies use."""
    if unit.sets_up:
        return list(design.entities)  # It may make the whole schema.
    referred = (name for entity in entities_of(unit, design) for name in referred_to(entity, design.entities))
    words = set(re.findall(r"\w+", " ".join(lines(unit.contract)), re.ASCII))
    used = (entity.name for key in unit.depends_on for entity in entities_of(design.units[key], design))
    return list(dict.fromkeys([*referred, *(name for name in design.entities if name in words), *used]))


def _qualities(project: Project, unit: Unit, nearest_first: Sequence[Requirement]) -> list[Requirement]:
    """The non-functional requirements that the design has not weighed for this unit."""
    designed_from = project.editions[unit.rev - 1].change.prd_rev
    # Only a design with a data model says which of them a unit obeys.
    always = 0 if project.design.entities or project.design.conventions else NEAREST_QUALITIES
    qualities = (quality for quality in nearest_first if quality.kind == "non_functional")
    return [quality for place, quality in enumerate(qualities) if place < always or quality.rev > designed_from]


def _entity_changes(project: Project, unit: Unit) -> list[EntityDiff]:
    """What changed in the unit's entities, in the revisions that changed its contract since it last passed."""
    progress, entities = project.work.progress(unit.id), project.design.entities
    if progress.status == "passed" or not project.work.passes:
        return []  # No code is left to migrate, and an older definition would only mislead.
    named = {entity.name for entity in unit.contract.data}
    changed_in: dict[str, int] = {}
    for edition in reversed(project.editions[project.work.first_built_rev :]):
        change, before = edition.change, edition.replaced.get(unit.id)
        if before or unit.id in edition.diff.added:
            named_before = {entity.name for entity in before.contract.data} if before else set()
            changed_in |= {entity.name: change.rev for entity in change.entities if entity.name in named}
            changed_in |= {name: change.rev for name in change.removed_entities if name in named | named_before}
            if not before or before.contract == progress.built:
                break
    diffs = (
        diff_entity(name, entity_before(project.editions, rev, name), entities.get(name))
        for name, rev in changed_in.items()
    )
    return [diff for diff in diffs if diff]


def _filled(core: ContextPackage, offered: dict[str, Sequence[object]], budget: int) -> ContextPackage:
    total = sum(map(len, offered.values()))
    room = budget - estimate_tokens(markdown(core.model_copy(update={"omitted": total})))
    chosen: dict[str, tuple[object, ...]] = dict.fromkeys(offered, ())
    for name, entries in offered.items():
        for entry in entries[:MOST_OF_A_KIND]:
            cost = estimate_tokens(f"{'' if chosen[name] else heading(name)}\n\n\n\n{entry_markdown(entry)}\n")
            if cost <= room:
                chosen[name], room = (*chosen[name], entry), room - cost
    package = core.model_copy(update={**chosen, "omitted": total - sum(map(len, chosen.values()))})
    return package.model_copy(update={"tokens": estimate_tokens(markdown(package))})


def _ranker(unit: Unit) -> Callable[[Iterable[T], Callable[[T], str]], list[T]]:
    words = set(search_terms(" ".join([unit.module, unit.title, *(one.text for one in unit.contract.requirements)])))
    return lambda entries, text: sorted(entries, key=lambda one: -len(words.intersection(search_terms(text(one)))))
