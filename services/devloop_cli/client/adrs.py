"""`devloop adrs`."""

from typing import Annotated, Any

from cyclopts import App, Parameter

from devloop.project.errors import NotFound
from devloop_cli.client.options import HERE, Server
from devloop_cli.client.output import Fields, joined
from devloop_cli.client.session import Session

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
async def approve(key: Key, /, *, server: Server = HERE) -> None:
    """Have an ADR's pull request opened, or try a failed one again."""
    async with server.open() as project:
        adr = await _adr(project, key)
        action = await project.post("actions", adr["action_id"], "approve")
        then = f"To see its pull request, or why there is none: devloop adrs show {adr['id']}{server.flags}"
        project.tell(action, f"{action['id']} is {action['status']}. {then}")


@app.command
async def deny(key: Key, /, *, server: Server = HERE) -> None:
    """Reject an ADR, and open no pull request."""
    async with server.open() as project:
        adr = await _adr(project, key)
        project.tell(await project.post("actions", adr["action_id"], "deny"), f"{adr['id']} is rejected.")


@app.command
async def accept(key: Key, /, *, server: Server = HERE) -> None:
    """Accept an ADR with no pull request, for a team without a forge."""
    async with server.open() as project:
        adr = await project.post("adrs", (await _adr(project, key))["id"], "accept")
        project.tell(adr, f"{adr['id']} is {adr['status']}.")


async def _adrs(project: Session) -> list[dict[str, Any]]:
    adrs = (await project.get("architecture"))["adrs"]
    actions = {one["id"]: one for one in await project.items("actions")}
    return [one | {"action": actions[one["action_id"]]} for one in adrs]


async def _adr(project: Session, key: str) -> dict[str, Any]:
    for one in await _adrs(project):
        if key in (one["id"], one["action_id"]):
            return one
    raise NotFound(f"There is no ADR or action {key[:80]}.", remedy="See `devloop adrs`.")
