"""`devloop units`."""

from typing import Annotated, Literal

from cyclopts import App, Parameter

from devloop.project.errors import Invalid
from devloop_cli.client import unit_edits
from devloop_cli.client.options import HERE, Server
from devloop_cli.terminal.output import Fields, joined, print_json, print_text

Key = Annotated[str, Parameter(name="id", help="Such as U-001.")]
Status = Literal["pending", "running", "passed", "failed", "blocked"]

LISTED: Fields = {"id": "id", "status": "status", "change": "change", "module": "module", "title": "title"}
SHOWN: Fields = {
    "Unit": "id",
    "Title": "title",
    "Status": "status",
    "Waits for": lambda unit: [" ".join([wait["reason"], *wait["ids"]]) for wait in [unit.get("waits_for")] if wait],
    "Needs review": "needs_review",
    "Held by": "executor",
    "Report": "detail",
    "Module": "module",
    "Depends on": joined("depends_on"),
    "Flagged by": joined("flagged_by"),
    "Goal": "contract.goal",
    "Requirements": lambda one: [
        f"{held['id']} {held['text']}\n{held['definition']}" for held in one["contract"]["requirements"]
    ],
    "Obeys": joined("obeys"),
    "Criteria": lambda one: [f"- {text}" for text in one["contract"]["acceptance_criteria"]],
    "Interfaces": lambda one: [operation["signature"] for operation in one["contract"]["interfaces"]],
    "Data": lambda one: [
        f"{entity['name']}({', '.join(entity['fields'])})".removesuffix("()") for entity in one["contract"]["data"]
    ],
    "Checks": "contract.checks",
    "Notes": "contract.notes",
    "To add": "redo.added",
    "To drop": "redo.dropped",
    "Branch": "evidence.branch",
    "Commit": "evidence.commit",
    "Output": "evidence.output",
}

app = App(name="units")
app.command(unit_edits.edit)
app.command(unit_edits.confirm_edit, name="confirm")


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
        project.record(await project.get("units", key, waits=True), SHOWN)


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
async def claim(
    key: Annotated[str | None, Parameter(name="id", help="By default, the next that is ready.")] = None,
    /,
    *,
    minutes: Annotated[int | None, Parameter(help="How long it is yours. By default, an hour.")] = None,
    server: Server = HERE,
) -> None:
    """Take a unit, and print all that is needed to build it, and how to report."""
    from devloop.mcp_tools import units

    async with server.open() as project:
        claimed = await units.claim(project.scope, key, minutes := minutes or units.LEASE_MINUTES)
        record = claimed.model_dump(mode="json")
        if not claimed.claimed:
            return await project.tell_with_next(record, claimed.message)
        command = f"devloop units report {claimed.unit_id} passed --lease {claimed.lease} --detail TEXT{server.flags}"
        how = (
            f"## Report\nIt is yours for {minutes} minutes. When its tests pass: `{command}`\nTEXT is {units.BUILT}. "
            "Instead of passed: running (more time), blocked (TEXT asks the person), failed, pending (give it back)."
        )
        return project.tell(record, f"{claimed.context}\n{how}")


@app.command
async def report(
    key: Key,
    status: Annotated[Status, Parameter(help="`running` renews the lease; the others end it.")],
    /,
    *,
    lease: Annotated[str, Parameter(help="As `claim` printed it.")],
    detail: Annotated[
        str, Parameter(allow_leading_hyphen=True, help="What was really built, what went wrong, or the question.")
    ] = "",
    commit: Annotated[str | None, Parameter(help="The commit that holds the work.")] = None,
    server: Server = HERE,
) -> None:
    """Say how the work on a claimed unit stands, and print what comes next."""
    from devloop.mcp_tools import units

    if status in ("passed", "blocked") and not detail.strip():
        wanted = units.BUILT if status == "passed" else "the question for the person"
        raise Invalid(f"`{status}` needs --detail.", remedy=f"Give {wanted}.")
    async with server.open() as project:
        # A changed contract ends the lease, so the lease alone shows that this contract is the one that was built.
        told = {"contract_hash": (await project.get("units", key))["contract_hash"], "detail": detail.strip()}
        evidence = {"commit": commit} if commit else None
        reported = await units.report(project.scope, key, lease, status, evidence=evidence, **told)
        if status == "running":
            project.tell(reported.model_dump(mode="json"), reported.message)
        else:
            await project.tell_with_next(reported.model_dump(mode="json"), reported.message)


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
