"""Publishes a proposed design, or returns its issues."""

import asyncio
from itertools import islice

from devloop.bus.connection import Bus
from devloop.contracts.design import DesignChange
from devloop.contracts.events import DesignRejected, DesignUpdated
from devloop.project.decide import give_verdict
from devloop.project.state import Project
from devloop_validator.design import check_built, check_design
from devloop_validator.verdict import MOST_ISSUES


async def judge_design(bus: Bus, project: Project) -> None:
    run, before = project.design_queue[0], project.design
    call_id, proposal, prd, repairs = run.call_id, run.proposal or "", run.prd, len(run.rejections)
    change = await asyncio.to_thread(DesignChange.model_validate_json, await bus.blobs.get(project.key, proposal))
    design = before.after(change, prd)
    found = await asyncio.to_thread(tuple, islice(check_design(before, design, change, run.request), MOST_ISSUES))

    def rule(now: Project) -> DesignRejected | DesignUpdated:
        if issues := found or tuple(islice(check_built(before, design, now.work, change), MOST_ISSUES)):
            return give_verdict(now, proposal, DesignRejected(call_id=call_id, change_hash=proposal, issues=issues))
        fields = {"design_rev": change.rev, "prd_rev": change.prd_rev, "summary": change.summary}
        return give_verdict(now, proposal, DesignUpdated(call_id=call_id, change_hash=proposal, **fields))

    await bus.log.execute("validator", project.key, f"{call_id}/verdict/{repairs}", rule)
