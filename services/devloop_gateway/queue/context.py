"""Chooses what goes into a unit's context package."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from devloop.bus.connection import Bus
from devloop.contracts.context import Answer, ContextPackage, Decision, Neighbour
from devloop.contracts.design import Unit
from devloop.contracts.prd import Requirement, Term
from devloop.project.actions import adr_view
from devloop.project.design import Design
from devloop.project.design_views import unit_views
from devloop.project.state import Project
from devloop.text.size import estimate_tokens
from devloop.text.words import search_terms
from devloop_gateway.linked import CLAIM_SECONDS, files_of_unit
from devloop_gateway.queue.context_file import entry_markdown, heading, markdown

T = TypeVar("T")

# Past this many of one kind, an agent would not read them, whatever the budget.
MOST_OF_A_KIND = 40
LONGEST_REPORT = 2_000


async def context_package(
    bus: Bus, project: Project, unit: Unit, budget: int, patience: float = CLAIM_SECONDS
) -> ContextPackage:
    design, key, progress = project.design, project.key, project.work.progress(unit.id)
    (view,), prd = unit_views(design, project.work, [unit]), design.prd
    nearest = _ranker(unit)
    adrs = [adr_view(project.work, one) for one in design.adrs.values()]
    others = [one for one in prd.active(Requirement) if one.kind != "functional" and one.id not in unit.requirement_ids]
    said = " ".join(one.text for one in unit.contract.requirements).casefold()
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
        "dependencies": [_neighbour(design.units[one]) for one in unit.depends_on],
        "files": files or (),
        "decisions": nearest(
            (Decision(**dict(one)) for one in adrs if one.status in ("proposed", "accepted")), lambda one: one.decision
        ),
        # What this project said itself is among its constraints, and may have changed since.
        "conventions": nearest((one.text for one in memories if key.pid not in one.projects), str),
        "terms": [
            f"{one.name}: {one.definition}"
            for one in prd.active(Term)
            if one.definition and one.name.casefold() in said
        ],
        "dependents": list(islice(map(_neighbour, _dependents(design, unit)), MOST_OF_A_KIND)),
        "out_of_scope": nearest((one.text for one in others if one.kind == "out_of_scope"), str),
    }
    core = ContextPackage(
        product=prd.title,
        unit_id=unit.id,
        title=unit.title,
        module=design.modules[unit.module],
        contract=unit.contract,
        contract_hash=unit.contract_hash,
        redo=view.redo,
        files_missing=files is None,
    )
    return _filled(core, offered, budget)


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


def _dependents(design: Design, unit: Unit) -> Iterable[Unit]:
    return (one for one in design.units.values() if unit.id in one.depends_on and not one.removes)


def _neighbour(unit: Unit) -> Neighbour:
    offers = {"interfaces": unit.contract.interfaces, "data": unit.contract.data}
    return Neighbour(id=unit.id, title=unit.title, module=unit.module, **offers)
