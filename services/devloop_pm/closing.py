"""Closes a run once the others have had their say: opens its disputes, records its conventions, sums it up."""

from datetime import UTC, datetime

from devloop.bus.blobs import digest
from devloop.contracts import events
from devloop.contracts.assessment import Assessment, Convention
from devloop.contracts.prd import Requirement
from devloop.contracts.runs import MemoryUse
from devloop.project.cost import stands
from devloop.text.phrases import Words
from devloop_pm import decisions
from devloop_pm.agenda import cite
from devloop_pm.memory import memory_of
from devloop_pm.pages.render import render_aside
from devloop_pm.reporter import Reporter
from devloop_pm.run import run_words
from devloop_pm.summary import run_summary

MOST_DUPLICATES_NAMED = 1000


async def close(reporter: Reporter) -> None:
    run = reporter.run
    if not (run.assessment and (run.published or run.unchanged)):
        questions = [question for one in run.interventions for question in one.questions]
        return await (reporter.end(summary=" ".join(questions)) if questions else reporter.end())
    if run.published:
        await reporter.step("validate", "done")
        if not run.partial:
            await reporter.step("index", "done")
    say = await run_words(reporter)
    assessment = Assessment.model_validate_json(await reporter.fetch(run.assessment))
    await _remember(reporter, assessment.conventions)
    await _mark_outdated(reporter, say)
    for place in range(len(assessment.disputes)):
        await _open(reporter, say, assessment, place)
    unsure = len(reporter.project.prd.unsure)
    return await reporter.end(
        summary=run_summary(say, run.published.revision.summary if run.published else "", assessment, unsure),
        duplicates=assessment.duplicates[:MOST_DUPLICATES_NAMED],
        departures=assessment.departures,
    )


async def _open(reporter: Reporter, say: Words, assessment: Assessment, place: int) -> None:
    dispute, project = assessment.disputes[place], reporter.project
    key, options = f"i-{reporter.run.phase_seq}-{place + 1}", decisions.options(say, dispute)
    aside = render_aside(say, project.site, key, project.runs[dispute.call_id].request, dispute, options).encode()
    needed = events.InterventionNeeded(
        call_id=reporter.call_id,
        id=key,
        reason="prd_conflict",
        detail=decisions.detail(say, dispute),
        requirement_ids=tuple(one.id for one in dispute.against),
        options=options,
        dispute=place,
        held=tuple(
            {dispute.call_id: None} | {side.source.call_id: None for side in (*dispute.proposals, *dispute.rivals)}
        ),
        aside_hash=digest(aside),
    )
    await reporter.report(f"dispute/{place}", needed, [aside])


async def _mark_outdated(reporter: Reporter, say: Words) -> None:
    project, run = reporter.project, reporter.run
    changed = {one.id: one for one in run.published.revision.change.requirements} if run.published else {}
    for asked in list(project.open_interventions.values()):
        if asked.dispute is None or changed.keys().isdisjoint(asked.requirement_ids):
            continue
        held = Assessment.model_validate_json(await reporter.fetch(project.runs[asked.call_id].assessment or ""))
        dispute, now = held.disputes[asked.dispute], project.prd.all(Requirement)
        if stale := [one.id for one in dispute.against if not stands(project.prd, one)]:
            since = say("changed_since", what=decisions.name_ids(say, stale), rev=project.prd_rev)
            against = tuple(cite(now[one.id]) for one in dispute.against if now[one.id].status == "active")
            dispute = dispute.model_copy(update={"against": against, "why": since})
            request = project.runs[dispute.call_id].request
            aside = render_aside(say, project.site, asked.id, request, dispute, asked.options).encode()
            outdated = events.InterventionOutdated(
                call_id=reporter.call_id, id=asked.id, detail=decisions.detail(say, dispute), aside_hash=digest(aside)
            )
            await reporter.report(f"outdated/{asked.id}", outdated, [aside])


async def _remember(reporter: Reporter, conventions: tuple[Convention, ...]) -> None:
    key = reporter.project.key
    memories = [memory_of(convention, key.pid, datetime.now(UTC)) for convention in conventions]
    for memory in memories:
        await reporter.bus.memory.record(key, memory)
    if items := tuple(MemoryUse(id=one.id, topic=one.topic, text=one.text, relevance=1) for one in memories):
        await reporter.report(
            "recorded", events.MemoryUsed(type="memory.recorded", call_id=reporter.call_id, items=items)
        )
