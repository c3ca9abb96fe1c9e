"""Closes a run once the validator has had its say: tells subscribers what it did, and asks what is in doubt."""

from collections.abc import Iterator

from devloop.contracts import events
from devloop.contracts.design import DesignChange
from devloop.contracts.runs import Option
from devloop.project.actions import action_id
from devloop.project.design import Design
from devloop.project.evolve_design import question_id
from devloop.text.phrases import shorten
from devloop_architect.reporter import Reporter

# An event must fit one NATS message. GET /architecture has the whole map.
MAP_CHARACTERS = 200_000


async def close(reporter: Reporter) -> None:
    run, say = reporter.run, reporter.say
    if not run.took_effect:
        return await reporter.end()
    await reporter.step("validate", "done")
    if not run.published:
        return await reporter.end(summary=say("nothing_changed"))
    change = run.published.change
    for place, event in enumerate([*_announcements(reporter.project.design, change), *run.demoted]):
        await reporter.report(f"announced/{place}", event)
    for study in (one for one in change.studies if one.verdict == "ambiguous"):
        question = events.InterventionNeeded(
            call_id=run.call_id,
            agent="architect",
            id=question_id(study.method),
            reason="design_question",
            requirement_ids=study.requirement_ids,
            options=tuple(Option(id=answer, label=say(f"{study.method}_{answer}")) for answer in ("yes", "no")),
            questions=(say(f"{study.method}_question", words=shorten(study.because, 200)),),
        )
        await reporter.report(f"question/{study.method}", question)
    return await reporter.end(summary=change.summary)


def _announcements(design: Design, change: DesignChange) -> Iterator[events.Announcement]:
    call_id = change.call_id
    if change.modules or change.removed_modules:
        room = MAP_CHARACTERS
        modules = tuple(one for one in design.modules.values() if (room := room - len(one.model_dump_json())) > 0)
        more = len(design.modules) - len(modules)
        yield events.ModuleMapAnnounced(call_id=call_id, version=design.map_version, modules=modules, more=more)
    for insight in (one for one in change.insights if one.rev == change.rev):
        yield events.InsightAnnounced(call_id=call_id, **vars(insight))
    for adr in (one for one in change.adrs if one.rev == change.rev):
        yield events.ActionProposed(call_id=call_id, action_id=action_id(adr), adr_id=adr.id, title=adr.title)
