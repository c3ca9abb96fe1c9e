"""`devloop requirements`."""

from typing import Annotated, Literal

from cyclopts import App, Parameter

from devloop.client.wire import given
from devloop.project.errors import Invalid
from devloop_cli.client.costs import NOTHING, goes_ahead
from devloop_cli.client.options import HERE, CostOnly, Origin, Server, Yes
from devloop_cli.terminal.output import Fields, joined, note, when

Key = Annotated[str, Parameter(name="id", help="Such as R-003.")]
Kinds = Literal["functional", "non_functional", "constraint", "out_of_scope"]
Kind = Annotated[Kinds | None, Parameter(help="Its kind.")]
Priority = Annotated[Literal["must", "should", "could", "unset"] | None, Parameter(help="Its priority.")]

_time = when("ts")
LISTED: Fields = {"id": "id", "kind": "kind", "priority": "priority", "text": "text"}
SHOWN: Fields = {
    "Requirement": "id",
    "Text": "text",
    "Kind": "kind",
    "Priority": "priority",
    "Status": "status",
    "Replaced by": joined("superseded_by"),
    "Inferred": "inferred",
    "Said by": "source.origin",
    "Quote": "source.quote",
    "Advice": lambda one: [f"{weak['weakness']}: {weak['phrase']}" for weak in one["advice"]],
    "Stories": lambda one: [f"{story['id']} {story['title']} ({story['status']})" for story in one["stories"]],
    "Units": lambda one: [f"{unit['id']} {unit['title']} ({unit['status']})" for unit in one["units"]],
    "History": lambda one: [
        f"rev {old['rev']}, {_time(old)}, {old['origin']}: "
        + ("removed" if old["status"] == "removed" else f"{old['text']} ({old['kind']}, {old['priority']})")
        for old in one["history"]
    ],
}

app = App(name="requirements")


@app.default
@app.command(name="list")
async def list_requirements(
    *,
    status: Annotated[Literal["active", "removed"], Parameter(help="Which to list.")] = "active",
    kind: Kind = None,
    server: Server = HERE,
) -> None:
    """List the requirements."""
    async with server.open() as project:
        found = [one for one in await project.items("requirements", status=status) if kind in (None, one["kind"])]
        project.table(found, LISTED, "No such requirements.")


@app.command
async def search(*words: Annotated[str, Parameter(help="Each must occur.")], server: Server = HERE) -> None:
    """List the active requirements whose text holds every word."""
    if not (wanted := " ".join(words).casefold().split()):
        raise Invalid("There is nothing to search for.", remedy="Give a word or several.")
    async with server.open() as project:
        active = await project.items("requirements", status="active")
        found = [one for one in active if all(word in f"{one['id']} {one['text']}".casefold() for word in wanted)]
        project.table(found, LISTED, "No requirement holds all of those words.")


@app.command
async def show(key: Key, /, *, server: Server = HERE) -> None:
    """Show a requirement with its source, stories, unit and history."""
    async with server.open() as project:
        requirement = await project.get("requirements", key)
        related = {name: await project.items(name, requirement_id=key) for name in ("stories", "units")}
        project.record(requirement | related | {"history": await project.items("requirements", key, "history")}, SHOWN)


@app.command
async def edit(
    key: Key,
    text: Annotated[str | None, Parameter(help="Its new text.")] = None,
    /,
    *,
    kind: Kind = None,
    priority: Priority = None,
    dry_run: CostOnly = False,
    yes: Yes = False,
    origin: Origin = "user",
    server: Server = HERE,
) -> int:
    """Reword, reclassify or prioritise a requirement. It first shows what that reopens."""
    if not (fields := given(text=text, kind=kind, priority=priority)):
        raise Invalid("There is nothing to change.", remedy="Give a new text, --kind or --priority.")
    async with server.open() as project:
        body = {"base_rev": (await project.get())["prd_rev"], **project.signature(origin), **fields}
        now, cost = await project.get("requirements", key), NOTHING
        changed = {name for name in ("text", "kind") if fields.get(name, now[name]) != now[name]}
        if changed:
            action = "remove" if kind == "out_of_scope" else "change"
            cost = await project.get("requirements", key, "cost", action=action)
            if changed == {"kind"} and action == "change":
                note("At most, since another kind reopens a unit only if its acceptance criteria change:")
        if not goes_ahead(project, cost, yes=yes, dry_run=dry_run):
            return 0
        return await project.run("PATCH", "requirements", key, body=body)


@app.command
async def remove(
    key: Key, /, *, dry_run: CostOnly = False, yes: Yes = False, origin: Origin = "user", server: Server = HERE
) -> int:
    """Retire a requirement. It first shows what that reopens."""
    async with server.open() as project:
        base_rev = (await project.get())["prd_rev"]
        cost = await project.get("requirements", key, "cost", action="remove")
        if not goes_ahead(project, cost, yes=yes, dry_run=dry_run):
            return 0
        return await project.run(
            "DELETE", "requirements", key, body={"base_rev": base_rev, **project.signature(origin)}
        )
