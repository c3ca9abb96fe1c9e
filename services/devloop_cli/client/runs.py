"""Starts a run on a server, and shows it and the design that follows it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from devloop.contracts.design import Unit
from devloop.contracts.design_views import Mismatch
from devloop.contracts.runs import DesignOutput, Intervention, PMOutput, RunView, TodoItem, Usage
from devloop.project.errors import Unavailable
from devloop_cli.client.events import Event, Patient, following
from devloop_cli.client.session import Session
from devloop_cli.terminal.output import note
from devloop_cli.terminal.progress import MOST_LISTED, Outcome, Place, describe, show_progress

STARTS = ("agent.started", "draft.requested")
ENDINGS = ("agent.done", "run.cancelled")
CLOSINGS = ("project.abandoned", "project.signed_off", "project.purged")
# For an event that the log already holds to arrive.
LAG_SECONDS = 5
_PURPOSES = {"draft": "answer a draft", "approval": "approve it", "finish": "finish a change", "unit": "build a unit"}


async def run(project: Session, method: str, *path: str, **request: Any) -> int:
    """Gives the exit code."""
    async with following(project) as events:
        held = (before := await project.get())["design_status"] == "held"
        call_id = (await project.call(method, *path, **request))["call_id"]
        project = Patient(**vars(project))
        try:
            results = [first := await _watched(project, events, call_id)]
            if _is_an_agents(first):
                return await project.tell_next(call_id)
            moved_on = isinstance(first, PMOutput) and first.ok and (held or first.prd_rev > before["prd_rev"])
            if moved_on and (design := await _design_after(project, events, first.prd_rev)):
                results.append(design)
            if _is_an_agents(results[-1]):
                return await project.tell_next(call_id)
        except (asyncio.CancelledError, Unavailable):
            flags = project.server.flags
            note(f"The run goes on. See `devloop timeline{flags}`, or stop it: devloop cancel {call_id}{flags}")
            raise
    outcome = await _outcome(project, results)
    text = describe(outcome, Place(project.address, project.server.flags))
    step = await project.next_step(recap=False, seconds=0)
    if step["kind"] == "handoff":
        text += f"\n\nTo hand it to the Architect: devloop design{project.server.flags}"
    project.tell(outcome.to_data() | {"next": step}, text)
    await project.note_edited_files()
    # The text has said what the other kinds would.
    if step["kind"] in _PURPOSES and not project.server.as_json:
        note(f"Next, to {_PURPOSES[step['kind']]}: devloop next{project.server.flags}")
    return outcome.exit_code


def _is_an_agents(result: PMOutput | DesignOutput) -> bool:
    return result.engine == "agent" or result.outcome == "awaiting_draft"


async def _watched(project: Session, events: AsyncIterator[Event], call_id: str) -> PMOutput | DesignOutput:
    todos: dict[str, TodoItem] = {}
    usage = Usage()
    with show_progress() as watch:
        # The run ahead of it may be waiting for a draft already, and then no event will say so.
        has_news = not await _awaits_draft(project, call_id)
        while has_news:
            event = await anext(events)
            if event["type"] in CLOSINGS or (event["type"] in ENDINGS and event["call_id"] == call_id):
                break
            if event["type"] == "draft.requested" and await _awaits_draft(project, call_id):
                break
            match event if event.get("call_id") == call_id else None:
                case {"type": "agent.todolist", "items": items}:
                    todos = {one["id"]: TodoItem(**one) for one in items}
                case {"type": "agent.step", "step_id": step, "status": status} if step in todos:
                    todos[step] = todos[step].model_copy(update={"status": status})
                case {"type": "agent.model_called", "usage": paid}:
                    usage += Usage(**paid)
                case _:
                    continue
            watch(tuple(todos.values()), usage)
        view = RunView.model_validate(await project.get("runs", call_id))
        watch(view.todolist, usage)
    if view.result is None and (await project.get())["status"] in ("active", "archived"):
        # Another agent has just answered the draft that it waited for.
        return await _watched(project, events, call_id)
    if view.result is None:
        raise Unavailable("The project was closed before the run ended.", remedy="See `devloop projects show`.")
    return view.result


async def _awaits_draft(project: Session, call_id: str) -> bool:
    result = (await project.get("runs", call_id))["result"]
    return bool(result and result["outcome"] == "awaiting_draft")


async def _design_after(project: Session, events: AsyncIterator[Event], prd_rev: int) -> PMOutput | DesignOutput | None:
    """The run that takes the design to that revision. There is none before the handoff, or while a conflict is open."""
    while (status := (await project.get())["design_status"]) in ("designing", "current", "failed"):
        event = None
        with suppress(TimeoutError):
            async with asyncio.timeout(None if status == "designing" else LAG_SECONDS):
                event = await _next(events, lambda one: one["type"] in (*STARTS, *ENDINGS, *CLOSINGS))
        if event is None or event["type"] in CLOSINGS:
            break
        if event["type"] in STARTS and (event["agent"] == "architect" or event["type"] == "draft.requested"):
            result = await _watched(project, events, event["call_id"])
            if result.prd_rev >= prd_rev or not result.ok or _is_an_agents(result):
                return result
    return None


async def _next(events: AsyncIterator[Event], wanted: Callable[[Event], bool]) -> Event:
    while not wanted(event := await anext(events)):
        pass
    return event


async def _outcome(project: Session, results: list[PMOutput | DesignOutput]) -> Outcome:
    waiting = [Intervention(**one) for one in await project.items("interventions")]
    if not isinstance(design := results[-1], DesignOutput) or not design.ok:
        return Outcome(results, waiting, (), ())
    touched = (*design.diff.changed, *design.diff.added)[:MOST_LISTED] if design.mode == "patch" else ()
    units = [Unit.model_validate(await project.get("units", key)) for key in touched]
    warnings = [Mismatch(**one) for one in (await project.get("architecture"))["warnings"]]
    return Outcome(results, waiting, units, warnings)
