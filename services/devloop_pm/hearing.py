"""The first half of a run: from a request to the agenda that it sets."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from devloop.contracts import events
from devloop.contracts.assessment import Assessment, Intake
from devloop.contracts.prd import Feature, Persona, Requirement, Term, View
from devloop.contracts.runs import MemoryUse
from devloop.project.prd import Prd
from devloop.project.requests import editable
from devloop.text.phrases import Words
from devloop.text.statements import split_statements
from devloop.tree.openspec.imports import is_import
from devloop_pm import decisions, reviews
from devloop_pm.agenda import Agenda, agenda_of
from devloop_pm.drafts import NO_PLAN
from devloop_pm.edits import edit_agenda
from devloop_pm.engine import Engine
from devloop_pm.importing import import_intake
from devloop_pm.intake import check_length, make_intake
from devloop_pm.material import Asked, Brief, Known
from devloop_pm.redraft import redraft_agenda
from devloop_pm.reporter import Reporter
from devloop_pm.resent.differences import Differences
from devloop_pm.sorted_statements import sorting_agenda
from devloop_pm.specs.planning import plan_brief
from devloop_pm.weighing import shortlist_of

NEAREST = 8
LONGEST_QUESTION = 1000


def known(prd: Prd) -> Known | None:
    if not prd.rev:
        return None
    shortlist = cache(lambda: shortlist_of(prd))
    return Known(
        prd=prd,
        title=prd.title,
        features=prd.all(Feature),
        actors=[one.name for one in prd.active(Persona)],
        terms=[one.name for one in prd.active(Term)],
        views=list(prd.active(View)),
        nearest=lambda text: [prd.all(Requirement)[key] for key in shortlist().nearest(text, NEAREST)],
    )


async def hear(reporter: Reporter, engine: Engine, say: Words, text: str, memories: Sequence[MemoryUse]) -> Agenda:
    project, request = reporter.project, reporter.run.request
    prd = project.prd

    async def take_in(*, planned: bool = True, edits: str = "", answering: Asked | None = None) -> Intake:
        statements = await asyncio.to_thread(split_statements, text)
        brief = Brief(text, statements, say.language, name=project.settings.name or "", known=known(prd))
        if isinstance(request, events.RequirementReceived) and request.filename and is_import(text):
            return await asyncio.to_thread(import_intake, request, brief, prd, list(project.runs))
        await asyncio.to_thread(check_length, statements)
        copy = Differences(prd, statements)
        if isinstance(request, events.RequirementReceived):
            changes = [publication.revision.change for publication in project.publications]
            await asyncio.to_thread(copy.compare, list(project.runs), request.filename, changes)
        brief = replace(
            brief,
            filename=request.filename,
            settled=copy.settled,
            sorted_as=copy.sorted_as,
            lost=copy.lost,
            is_resent=bool(copy.resent),
            edits=edits,
            conventions={memory.id: memory.text for memory in memories},
            asked=answering,
        )
        plan = NO_PLAN
        if planned and len(copy.settled) < len(statements):
            plan = await (engine.plan(brief) if edits else plan_brief(engine, brief))
        return await asyncio.to_thread(make_intake, request, brief, plan, copy)

    match request:
        case events.RequirementReceived():
            asked = project.interventions.get(request.answers or "") or project.work.asked.get(request.answers or "")
            agenda = agenda_of(await take_in(answering=_asked(asked) if asked else None))
            agenda.answers = asked.id if asked and asked.reason == "assumption" else ""
            agenda.reviews_additions = bool(asked and asked.unit_id)
            return agenda
        case events.RedraftRequested():
            return await redraft_agenda(reporter, engine, request, Brief("", (), say.language, known=known(prd)))
        case events.SortingReceived():
            return await sorting_agenda(reporter, engine, request, Brief("", (), say.language, known=known(prd)))
        case events.EditReceived():
            item = editable(prd, request)
            reworded = isinstance(item, Requirement) and text != item.text
            return edit_agenda(
                prd, item, request, text, await take_in(planned=reworded, edits=item.id) if text else None
            )
        case events.DecisionReceived():
            asked = project.interventions.get(request.answers or "")
            if asked is None or asked.dispute is None:
                return Agenda()
            held = Assessment.model_validate_json(await reporter.fetch(project.runs[asked.call_id].assessment or ""))
            dispute = held.disputes[asked.dispute]
            question = Asked("review", reviews.question(say, dispute), asked.requirement_ids)
            answer = await take_in(answering=question) if text and not request.lines else None
            return decisions.decide(say, prd, held, dispute, request, text, answer)


def _asked(asked: events.InterventionNeeded) -> Asked:
    ids = asked.requirement_ids
    if asked.reason == "assumption":
        return Asked("assumption", f"{asked.questions[0]} (The proposed answer is {ids[0]}.)", ids)
    if asked.unit_id:
        return Asked("unit", (asked.detail or asked.questions[0])[-LONGEST_QUESTION:], ids)
    # The text is the first one again, with the answer after it.
    return Asked("clarification", "", ids)
