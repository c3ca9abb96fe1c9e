"""Sends feedback, and tells what became of it."""

import asyncio
import time
from contextlib import suppress
from itertools import dropwhile

from devloop.client.replies import feedback_request
from devloop.client.scope import AGENT, Scope
from devloop.contracts.commands import new_call_id
from devloop.contracts.queries import DiffView
from devloop.contracts.runs import Intervention, PMOutput
from devloop.mcp_tools.guide import next_text
from devloop.mcp_tools.results import Changed, ForAPerson, Heard
from devloop.project.errors import Invalid, Unavailable

POLL_SECONDS = 0.5
MOST_LISTED = 20
_MESSAGES = {
    "published": "It is in the PRD. Its units can be claimed once they are designed and a person has approved them.",
    "unchanged": "The PRD already says this, so nothing changed.",
    "conflict": (
        "It contradicts a requirement, so it is held, apart from any requirements listed here. Only a person can "
        "decide: show the user each conflict and its options, and do not reword the feedback to get past it."
    ),
    "clarification": "It is not clear enough to apply. Put the questions to the user, and relay their answer.",
    "awaiting_draft": "It is recorded, and waits for a draft.",
}


async def submit(project: Scope, text: str, patience: float) -> Heard:
    call_id, deadline = new_call_id(), time.monotonic() + patience
    route, request = feedback_request(text, origin=AGENT, call_id=call_id)
    try:
        async with asyncio.timeout(patience):
            result = await project.post(route, **request, wait=True)
    except TimeoutError:
        return await follow(project, call_id, patience=0)
    return await _told(project, PMOutput.model_validate(result), deadline)


async def follow(project: Scope, call_id: str, patience: float) -> Heard:
    run, deadline = await project.get("runs", call_id), time.monotonic() + patience
    if run["agent"] != "pm":
        raise Invalid(f"{call_id} is not a run on feedback.", remedy="Give the call_id that submit_feedback gave.")
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            while run["result"] is None:
                await asyncio.sleep(POLL_SECONDS)
                run = await project.get("runs", call_id)
    if run["result"] is not None:
        return await _told(project, PMOutput.model_validate(run["result"]), deadline)
    message = (
        f"It is recorded, and its run is {run['status']} ({run['progress_pct']}%). Do not send the text again: "
        "call submit_feedback with only this call_id to go on waiting."
    )
    return Heard(message=message, outcome="running", call_id=call_id)


async def _told(project: Scope, result: PMOutput, deadline: float) -> Heard:
    if result.outcome == "failed":
        cause = result.error.message if result.error else result.change_summary
        remedy = "The text is kept. next_step says how to go on."
        raise Unavailable(f"Run {result.call_id} failed, and the PRD did not change. {cause}", remedy=remedy)
    changes = [
        *await _published(project, result),
        *(Changed(id=key, change="already there") for key in result.duplicates),
    ]
    message = _MESSAGES[result.outcome]
    if len(changes) > MOST_LISTED:
        message += f" Only {MOST_LISTED} of its {len(changes)} requirements are listed."
    return Heard(
        message=message,
        outcome=result.outcome,
        call_id=result.call_id,
        requirements=changes[:MOST_LISTED],
        for_a_person=[_for_a_person(one) for one in (await _opened(project, result))[:MOST_LISTED]],
        next=await next_text(project, deadline - time.monotonic(), run=result.call_id),
    )


async def _published(project: Scope, result: PMOutput) -> list[Changed]:
    if result.prd_rev == 0 or result.outcome in ("unchanged", "awaiting_draft"):
        return []
    diff = DiffView.model_validate(await project.get("diff", **{"from": result.prd_rev - 1, "to": result.prd_rev}))
    # A run that stopped for a person may have published a part of the text, or nothing.
    if diff.revisions[-1].call_id != result.call_id:
        return []
    return [
        *(Changed(id=one.id, change="added", text=one.text) for one in diff.requirements.added),
        *(Changed(id=one.after.id, change="changed", text=one.after.text) for one in diff.requirements.changed),
        *(Changed(id=one.id, change="removed", text=one.text) for one in diff.requirements.removed),
    ]


async def _opened(project: Scope, result: PMOutput) -> list[Intervention]:
    """A result holds only the first, and the others come after it among the open ones."""
    if (first := result.intervention) is None:
        return []
    still_open = map(Intervention.model_validate, await project.items("interventions"))
    return [one for one in dropwhile(lambda one: one.id != first.id, still_open) if one.reason == first.reason]


def _for_a_person(asked: Intervention) -> ForAPerson:
    options = [f"{one.id}: {one.label}" for one in asked.options]
    return ForAPerson(**asked.model_dump(exclude={"options"}), options=options)
