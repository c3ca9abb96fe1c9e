"""One Architect run, up to its proposal."""

import asyncio

from devloop.bus.blobs import digest
from devloop.contracts import events
from devloop_architect.blueprint import Blueprint
from devloop_architect.designing import design
from devloop_architect.engine import Engine
from devloop_architect.existing import RecordedCode
from devloop_architect.reporter import Reporter


async def draft(reporter: Reporter, engine: Engine) -> None:
    run, call_id, before = reporter.run, reporter.call_id, reporter.project.design
    blueprint = Blueprint(before, run.prd, reporter.project.work.snapshot())
    await reporter.start("patch" if before.rev else "generate", engine.name)
    await design(blueprint, engine, run.wish, reporter, RecordedCode(reporter) if run.link else None)
    if (change := await asyncio.to_thread(blueprint.change, run.request, engine.name)) is None:
        return await reporter.report("unchanged", events.DesignUnchanged(call_id=call_id))
    await reporter.step("validate", "doing")
    body, repairs = change.model_dump_json().encode(), len(run.rejections)
    proposed = events.DesignProposed(call_id=call_id, repairs=repairs, change_hash=digest(body))
    return await reporter.report(f"proposed/{repairs}", proposed, [body])
