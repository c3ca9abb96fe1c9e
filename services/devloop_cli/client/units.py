"""`devloop units`."""

from typing import Annotated, Literal

from cyclopts import App, Parameter

from devloop_cli.client.options import HERE, Server
from devloop_cli.terminal.output import Fields, joined, print_json, print_text

Key = Annotated[str, Parameter(name="id", help="Such as U-001.")]
Status = Literal["pending", "running", "passed", "failed", "blocked"]

LISTED: Fields = {"id": "id", "status": "status", "change": "change", "module": "module", "title": "title"}
SHOWN: Fields = {
    "Unit": "id",
    "Title": "title",
    "Status": "status",
    "Held by": "executor",
    "Report": "detail",
    "Module": "module",
    "Depends on": joined("depends_on"),
    "Flagged by": joined("flagged_by"),
    "Goal": "contract.goal",
    "Requirements": lambda one: [f"{held['id']} {held['text']}" for held in one["contract"]["requirements"]],
    "Criteria": lambda one: [f"- {text}" for text in one["contract"]["acceptance_criteria"]],
    "Interfaces": lambda one: [operation["signature"] for operation in one["contract"]["interfaces"]],
    "Data": lambda one: [f"{entity['name']}({', '.join(entity['fields'])})" for entity in one["contract"]["data"]],
    "Checks": "contract.checks",
    "Notes": "contract.notes",
    "To add": "redo.added",
    "To drop": "redo.dropped",
    "Branch": "evidence.branch",
    "Commit": "evidence.commit",
    "Output": "evidence.output",
}

app = App(name="units")


@app.default
@app.command(name="list")
async def list_units(
    *,
    status: Annotated[Status | None, Parameter(help="Only these.")] = None,
    module: Annotated[str | None, Parameter(help="Only this module's.")] = None,
    server: Server = HERE,
) -> None:
    """List the units."""
    async with server.open() as project:
        project.table(await project.items("units", status=status, module=module), LISTED, "No such units.")


@app.command
async def show(key: Key, /, *, server: Server = HERE) -> None:
    """Show a unit's contract, what to redo, and its last report."""
    async with server.open() as project:
        project.record(await project.get("units", key), SHOWN)


@app.command
async def context(
    key: Key, /, *, budget: Annotated[int | None, Parameter(help="In tokens.")] = None, server: Server = HERE
) -> None:
    """Print what a coding agent is given for a unit, as Markdown."""
    async with server.open() as project:
        if server.as_json:
            print_json(await project.get("units", key, "context", budget=budget))
        else:
            print_text((await project.content("units", key, "context", budget=budget, format="markdown")).decode())


@app.command
async def retry(key: Key, /, *, server: Server = HERE) -> None:
    """Put a failed, blocked or passed unit back in the queue."""
    await _step(server, key, "retry")


@app.command
async def cancel(key: Key, /, *, server: Server = HERE) -> None:
    """End any work on a unit, and keep it out of the queue until it is retried."""
    await _step(server, key, "cancel")


async def _step(server: Server, key: str, step: str) -> None:
    async with server.open() as project:
        unit = await project.post("units", key, step)
        project.tell(unit, f"{unit['id']} is {unit['status']}.")
