"""Puts the next step together."""

import asyncio
from contextlib import suppress

from devloop.bus.blobs import BlobStore
from devloop.bus.disputes import disputes_of, with_sides
from devloop.bus.drafts import open_drafts
from devloop.contracts.fields import ProjectKey
from devloop.contracts.next_step import NextStep
from devloop.contracts.queries import SyncMirror
from devloop.project.errors import NotFound, Refused
from devloop.project.jobs import Job
from devloop.project.state import Project
from devloop_gateway.desk import Desk
from devloop_gateway.guide import person_text, recap
from devloop_gateway.guide.actions import Actions
from devloop_gateway.guide.choose import Choice, choose, is_working
from devloop_gateway.guide.draft_text import draft_text
from devloop_gateway.guide.parts import parts_of
from devloop_gateway.guide.work_text import ready_lines, work_lines


async def settled(desk: Desk, key: ProjectKey, seconds: float) -> tuple[Project, tuple[str, ...]]:
    """The project and the notes on its files, once no run is working and they show that, or once the time is up."""
    notes: tuple[str, ...] = ()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await desk.until(key, lambda project: not is_working(project), "Ask again when it is back.")
            notes = (await desk.mirrored(SyncMirror(project=key))).notes
    return await desk.project(key), notes


async def next_step(
    blobs: BlobStore, project: Project, how: Actions, since: Job | None, wanted: str | None, part: int
) -> NextStep:
    """`since` is the first run to tell of. `wanted` is the id that the step must have. Part 0 is the whole text."""
    while True:
        # The project moves on while blobs are read.
        seq, choice = project.seq, choose(project)
        drafts = {draft.id: draft for draft in await open_drafts(blobs, project)}
        disputes = await disputes_of(blobs, project, (item.id for item in choice.items))
        items = await with_sides(blobs, project, list(choice.items))
        if project.seq == seq:
            break
    if wanted in drafts:
        choice, items = Choice("draft", wanted), []
    elif wanted not in (None, choice.id):
        raise Refused(f"{str(wanted)[:80]} is not the next step, or no longer.", remedy="Ask what comes next.")
    draft = drafts.get(choice.id or "")
    match choice.kind:
        case "draft" if draft:
            lines = [draft_text(draft, how)]
        case "stopped":
            lines = [*person_text.stopped_lines(items[0], how)]
        case "decision":
            lines = [*person_text.decision_lines(project, items, disputes, how)]
        case "blocked":
            lines = [*person_text.decision_lines(project, items, disputes, how), *ready_lines(project, how)]
        case "approval":
            lines = [*person_text.approval_lines(project, items, how)]
        case "handoff":
            lines = [*person_text.handoff_lines(items, how)]
        case _:
            lines = [*work_lines(project, choice, how)]
    if choice.kind not in ("draft", "working"):
        lines += person_text.unsure_lines(project, how)
    parts = parts_of("\n".join(lines)) if part else ["\n".join(lines)]
    told = "\n".join(recap.recap(project, since)) if since and part <= 1 else ""
    return NextStep(
        kind=choice.kind,
        id=choice.id,
        text="\n\n".join(filter(None, (told, _part(parts, part or 1, choice, how)))),
        parts=len(parts),
        outcome=recap.outcome_of(project, since) if since else None,
        draft=draft,
        items=tuple(items),
    )


def _part(parts: list[str], number: int, choice: Choice, how: Actions) -> str:
    if number > len(parts):
        raise NotFound(f"There is no part {number}.", remedy=f"The last is {len(parts)}.")
    if number == len(parts):
        return parts[-1]
    following = how("part", id=choice.id, part=number + 1)
    return f"{parts[number - 1]}\n[Part {number} of {len(parts)}. Read on before you act: {following}]"
