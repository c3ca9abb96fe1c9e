"""Closes a run once the others have had their say: opens its disputes, records its conventions, sums it up."""

from datetime import UTC, datetime

from devloop.bus.blobs import digest
from devloop.bus.disputes import disputes_of
from devloop.contracts import events
from devloop.contracts.assessment import Assessment, Convention
from devloop.contracts.prd import Requirement
from devloop.contracts.runs import MemoryUse
from devloop.project.review import is_moot, stands
from devloop.text.phrases import Words
from devloop_pm import reviews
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
    key, options = f"i-{reporter.run.phase_seq}-{place + 1}", reviews.options(say, dispute)
    aside = render_aside(say, project.site, key, project.runs[dispute.call_id].request, dispute, options).encode()
    needed = events.InterventionNeeded(
        call_id=reporter.call_id,
        id=key,
        reason="prd_conflict",
        detail=reviews.detail(say, dispute),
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
    """Tells each open review what this run has changed under it, and closes one that has nothing left to ask."""
    project, published = reporter.project, reporter.run.published
    changed = {item.id for item in published.revision.change.items()} if published else set()
    for key, asked in list(project.open_interventions.items()):
        concerned = changed.intersection(asked.requirement_ids) if asked.requirement_ids else changed
        if not concerned or not (review := (await disputes_of(reporter.bus.blobs, project, [key])).get(key)):
            continue
        # A statement that the PRD's ledger shows as disputed can be settled only by a decision.
        moot = is_moot(project.prd, review) and review.call_id not in project.prd.inputs
        stale = [cited.id for cited in review.against if not stands(project.prd, cited)]
        if moot or stale:
            now = (project.prd.all(Requirement)[cited.id] for cited in review.against)
            against = tuple(cite(requirement) for requirement in now if requirement.status == "active")
            since = say("changed_since", what=reviews.name_ids(say, stale), rev=project.prd_rev)
            review = review.model_copy(update={"against": against, "why": since, "lines": ()})
            aside = render_aside(say, project.site, key, project.runs[review.call_id].request, review, asked.options)
            outdated = events.InterventionOutdated(
                call_id=reporter.call_id,
                id=key,
                detail=f"{asked.detail} {since}" if moot else reviews.detail(say, review),
                aside_hash=digest(aside.encode()),
                moot=moot,
            )
            await reporter.report(f"outdated/{key}", outdated, [aside.encode()])


async def _remember(reporter: Reporter, conventions: tuple[Convention, ...]) -> None:
    key = reporter.project.key
    memories = [memory_of(convention, key.pid, datetime.now(UTC)) for convention in conventions]
    for memory in memories:
        await reporter.bus.memory.record(key, memory)
    if items := tuple(MemoryUse(id=one.id, topic=one.topic, text=one.text, relevance=1) for one in memories):
        await reporter.report(
            "recorded", events.MemoryUsed(type="memory.recorded", call_id=reporter.call_id, items=items)
        )
