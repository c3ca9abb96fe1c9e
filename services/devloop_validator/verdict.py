"""Publishes a proposed revision, or returns its issues."""

import asyncio
from collections.abc import Mapping
from functools import partial
from itertools import islice

from devloop.bus.connection import Bus
from devloop.contracts.events import PrdRejected, PrdUpdated
from devloop.contracts.prd import Prd
from devloop.contracts.revision import Revision
from devloop.contracts.runs import Issue
from devloop.project.decide import give_verdict
from devloop.project.state import Project
from devloop_validator.content import check_content
from devloop_validator.site import check_site

MOST_ISSUES = 200


def find_issues(prd: Prd, text: str, files: Mapping[str, str]) -> tuple[Issue, ...]:
    """Content comes first: its faults can be repaired, and they may be the cause of faults in the pages."""
    return tuple(islice(check_content(prd, text), MOST_ISSUES)) or tuple(islice(check_site(prd, files), MOST_ISSUES))


async def judge(bus: Bus, project: Project) -> None:
    run = project.queue[0]
    call_id, proposal = run.call_id, run.proposal or ""
    command_id = f"{call_id}/verdict/{len(run.rejections)}"
    revision = Revision.model_validate_json(await bus.blobs.get(project.key, proposal))
    text = (await bus.blobs.get(project.key, run.request.text_hash)).decode()
    files = {path: (await bus.blobs.join(project.key, parts)).decode() for path, parts in revision.files.items()}
    verdict: PrdRejected | PrdUpdated
    if issues := await asyncio.to_thread(find_issues, revision.content, text, files):
        verdict = PrdRejected(call_id=call_id, revision_hash=proposal, issues=issues)
    else:
        rev = revision.content.rev
        verdict = PrdUpdated(call_id=call_id, revision_hash=proposal, prd_rev=rev, summary=revision.summary)
    await bus.log.execute("validator", project.key, command_id, partial(give_verdict, verdict=verdict))


async def give_up(bus: Bus, project: Project, cause: str) -> None:
    run = project.queue[0]
    issue = Issue(rule="validator_ran", message=cause)
    verdict = PrdRejected(call_id=run.call_id, revision_hash=run.proposal or "", issues=(issue,))
    await bus.log.execute("validator", project.key, f"{run.call_id}/no-verdict", partial(give_verdict, verdict=verdict))
