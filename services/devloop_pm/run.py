"""One PM run, up to its proposal: hear, weigh, draft the chapters, render."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from devloop.bus.blobs import digest
from devloop.contracts import events
from devloop.contracts.assessment import Assessment, Intake
from devloop.contracts.runs import MemoryUse, Mode, Option
from devloop.text.language import detect_language
from devloop.text.phrases import Words, shorten
from devloop_pm import revising
from devloop_pm.agenda import Agenda, Verdict
from devloop_pm.amendment import Amendment
from devloop_pm.engine import Engine
from devloop_pm.hearing import hear
from devloop_pm.memory import recall
from devloop_pm.pages.render import render
from devloop_pm.reporter import FIRST_STEPS, LAST_STEPS, Reporter
from devloop_pm.weighing import weigh
from devloop_pm.words import words

LONGEST_SHOWN = 20_000


async def run_words(reporter: Reporter) -> Words:
    if language := reporter.project.language:
        return words(language)
    text = await reporter.text_of(reporter.run.request)
    return words(await asyncio.to_thread(detect_language, text))


async def draft(reporter: Reporter, engine: Engine) -> None:
    project, request, call_id = reporter.project, reporter.run.request, reporter.call_id
    prd, say = project.prd, await run_words(reporter)
    mode: Mode = "resume" if request.resumes else "incremental" if prd.rev else "init"
    await reporter.start(mode, engine.name)
    await reporter.plan(say, FIRST_STEPS)
    await reporter.step("plan", "doing")
    text = await reporter.text_of(request)
    memories = await _memories(reporter, text) if text else ()
    agenda = await hear(reporter, engine, say, text, memories)
    revising.check_room(prd, agenda)
    await reporter.step("plan", "done", written=False)

    if _names_nothing(reporter, agenda):
        return await _ask(reporter, say, agenda.intakes[-1])
    await reporter.step("compare", "doing")
    verdict = await weigh(engine, say, prd, agenda, memories)
    waiting = {held for key, one in project.interventions.items() if key != request.answers for held in one.held}
    amendment = await asyncio.to_thread(Amendment, prd, agenda, verdict, waiting)
    publishing = _is_news(request, agenda, verdict, amendment)
    assessment = revising.assess(say, agenda, verdict, publishing=publishing)
    await reporter.step("compare", "done", written=publishing)
    if not publishing:
        stored = _stored(assessment)
        unchanged = events.PrdUnchanged(call_id=call_id, assessment_hash=digest(stored))
        return await reporter.report("unchanged", unchanged, [stored])

    calls = (one.input.call_id for one in agenda.intakes)
    texts = {key: await reporter.text_of(project.runs[key].request) for key in calls}
    chapters = revising.chapters_for(engine, say, agenda, amendment, texts)
    await reporter.plan(say, [*FIRST_STEPS, *(due := chapters.due()), *LAST_STEPS])
    for chapter in due:
        await reporter.step(chapter, "doing")
    findings = await chapters.draft(lambda chapter: reporter.step(chapter, "done"))
    findings += (
        *chapters.assumptions(),
        *chapters.doubts(),
        *revising.sorted_questions(chapters),
        *revising.convention_notes(chapters, verdict, assessment.departures, memories),
    )
    await reporter.step("validate", "doing")
    change = await asyncio.to_thread(revising.make_change, request, engine.name, agenda, chapters, findings)
    earlier = [publication.revision for publication in project.publications]
    revision, blobs = await asyncio.to_thread(render, prd, project.site, earlier, change, _to_show(agenda, texts))
    body, stored, repairs = revision.model_dump_json().encode(), _stored(assessment), len(reporter.run.rejections)
    proposed = events.PrdProposed(
        call_id=call_id, repairs=repairs, revision_hash=digest(body), assessment_hash=digest(stored)
    )
    return await reporter.report(f"proposed/{repairs}", proposed, [body, stored, *blobs])


async def _memories(reporter: Reporter, text: str) -> Sequence[MemoryUse]:
    """Recorded before they are used, so that a run which starts again sends the same prompts."""
    key, run = reporter.project.key, reporter.run
    if run.recalled is None and not run.drafts:
        stored = await reporter.bus.memory.all(key.cid)
        if items := await asyncio.to_thread(recall, stored, key.pid, text, datetime.now(UTC)):
            recalled = events.MemoryUsed(type="memory.recalled", call_id=reporter.call_id, items=items)
            await reporter.report("recalled", recalled)
    return reporter.run.recalled or ()


def _to_show(agenda: Agenda, texts: Mapping[str, str]) -> dict[str, str]:
    """A long text, or a revised copy, is shown only statement by statement. The project's folder has it whole."""
    return {
        one.input.call_id: texts[one.input.call_id]
        for one in agenda.intakes
        if one.statements and one.statements[-1].end <= LONGEST_SHOWN
        if not any(entry.carried for entry in one.input.ledger)
    }


def _names_nothing(reporter: Reporter, agenda: Agenda) -> bool:
    request = reporter.run.request
    intake = next((one for one in agenda.intakes if one.input.call_id == request.call_id), None)
    asked = reporter.project.work.asked.get(request.answers or "")
    if intake is None or (asked and asked.unit_id):
        # The answer to a unit's question reaches its executor even if it holds no requirement.
        return False
    if (
        isinstance(request, events.DecisionReceived)
        or intake.changes
        or any(not proposal.inferred for proposal in intake.proposals)
    ):
        return False
    if not reporter.project.prd_rev:
        return not intake.proposals
    # If the engine asks nothing, the text was only talk.
    is_copy = intake.dropped or any(entry.carried for entry in intake.input.ledger)
    return bool(intake.questions) and not (is_copy or intake.proposals)


def _is_news(request: events.Request, agenda: Agenda, verdict: Verdict, amendment: Amendment) -> bool:
    """A conflict holds back all of the feedback that raised it, but no part of a first brief, decision or sorting."""
    if not amendment.prd.rev:
        return bool(agenda.intakes)
    is_answer = isinstance(request, events.DecisionReceived | events.SortingReceived)
    if revising.needs_review(agenda, verdict) and not is_answer:
        return False
    restates = any(sent.call_id in amendment.prd.inputs for sent in amendment.inputs)
    # A version whose changes were all refused is recorded, so that it does not ask again.
    restates |= isinstance(request, events.DecisionReceived) and any(sent.resent for sent in amendment.inputs)
    told = any(map(revising.tells_something, agenda.intakes))
    return bool(
        amendment.requirements or amendment.new_features or agenda.records or agenda.answers or restates or told
    )


async def _ask(reporter: Reporter, say: Words, intake: Intake) -> None:
    nearest = (Option(id=cited.id, label=shorten(cited.text, 300)) for cited in intake.nearest)
    needed = events.InterventionNeeded(
        call_id=reporter.call_id,
        id=f"i-{reporter.run.phase_seq}",
        reason="clarification",
        requirement_ids=tuple(cited.id for cited in intake.nearest),
        options=(*nearest, Option(id="dismiss", label=say("dismiss"))),
        questions=intake.questions or (say("default_question"),),
    )
    await reporter.report("question", needed)


def _stored(assessment: Assessment) -> bytes:
    return assessment.model_dump_json().encode()
