"""`devloop adrs`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any

from cyclopts import App, Parameter

from devloop.project.errors import NotFound
from devloop_cli.client.events import Event, following
from devloop_cli.client.options import HERE, Server
from devloop_cli.client.session import Session
from devloop_cli.exit_codes import FAILED
from devloop_cli.terminal.output import Fields, joined

FORGE_SECONDS = 20

Key = Annotated[str, Parameter(name="id", help="That of the ADR, or of its action.")]


def _request(adr: dict[str, Any]) -> str | None:
    return "#{number} {state}".format(**adr["pull_request"]) if adr["pull_request"] else None


LISTED: Fields = {"id": "id", "status": "status", "action": "action.status", "request": _request, "title": "title"}
SHOWN: Fields = {
    "ADR": "id",
    "Title": "title",
    "Status": "status",
    "Superseded by": "superseded_by",
    "Requirements": joined("requirement_ids"),
    "Context": "context",
    "Decision": "decision",
    "Consequences": "consequences",
    "Alternatives": "alternatives",
    "Action": lambda one: "{id} is {status}: {path} on {branch}".format(**one["action"]),
    "Pull request": _request,
    "Error": "action.error",
}

app = App(name="adrs")


@app.default
@app.command(name="list")
async def list_adrs(*, server: Server = HERE) -> None:
    """List the ADRs, with their actions and pull requests."""
    async with server.open() as project:
        project.table(await _adrs(project), LISTED, "No ADRs.")


@app.command
async def show(key: Key, /, *, server: Server = HERE) -> None:
    """Show an ADR and its action."""
    async with server.open() as project:
        project.record(await _adr(project, key), SHOWN)


@app.command
async def approve(key: Key, /, *, server: Server = HERE) -> int:
    """Have an ADR's pull request opened, or try a failed one again."""
    async with server.open() as project:
        adr = await _adr(project, key)
        async with following(project) as events:
            if (await project.post("actions", adr["action_id"], "approve", **project.signature()))[
                "status"
            ] == "approved":
                with suppress(TimeoutError):
                    await asyncio.wait_for(_attempted(events, adr["action_id"]), FORGE_SECONDS)
        adr = await _adr(project, key)
        action, flags = adr["action"], server.flags
        if action["status"] == "failed":
            text = (
                f"No pull request was opened. {action['error']}\nTo do without: devloop adrs accept {adr['id']}{flags}"
            )
        elif adr["pull_request"]:
            text = f"{adr['id']} has its pull request: {_request(adr)}."
        else:
            text = f"{action['id']} is {action['status']}. To follow it: devloop adrs show {adr['id']}{flags}"
        project.tell(action, text)
        await project.note_edited_files()
        return FAILED if action["status"] == "failed" else 0


async def _attempted(events: AsyncIterator[Event], action_id: str) -> None:
    async for event in events:
        if event["type"] in ("action.failed", "action.pull_request") and event["action_id"] == action_id:
            return


@app.command
async def deny(key: Key, /, *, server: Server = HERE) -> None:
    """Reject an ADR, and open no pull request."""
    async with server.open() as project:
        adr = await _adr(project, key)
        action = await project.post("actions", adr["action_id"], "deny", **project.signature())
        status = (await _adr(project, key))["status"]
        stands = f"{adr['id']} stays {status}. No pull request is opened."
        project.tell(action, f"{adr['id']} is rejected." if status == "rejected" else stands)
        await project.note_edited_files()


@app.command
async def accept(key: Key, /, *, server: Server = HERE) -> None:
    """Accept an ADR with no pull request, for a team without a forge."""
    async with server.open() as project:
        adr = await project.post("adrs", (await _adr(project, key))["id"], "accept", **project.signature())
        project.tell(adr, f"{adr['id']} is {adr['status']}.")
        await project.note_edited_files()


async def _adrs(project: Session) -> list[dict[str, Any]]:
    adrs = (await project.get("architecture"))["adrs"]
    actions = {one["id"]: one for one in await project.items("actions")}
    return [one | {"action": actions[one["action_id"]]} for one in adrs]


async def _adr(project: Session, key: str) -> dict[str, Any]:
    for one in await _adrs(project):
        if key in (one["id"], one["action_id"]):
            return one
    raise NotFound(f"There is no ADR or action {key[:80]}.", remedy="See `devloop adrs`.")
