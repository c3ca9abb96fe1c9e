"""`devloop stories`."""

from typing import Annotated, Literal

from cyclopts import App, Parameter

from devloop.client.wire import given
from devloop.project.errors import Invalid
from devloop_cli.client.costs import NOTHING, goes_ahead
from devloop_cli.client.options import HERE, CostOnly, Origin, Server, Yes
from devloop_cli.terminal.output import Fields, joined

Key = Annotated[str, Parameter(name="id", help="Such as S-002.")]
Status = Literal["draft", "ready", "in_progress", "done"]
Several = Parameter(negative=(), json_list=False)

LISTED: Fields = {"id": "id", "status": "status", "requirements": "requirement_ids", "title": "title"}
SHOWN: Fields = {
    "Story": "id",
    "Title": "title",
    "Status": "status",
    "As": "actor",
    "I want": "want",
    "So that": "benefit",
    "Criteria": lambda one: [f"- {criterion['text']}" for criterion in one["criteria"]],
    "Requirements": joined("requirement_ids"),
    "Modules": joined("module_ids"),
    "Needs review": "needs_review",
    "Blockers": "blockers",
    "Warnings": "warnings",
}

app = App(name="stories")


@app.default
@app.command(name="list")
async def list_stories(
    *, status: Annotated[Status | None, Parameter(help="Only these.")] = None, server: Server = HERE
) -> None:
    """List the stories."""
    async with server.open() as project:
        project.table(await project.items("stories", status=status), LISTED, "No such stories.")


@app.command
async def show(key: Key, /, *, server: Server = HERE) -> None:
    """Show a story, its criteria and what keeps it from being ready."""
    async with server.open() as project:
        project.record(await project.get("stories", key), SHOWN)


@app.command
async def edit(
    key: Key,
    /,
    *,
    title: Annotated[str | None, Parameter(help="Its new title.")] = None,
    criterion: Annotated[list[str] | None, Several, Parameter(help="Repeat it. They replace all others.")] = None,
    dry_run: CostOnly = False,
    yes: Yes = False,
    origin: Origin = "user",
    server: Server = HERE,
) -> int:
    """Change a story's title or acceptance criteria. It first shows what that reopens."""
    if not (fields := given(title=title, criteria=criterion)):
        raise Invalid("There is nothing to change.", remedy="Give --title or --criterion.")
    async with server.open() as project:
        body = {"base_rev": (await project.get())["prd_rev"], "origin": origin, **fields}
        cost = await project.get("stories", key, "cost") if criterion else NOTHING
        if not goes_ahead(project, cost, yes=yes, dry_run=dry_run):
            return 0
        return await project.run("PATCH", "stories", key, body=body)


@app.command
async def move(
    key: Key,
    status: Annotated[Status, Parameter(help="A step on or back, or draft.")],
    /,
    *,
    server: Server = HERE,
) -> None:
    """Move a story along the backlog."""
    async with server.open() as project:
        project.tell(await project.post("stories", key, "transition", status=status), f"{key} is {status}.")


@app.command
async def assign(
    key: Key, modules: Annotated[list[str], Several, Parameter(help="Their names.")], /, *, server: Server = HERE
) -> None:
    """Assign a story to modules."""
    async with server.open() as project:
        project.record(await project.call("PATCH", "stories", key, "plan", body={"module_ids": modules}), SHOWN)
