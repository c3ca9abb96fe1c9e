"""Publishes a proposed revision, or returns its issues."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import chain, islice

from devloop.bus.connection import Bus
from devloop.contracts.assessment import Assessment
from devloop.contracts.events import (
    DecisionReceived,
    DesignRejected,
    EditReceived,
    PrdRejected,
    PrdUpdated,
    RedraftRequested,
    Request,
    SortingReceived,
)
from devloop.contracts.prd import Change, Requirement
from devloop.contracts.revision import PageChange, read_revision
from devloop.contracts.runs import Issue
from devloop.project.authorship import settled_requirements
from devloop.project.decide import give_verdict
from devloop.project.jobs import Job
from devloop.project.prd import Prd
from devloop.project.review import REFUSE, choices
from devloop.project.site import Site
from devloop.project.state import Project
from devloop.project.statements import find_statements, stated_by
from devloop_validator.authority import check_authority
from devloop_validator.content import check_content
from devloop_validator.markup import anchors_only
from devloop_validator.site import check_site

MOST_ISSUES = 200


def find_issues(
    before: Prd,
    site: Site,
    change: Change,
    texts: Mapping[str, str],
    pages: Mapping[str, str],
    decided: Collection[str],
) -> tuple[Issue, ...]:
    """Content comes first: its faults can be repaired, and they may be the cause of faults in the pages."""
    content = chain(check_content(before, change, texts), check_authority(before, change, decided))
    return tuple(islice(content, MOST_ISSUES)) or tuple(islice(check_site(site, change, pages), MOST_ISSUES))


async def judge(bus: Bus, project: Project) -> None:
    key, run, before = project.key, project.queue[0], project.prd
    call_id, proposal = run.call_id, run.proposal or ""
    command_id = f"{call_id}/verdict/{len(run.rejections)}"
    revision = await asyncio.to_thread(read_revision, await bus.blobs.get(key, proposal))
    change, site = revision.change, project.site.after(revision)
    cited = {call_id, *(one.call_id for one in change.inputs), *(one.source.call_id for one in change.requirements)}
    texts = {one: await bus.blobs.text_of(key, project.runs[one].request) for one in cited}
    pages = {path: await _page(bus, project, path, own) for path, own in revision.pages.items()}
    decided = await _decided(bus, project, run.request)
    verdict: PrdRejected | PrdUpdated
    if issues := await asyncio.to_thread(find_issues, before, site, change, texts, pages, decided):
        verdict = PrdRejected(call_id=call_id, revision_hash=proposal, issues=issues)
    else:
        verdict = PrdUpdated(call_id=call_id, revision_hash=proposal, prd_rev=change.rev, summary=revision.summary)
    await bus.log.execute("validator", key, command_id, partial(give_verdict, proposal=proposal, verdict=verdict))


async def _page(bus: Bus, project: Project, path: str, own: PageChange) -> str:
    """So that a page's history, which was checked in its time, does not slow each later change."""
    join, published = partial(bus.blobs.join, project.key), project.site.pages.get(path)
    earlier = anchors_only(await join(published.sections)) if published else b""
    return (await join([own.head]) + earlier + await join(filter(None, [own.sections, own.tail]))).decode()


async def _decided(bus: Bus, project: Project, request: Request) -> set[str]:
    if isinstance(request, RedraftRequested):
        return project.prd.all(Requirement).keys() - settled_requirements(project)
    if isinstance(request, EditReceived):
        return {request.item_id}
    if isinstance(request, SortingReceived):
        entries = (said.entry for said in find_statements(project.prd, request.roles))
        return {*request.roles, *(own.id for entry in entries for own in stated_by(project.prd, entry))}
    asked = project.interventions.get(request.answers or "")
    if not isinstance(request, DecisionReceived) or asked is None or asked.dispute is None:
        return set()
    stored = await bus.blobs.get(project.key, project.runs[asked.call_id].assessment or "")
    review = Assessment.model_validate_json(stored).disputes[asked.dispute]
    chosen = choices(project.prd, review, request.option, request.lines)
    lines = [choice.line for choice in chosen if choice.option != REFUSE]
    edited = (proposal.edits for line in lines for proposal in line.proposals if proposal.edits)
    return {cited.id for cited in chain(edited, *(line.against for line in lines))}


async def give_up(bus: Bus, queue: Callable[[Project], Sequence[Job]], project: Project, cause: str) -> None:
    run = queue(project)[0]
    proposal, issues = run.proposal or "", (Issue(rule="validator_ran", message=cause),)
    verdict: PrdRejected | DesignRejected = (
        PrdRejected(call_id=run.call_id, revision_hash=proposal, issues=issues)
        if run.agent == "pm"
        else DesignRejected(call_id=run.call_id, change_hash=proposal, issues=issues)
    )
    rule = partial(give_verdict, proposal=proposal, verdict=verdict)
    await bus.log.execute("validator", project.key, f"{run.call_id}/no-verdict", rule)
