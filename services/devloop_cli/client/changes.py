"""`devloop changes`."""

from collections.abc import Iterator
from typing import Annotated, Any

from cyclopts import App, Parameter

from devloop.client.decisions import approve_change, finish_changes, finished_text
from devloop.project.errors import NotFound
from devloop_cli.client.options import HERE, Server
from devloop_cli.client.session import Session
from devloop_cli.exit_codes import FAILED
from devloop_cli.terminal.output import Fields, joined, when

Key = Annotated[str | None, Parameter(name="id", help="Such as change-001. By default, the latest.")]
Note = Annotated[str | None, Parameter(help="The evidence, or the reason.")]

LISTED: Fields = {"id": "id", "status": "status", "deltas": "deltas", "opened": when("ts"), "units": "unit_ids"}
SHOWN: Fields = {
    "Change": "id",
    "Status": "status",
    "Revisions": lambda one: f"design {one['base_rev']} to {one['design_rev']}, PRD {one['prd_rev']}",
    "Approved by": "approved_by",
    "Note": "note",
    "Issues": "issues",
    "Units": joined("unit_ids"),
    "Files": "files",
    "Proposal": "proposal",
}
STEPS = {
    "verify": "Record that a change's units have all passed.",
    "archive": "Move a synced change to the archive.",
    "fail": "Take a change's units out of the queue until it is approved again.",
    "cancel": "Drop a change. The next one takes in what it held.",
}

app = App(name="changes")


@app.default
@app.command(name="list")
async def list_changes(*, server: Server = HERE) -> None:
    """List the changes, oldest first."""
    async with server.open() as project:
        project.table(await project.items("changes"), LISTED, "No changes. Each design opens one.")


@app.command
async def show(
    key: Key = None,
    /,
    *,
    file: Annotated[str | None, Parameter(help="Print one of its files instead, such as tasks.md.")] = None,
    server: Server = HERE,
) -> None:
    """Show a change and its proposal."""
    async with server.open() as project:
        change = await _change(project, key)
        path = file or "proposal.md"
        text = (await project.content("changes", change["id"], "files", *path.split("/"))).decode()
        if file:
            project.tell({"path": path, "text": text}, text)
        else:
            project.record(change | {"proposal": text}, SHOWN)


@app.command
async def validate(key: Key = None, /, *, server: Server = HERE) -> int:
    """Run OpenSpec's strict rules on a change."""
    async with server.open() as project:
        return _told(project, await _step(project, await _change(project, key), "validate"))


@app.command
async def approve(key: Key = None, /, *, server: Server = HERE) -> int:
    """Validate a change and approve it, so that its units can be claimed."""
    async with server.open() as project:
        return _told(project, await approve_change(project.scope, await _change(project, key), project.signature()))


@app.command
async def finish(
    key: Annotated[str | None, Parameter(name="id", help="By default, every approved change.")] = None,
    /,
    *,
    server: Server = HERE,
) -> None:
    """Verify, sync and archive a change whose units have passed, after any earlier ones."""
    async with server.open() as project:
        finished = await finish_changes(project.scope, key)
        await project.tell_with_next({"changes": finished}, finished_text(finished))
        await project.note_edited_files()


@app.command
async def sync(
    key: Key = None,
    /,
    *,
    dry_run: Annotated[bool, Parameter(negative=(), help="Show what it would do, and change nothing.")] = False,
    server: Server = HERE,
) -> None:
    """Apply a change's deltas to the main specs."""
    async with server.open() as project:
        change = await _step(project, await _change(project, key), "sync", dry_run=dry_run)
        end = "Nothing was changed." if dry_run else f"{change['id']} is {change['status']}."
        project.tell(change, "\n".join([*_updates(change["updates"]), end]))
        await project.note_edited_files()


@app.command
async def reopen(*, server: Server = HERE) -> int:
    """After a cancellation, open a change for the design as it stands."""
    async with server.open() as project:
        return _told(project, await project.post("changes"))


def _add_step(step: str, summary: str) -> None:
    @app.command(name=step, help=summary)
    async def take(key: Key = None, /, *, note: Note = None, server: Server = HERE) -> None:
        async with server.open() as project:
            _told(project, await _step(project, await _change(project, key), step, note=note))
            await project.note_edited_files()


for _each in STEPS.items():
    _add_step(*_each)


async def _change(project: Session, key: str | None) -> Any:
    if key is None:
        if not (changes := await project.items("changes")):
            raise NotFound(f"{project.pid} has no change yet.", remedy="`devloop design` opens the first.")
        key = changes[-1]["id"]
    return await project.get("changes", key)


async def _step(project: Session, change: dict[str, Any], step: str, **body: object) -> Any:
    return await project.post("changes", change["id"], step, content_hash=change["content_hash"], **body)


def _told(project: Session, change: dict[str, Any]) -> int:
    if change.get("valid", True):
        project.tell(change, f"{change['id']} is {change['status']}.")
        return 0
    project.tell(change, "\n  ".join([f"{change['id']} is not valid:", *change["issues"]]))
    return FAILED


def _updates(updates: list[dict[str, Any]]) -> Iterator[str]:
    for one in updates:
        yield one["capability"] + " (retired)" * one["retires"]
        for verb in ("added", "modified", "removed"):
            yield from (f"  {verb:<9}{name}" for name in one[verb])
        yield from (f"  renamed  {old} → {new}" for old, new in one["renamed"].items())
